import { spawnSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/needs.ts';
import { project } from '../support/project.ts';
import { blocks, read } from './manual.ts';

const PROGRAMS = blocks('js', 'ts');
const run = (cwd, program, ...args) => spawnSync(program, args, { cwd, encoding: 'utf8' });

test("the manual shows the examples as they are, and the example's own test passes", (context) => {
  const files = readdirSync(join(ROOT, 'examples')).map((name) => read(`examples/${name}`));
  expect(PROGRAMS.map(({ text }) => text)).toEqual(expect.arrayContaining(files));
  const { status, stdout } = run(project(context), process.execPath, 'frost-guard.test.js');
  expect([status, stdout]).toEqual([0, expect.stringContaining('pass 1')]);
});

test("every program in the manual passes a strict check against the package's types", (context) => {
  const cwd = project(context);
  const wrong = { language: 'ts', text: "import { defineAgent } from 'gridwarden';\ndefineAgent({ id: 'idle' });" };
  const files = [...PROGRAMS, wrong].map(({ language, text }, index) => {
    writeFileSync(join(cwd, `${index}.${language}`), text);
    return `${index}.${language}`;
  });
  const flags = '--noEmit --strict --allowJs --checkJs --skipLibCheck --module nodenext --types node --typeRoots';
  const tsc = join(ROOT, 'node_modules/.bin/tsc');
  const { stdout } = run(cwd, tsc, ...flags.split(' '), join(ROOT, 'node_modules/@types'), ...files);
  expect(stdout.match(/^\S.*/gm)).toEqual([expect.stringContaining(`${files.at(-1)}(2,`)]);
});

test('the program that needs no site and no model prints its sum', (context) => {
  const { text } = PROGRAMS.find((program) => program.text.includes('startRuntime({ agents: [sum] })'));
  const { status, stdout } = run(project(context), process.execPath, '--input-type=module', '--eval', text);
  expect([status, stdout]).toEqual([0, '3\n']);
});
