import { cpSync, globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { readRequests } from '../../src/ask/eval/requests.ts';
import { showProfile } from '../../src/cli/profile/show.ts';
import { loadSite } from '../../src/config/site.ts';
import { openYaml, readYaml } from '../../src/config/yaml-file.ts';
import { readCase } from '../../src/grid/network/matpower.ts';
import { scenarioSchema } from '../../src/simulation/scenario.ts';
import { ROOT } from '../support/needs.ts';
import { epwText } from '../weather/epw-text.ts';
import { blocks, read } from './manual.ts';

const AROUND = parse(read('test/docs/around.yaml'), { merge: true });
const EXAMPLES = blocks('yaml');

/** The files that the examples name. A block that follows "This is `FILE`:" is that file. */
const folder = mkdtempSync(join(tmpdir(), 'gridwarden-test-'));
afterAll(() => rmSync(folder, { recursive: true }));
const fileOf = ({ before }) => /This is `(\S+)`:\s*$/.exec(before)?.[1];
mkdirSync(join(folder, 'networks'));
for (const name of ['town.m', 'networks/town.m']) cpSync(join(ROOT, 'config/networks/town.m'), join(folder, name));
for (const example of EXAMPLES) {
  if (fileOf(example)) writeFileSync(join(folder, fileOf(example)), example.text);
  for (const [, name] of example.text.matchAll(/(?:\w_file|epw): ([\w.-]+)/g))
    writeFileSync(join(folder, name), name.endsWith('.epw') ? epwText() : 'a-secret-of-some-length');
}

/** Adds each entry of around.yaml that the fragment names, and each that those name. */
function completed(fragment) {
  const text = JSON.stringify(fragment);
  const isNamed = (id) => new RegExp(`["{:]${id}[".}]`).test(text);
  const sections = Object.entries(AROUND).flatMap(([section, entries]) => {
    const wanted = Object.entries(entries).filter(([id]) => isNamed(id) && !fragment[section]?.[id]);
    return wanted.length > 0 ? [[section, { ...fragment[section], ...Object.fromEntries(wanted) }]] : [];
  });
  return sections.length === 0 ? fragment : completed({ ...fragment, ...Object.fromEntries(sections) });
}

function loadExample(text) {
  const file = join(folder, 'example.yaml');
  writeFileSync(file, text);
  const { content } = openYaml(file);
  if (content.driver) return loadProfile(file);
  if (content.comfort_c) return readYaml(file, scenarioSchema);
  if (!content.site) writeFileSync(file, stringify({ site: { id: 'plant' }, ...completed(content) }));
  expect(loadSite(file).warnings.filter((warning) => !/\.gguf does not exist/.test(warning))).toEqual([]);
}

function loadProfile(file) {
  const printed = vi.spyOn(console, 'log').mockReturnValue();
  try {
    showProfile(file, {});
  } finally {
    printed.mockRestore();
  }
}

test.for(EXAMPLES)('the YAML at $where loads with no warning', ({ text }) => {
  loadExample(text);
});

test('the manual has examples, and a mistake in one would be found', () => {
  expect(EXAMPLES.length).toBeGreaterThan(30);
  expect(() => loadExample('limits: { lobby.setpoint: { min: 16, max: 26, fallback: 30 } }')).toThrow('over the max');
  expect(() => loadExample('demand: { meter: meter.watts }')).toThrow('unknown point "meter.watts"');
});

const LOADERS = [
  [/^devices\/.*\.yaml$/, loadProfile],
  [/^eval\/.*\.yaml$/, (file) => expect(readRequests(file).requests.length).toBeGreaterThan(0)],
  [/\.yaml$/, (file) => expect(loadSite(file).site.devices.size).toBeGreaterThan(0)],
  [/\.m$/, (file) => expect(readCase({ name: file, bytes: readFileSync(file) }).buses.length).toBeGreaterThan(0)],
];

// test/fleet/trial.test.ts runs mosquitto under fleet.acl.
const SHIPPED = globSync('**/*.*', { cwd: join(ROOT, 'config'), exclude: ['fleet.acl', 'data'] });

test.for(SHIPPED)('config/%s loads', (name) => {
  const [, load] = LOADERS.find(([kind]) => kind.test(name)) ?? expect.fail('no loader is known for such a file');
  load(join(ROOT, 'config', name));
});
