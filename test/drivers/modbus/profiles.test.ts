import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { modbusDriver } from '../../../drivers/modbus/driver.ts';
import { recognise } from '../../../drivers/modbus/probe/identify.ts';
import { shippedProfiles } from '../../../src/config/profiles.ts';
import { loadSite } from '../../../src/config/site.ts';
import { tempFolder } from '../../support/folder.ts';
import { startPymodbus } from '../../support/pymodbus.ts';
import { openBench } from '../bench.ts';
import { memoryUnit, openOn, SILENCE, words } from './memory-unit.ts';

const profiles = shippedProfiles().filter(({ driver }) => driver === 'modbus');
const names = profiles.map(({ name }) => name);
const ZEROS = { 0: Array(3300).fill(0) };

/** Only the registers that the fixture lists exist, so every gap is a hole. */
function fixtureOf(name) {
  const fixture = parse(readFileSync(join(import.meta.dirname, 'fixtures', `${name}.yaml`), 'utf8'));
  const runs = Object.entries(fixture.words).map(([address, text]) => [address, words(text)]);
  return { ...fixture, tables: { [fixture.table]: Object.fromEntries(runs) } };
}

/** The same, where whatever it does not list reads 0. */
function paddedUnit(name) {
  const { table, tables } = fixtureOf(name);
  const unit = memoryUnit({ input: ZEROS, holding: ZEROS });
  for (const [address, run] of Object.entries(tables[table])) unit.set(table, Number(address), run);
  return unit;
}

function loadDevice(context, keys) {
  const file = join(tempFolder(context), 'site.yaml');
  const site = 'site: { id: test, timezone: UTC }\ndata_dir: ./data';
  writeFileSync(file, `${site}\ndevices:\n  device: { driver: modbus, timeout: 10s, ${keys} }\n`);
  return loadSite(file).site.devices.get('device').settings;
}

test.for(names)('%s loads from a site file, and reads its fixture from pymodbus', async (name, context) => {
  const { tables, values } = fixtureOf(name);
  const server = await startPymodbus(context, { 1: tables });
  const settings = loadDevice(context, `tcp: "${server.tcp}", profile: ${name}, pause: 0s`);
  const loaded = { ...modbusDriver, schema: { parse: () => settings } };
  const { device, logged } = openBench(context, loaded, { device: {} });
  expect(await device.poll()).toEqual(values);
  expect(logged.filter((line) => line.includes('cannot'))).toEqual([]);
});

test.for(names)('%s is recognised, and nothing else is, however it meets an unknown register', async (name) => {
  const { tables, table, certain } = fixtureOf(name);
  const silent = paddedUnit(name);
  const read = (asked, ...range) => (asked === table && range[0] < 3300 ? silent.read(asked, ...range) : SILENCE);
  const padded = paddedUnit(name);
  for (const ask of [memoryUnit(tables).read, padded.read, read]) {
    expect(await recognise(ask, profiles)).toEqual([
      { keys: { profile: name }, description: expect.any(String), certain },
    ]);
  }
  expect(padded.requests.length).toBeLessThanOrEqual(16);
});

test('each profile names its source and its standing, and the meters agree on units', () => {
  const units = new Map();
  for (const { description, source, notes, settings } of profiles) {
    expect([description, source]).not.toContain('');
    expect(notes).toContain('Not checked on hardware');
    for (const [name, { unit }] of Object.entries(settings.points)) {
      if (!units.has(name)) units.set(name, unit);
      expect(unit, name).toBe(units.get(name));
    }
  }
  expect([units.get('power'), units.get('energy_import')]).toEqual(['W', 'kWh']);
});

test("a Schneider meter's register 3000 is asked for at address 2999", async (context) => {
  const unit = paddedUnit('schneider-pm5100');
  const device = openOn(unit, profiles.find(({ name }) => name === 'schneider-pm5100').settings);
  expect((await device.poll()).current_l1).toBe(5.25);
  expect(device.asked[1][0]).toBe(0x0bb7);
  expect(loadDevice(context, 'tcp: "127.0.0.1:502", profile: schneider-pm5100, identity: {}').identity).toEqual({});
});

test('an EM24 with no export register loses that point alone', async () => {
  const { tables, values } = fixtureOf('carlo-gavazzi-em24');
  delete tables.input[0x5c];
  const device = openOn(memoryUnit(tables, 11), profiles.find(({ name }) => name === 'carlo-gavazzi-em24').settings);
  await device.poll();
  expect(await device.poll()).toEqual({ ...values, energy_export: { bad: 'unsupported' } });
  expect(device.logged).toEqual([expect.stringContaining('energy_export')]);
});

test('one plausible voltage is not a meter', async () => {
  const unit = memoryUnit({ input: ZEROS, holding: ZEROS });
  unit.set('input', 0, words('4366 8000 4367 4000'));
  expect(await recognise(unit.read, profiles)).toEqual([]);
});

test('a map that is off by one register, in the other word order, is not recognised by its plausible voltage', async () => {
  const unit = paddedUnit('eastron-sdm630');
  unit.set('input', 0, words('4366 8000 4367 4000'));
  const sdm120 = profiles.find(({ name }) => name === 'eastron-sdm120');
  const shift = ([name, point]) => [name, { ...point, address: point.address + 1, order: 'CDAB' }];
  const settings = { points: Object.fromEntries(Object.entries(sdm120.settings.points).map(shift)) };
  expect((await openOn(unit, settings).poll()).voltage_l1).toBe(231.5);
  expect(await recognise(unit.read, [{ ...sdm120, settings }])).toEqual([]);
});

test('an identity number among readings that make no sense is not certain', async () => {
  const unit = memoryUnit({ input: { 0: Array(100).fill(71) } });
  expect(await recognise(unit.read, profiles)).toMatchObject([
    { keys: { profile: 'carlo-gavazzi-em24' }, certain: false },
  ]);
});

test('registers of noise are never recognised for certain', async () => {
  const property = fc.asyncProperty(fc.uint8Array({ minLength: 1, maxLength: 64 }), async (noise) => {
    const read = async (_, address, count) =>
      Buffer.alloc(2 * count).map((_, i) => noise[(2 * address + i) % noise.length]);
    expect((await recognise(read, profiles)).filter(({ certain }) => certain)).toEqual([]);
  });
  await fc.assert(property, { seed: 502, numRuns: 50 });
});
