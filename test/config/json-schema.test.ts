import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { drivers } from '../../drivers/index.ts';
import { agentTypes } from '../../src/agents/index.ts';
import { profileJsonSchema, siteJsonSchema } from '../../src/config/json-schema.ts';
import { gridwarden } from '../support/cli.ts';
import { tempFolder } from '../support/folder.ts';
import { ROOT } from '../support/needs.ts';

const schemas = { site: siteJsonSchema(), profile: profileJsonSchema() };
const ajv = new Ajv({ allErrors: true, strictTypes: false, validateFormats: false });

/** What an editor would underline. */
function faults(schema, document) {
  ajv.validate(schema, document);
  return (ajv.errors ?? [])
    .filter(({ keyword }) => keyword !== 'if')
    .map(({ instancePath, params, keyword }) =>
      `${instancePath} ${params.additionalProperty ?? params.missingProperty ?? keyword}`.trim(),
    );
}

const siteFaults = (keys) => faults(schemas.site, { site: { id: 'plant' }, ...keys });

test.for(['site', 'profile'])(
  'the shipped %s schema is current; "npm test -- test/config/json-schema -u" writes it anew',
  (kind) =>
    expect(`${JSON.stringify(schemas[kind], null, 1)}\n`).toMatchFileSnapshot(
      `../../docs/reference/${kind}.schema.json`,
    ),
);

test.for([
  ['site', 'config/*.yaml'],
  ['profile', 'config/devices/*.yaml'],
])('the %s schema takes all of %s', ([kind, pattern]) => {
  const files = globSync(join(ROOT, pattern));
  expect(files.length).toBeGreaterThan(5);
  for (const file of files)
    expect(faults(schemas[kind], parse(readFileSync(file, 'utf8'), { merge: true })), file).toEqual([]);
});

test('a misspelt key or value fails, at any depth', () => {
  const point = { table: 'input', address: 0, scael: 2, order: 'ACBD' };
  expect(
    siteFaults({
      mdoe: 'live',
      devices: { meter: { driver: 'modbus', tcp: 'meter:502', points: { power: point } } },
      limits: { 'meter.power': { max_setp: 1 } },
    }),
  ).toEqual([
    'mdoe',
    '/devices/meter/points/power scael',
    '/devices/meter/points/power/order enum',
    '/limits/meter.power max_setp',
  ]);
  expect(faults(schemas.profile, { driver: 'mqtt', points: { power: { topic: 'a', pth: 'b' } } })).toEqual([
    '/points/power pth',
  ]);
});

test("each driver and each type of agent has keys of its own, and not another's", () => {
  const knowing = (names, key, site) =>
    Object.keys(names).filter((name) => !siteFaults(site(name, { [key]: 1 })).some((text) => text.endsWith(` ${key}`)));
  const device = (driver, keys) => ({ devices: { one: { driver, ...keys } } });
  const agent = (type, config) => ({ agents: { one: { type, config } } });
  expect(knowing(drivers, 'unit_id', device)).toEqual(['modbus']);
  expect(knowing(drivers, 'availability', device)).toEqual(['mqtt']);
  expect(knowing(agentTypes, 'controller', agent)).toEqual(['energy']);
  expect(knowing(agentTypes, 'auto_isolate', agent)).toEqual(['self-healing']);
});

test('only beside a profile may a point be given in part, or dropped', () => {
  const meter = { driver: 'modbus', tcp: 'meter:502', points: { power: { address: 4 }, frequency: false } };
  expect(siteFaults({ devices: { meter: { ...meter, profile: 'eastron-sdm120' } } })).toEqual([]);
  expect(siteFaults({ devices: { meter } })).toEqual([
    '/devices/meter/points/power table',
    '/devices/meter/points/frequency type',
  ]);
});

test('a default is offered as it would be typed', () => {
  expect(schemas.site.definitions['driver.mqtt'].properties.max_age.default).toBe('15m');
});

test('a key may be a number or a boolean, as it is to an editor', () => {
  const pointOf = (driver) => schemas.site.definitions[`driver.${driver}`].properties.points.additionalProperties;
  expect(faults(pointOf('modbus').properties.values.propertyNames, 3)).toEqual([]);
  expect(pointOf('mqtt').properties.words).not.toHaveProperty('additionalProperties');
  expect(faults(pointOf('mqtt').properties.words, { true: 'ON', flase: 'OFF' })).toEqual(['false']);
});

test('what init and profile import write names a schema, and passes it', async (context) => {
  const [site, table] = ['site.yaml', 'table.csv'].map((name) => join(tempFolder(context), name));
  writeFileSync(table, 'name,address,type\npower,0,int16\n');
  await gridwarden(['init', '--config', site]);
  const imported = await gridwarden(['profile', 'import', table, '--address-base', '0', '--table', 'input']);
  for (const [text, title] of [
    [readFileSync(site, 'utf8'), 'gridwarden site file'],
    [imported.stdout, 'gridwarden device profile'],
  ]) {
    const schema = JSON.parse(readFileSync(new URL(/^# yaml-language-server: \$schema=(\S+)\n/.exec(text)[1]), 'utf8'));
    expect([schema.title, faults(schema, parse(text))]).toEqual([title, []]);
  }
});
