import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plannedReads } from '../../../drivers/modbus/points/plan.ts';
import { memoryUnit, openOn, words } from './memory-unit.ts';

const at = (address, more) => ({ table: 'holding', address, type: 'int16', ...more });
const FAHRENHEIT = { device_unit: '°F', unit: 'degC', writable: true };

function open(holding, points, keys) {
  const unit = memoryUnit({ holding });
  return { unit, device: openOn(unit, { points, ...keys }) };
}

test('a scale factor comes in the same request as its value, and may change with each poll', async () => {
  const points = { other: at(0), power: at(2, { scale_factor_address: 4 }) };
  const { unit, device } = open({ 0: [7, 0, 31_000, 0, -2] }, points, { max_registers: 4, max_gap: 1 });
  expect(await device.poll()).toEqual({ other: 7, power: 310 });
  unit.set('holding', 2, [3200, 0, -1]);
  expect((await device.poll()).power).toBe(320);
  expect(device.asked).toEqual([
    [0, 1],
    [2, 3],
  ]);
});

test('the bits and the code of one register are points of their own', async () => {
  const bit = (bit) => ({ table: 'holding', address: 0, bit });
  const points = { running: bit(0), alarm: bit(1), mode: at(0, { values: { 0: 'off', 1: 'heat' } }) };
  const { unit, device } = open({ 0: 1 }, points);
  expect(Object.values(device.specs).map(({ type }) => type)).toEqual(['boolean', 'boolean', 'string']);
  expect(await device.poll()).toEqual({ running: true, alarm: false, mode: 'heat' });
  unit.set('holding', 0, 2);
  expect(await device.poll()).toEqual({ running: false, alarm: true, mode: { bad: 'invalid' } });
});

test('only a listed text is written to a point with values', async () => {
  const { unit, device } = open({ 0: 0 }, { mode: at(0, { values: { 0: 'off', 1: 'heat' }, writable: true }) });
  expect(await device.write('mode', 'cool')).toEqual({ outcome: 'not_sent', detail: '"cool" is not one of off, heat' });
  expect((await device.write('mode', 1)).outcome).toBe('not_sent');
  expect(await device.write('mode', 'heat')).toEqual({ outcome: 'confirmed' });
  expect(unit.writes).toEqual([[0, 1]]);
});

test.for([
  [{}, [230, 0.7, 161, 0.9, 5, 2]],
  [{ ct_ratio: 40 }, [230, 28, 6440, 0.9, 200, 80]],
  [{ ct_ratio: 3, reverse: 'ct' }, [230, 2.1, -483, -0.9, 6, 15]],
  [{ reverse: 'sign' }, [230, 0.7, -161, -0.9, 5, 2]],
])('a meter with %j changes only the points that are marked', async ([keys, expected]) => {
  const energy = { ct: true, directional: true, counter: true };
  const points = {
    voltage: at(0),
    current: at(1, { scale: 0.1, ct: true }),
    power: at(2, { ct: true, directional: true }),
    power_factor: at(3, { scale: 0.01, directional: true }),
    energy_import: at(4, energy),
    energy_export: at(5, energy),
  };
  const values = await open({ 0: [230, 7, 161, 90, 5, 2] }, points, keys).device.poll();
  expect(Object.keys(points).map((name) => values[name])).toEqual(expected);
});

test("a counter's modulus is in the point's own unit", () => {
  const energy = { type: 'uint32', scale: 0.1, device_unit: 'Wh', unit: 'kWh', ct: true };
  const points = { odd: at(0, { ...energy, counter: 2 ** 23 }), plain: at(2, { counter: true }), none: at(3) };
  const { specs } = open({}, points, { ct_ratio: 20 }).device;
  expect(Object.values(specs).map(({ counter }) => counter)).toEqual([{ modulus: 16_777.216 }, {}, undefined]);
});

test.for([
  ['0046', FAHRENHEIT, 21.1],
  ['0020', FAHRENHEIT, 0],
  ['ffd8', FAHRENHEIT, -40],
  ['02bd', { ...FAHRENHEIT, scale: 0.1 }, 21.17],
  ['428b 999a', { ...FAHRENHEIT, type: 'float32' }, 21],
  ['00d9', { scale: 0.1, device_unit: 'degC', unit: 'degF' }, 71.06],
  ['0b7d', { scale: 0.1, device_unit: 'K', unit: 'degC' }, 20.95],
  ['3f93 4396', { type: 'float32', device_unit: 'kW', unit: 'W' }, 1150.5],
  ['3039', { device_unit: 'Wh', unit: 'kWh' }, 12.345],
])('%s as %j is converted to %d, and back', async ([raw, keys, value]) => {
  const { unit, device } = open({ 0: words(raw) }, { p: at(0, { ...keys, writable: true }) });
  expect(await device.poll()).toEqual({ p: value });
  expect(await device.write('p', value)).toEqual({ outcome: 'confirmed' });
  expect(unit.writes).toEqual([[0, ...words(raw)]]);
});

test('in °F, nearest is the closest step, and exactly what the write reads back as', async () => {
  const storage = fc.constantFrom({}, { scale: 0.5 }, { scale: 0.1 }, { scale: 0.01 }, { type: 'float32' });
  const property = fc.asyncProperty(storage, fc.double({ min: -40, max: 150, noNaN: true }), async (keys, wish) => {
    const { device } = open({ 0: [0, 0] }, { p: at(0, { ...FAHRENHEIT, ...keys }) });
    const held = device.specs.p.nearest(wish);
    const step = keys.type ? 0.001 : ((keys.scale ?? 1) * 5) / 9;
    expect(Math.abs(held - wish)).toBeLessThanOrEqual(0.75 * step);
    expect(await device.write('p', held)).toEqual({ outcome: 'confirmed' });
    expect(device.latest.p).toBe(held);
  });
  await fc.assert(property, { seed: 502, numRuns: 500 });
});

test('a write goes to its own address, and only the feedback address confirms it', async () => {
  const unit = memoryUnit({ input: { 6: 200 }, holding: { 33: 0 } });
  const setpoint = at(6, { table: 'input', scale: 0.1, writable: true, write_address: 33, confirm_within: '0s' });
  const device = openOn(unit, { points: { setpoint } });
  expect(await device.write('setpoint', 21.5)).toEqual({ outcome: 'mismatch', detail: 'the device reports 20' });
  expect(unit.writes).toEqual([[33, 215]]);
  unit.set('input', 6, 215);
  expect(await device.write('setpoint', 21.5)).toEqual({ outcome: 'confirmed' });
});

test('a point with its own period has its own poll, and its own age', async () => {
  const { device } = open({ 0: [1, 2, 3] }, { a: at(0), slow: at(1, { every: '1m' }), b: at(2) });
  expect(device.polls.map(({ everyMs }) => everyMs)).toEqual([1000, 60_000]);
  expect(await device.poll([device.polls[0]])).toEqual({ a: 1, b: 3 });
  expect(await device.poll([device.polls[1]])).toEqual({ slow: 2 });
  expect(device.specs.slow.maxAgeMs).toBe(180_000);
  expect(plannedReads(device.settings)).toEqual([
    { count: 3, bits: false, everyMs: 1000 },
    { count: 1, bits: false, everyMs: 60_000 },
  ]);
});
