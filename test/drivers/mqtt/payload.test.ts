import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mqttDriver } from '../../../drivers/mqtt/driver.ts';
import { commandPayload, MAX_PAYLOAD_BYTES, parsePayload } from '../../../drivers/mqtt/payload.ts';

const settings = (point) => mqttDriver.schema.parse({ broker: 'main', points: { p: { topic: 't', ...point } } });

function read(payload, point) {
  const { values, bad } = parsePayload(Buffer.from(payload), [{ ...settings(point).points.p, name: 'p' }]);
  return bad.p ? { bad: bad.p } : values.p;
}

const invalid = { bad: 'invalid' };
const garbled = { bad: 'garbled' };

test.for([
  [' 21.5\n', {}, 21.5],
  ['217', { scale: 0.1 }, 21.7],
  ['ON', { type: 'boolean' }, true],
  ['0', { type: 'boolean' }, false],
  ['heat', { type: 'string' }, 'heat'],
  ['{"ENERGY":{"Power":120}}', { path: 'ENERGY.Power' }, 120],
  ['{"Power":[40,60]}', { path: 'Power.1' }, 60],
  ['{"on":false}', { path: 'on', type: 'boolean' }, false],
  ['{"total_act_power":-850.5,"n_current":null}', { path: 'total_act_power' }, -850.5],
  ['{"total_act_power":-850.5,"n_current":null}', { path: 'n_current' }, invalid],
  ['{"ENERGY":null}', { path: 'ENERGY.Power' }, invalid],
  ['{"Power":[40,60]}', { path: 'Power' }, invalid],
  ['{"Power":[40,60]}', { path: 'Power.length' }, invalid],
  ['{"Power":"120"}', { path: 'Power' }, invalid],
  ['{"Power":1e999}', { path: 'Power' }, invalid],
  ['{"on":[1]}', { path: 'on', type: 'boolean' }, invalid],
  ['', {}, invalid],
  ['0x10', {}, invalid],
  ['21.5 C', {}, invalid],
  ['null', { type: 'string' }, invalid],
  ['2', { type: 'boolean' }, invalid],
  ['{"Power":', { path: 'Power' }, garbled],
  [[0xff], { type: 'string' }, garbled],
  ['{"battery":80}', { path: 'Power' }, undefined],
  ['{}', { path: 'constructor' }, undefined],
  ['[40,60]', { path: '1' }, 60],
  ['[0.1,0.2]', { sum: true }, 0.3],
  ['[40,60]', {}, invalid],
  ['{"Power":[40,null]}', { path: 'Power', sum: true }, invalid],
  ['{"Power":[]}', { path: 'Power', sum: true }, invalid],
  ['125000.5', { device_unit: 'Wh', unit: 'kWh' }, 125.0005],
  ['32', { device_unit: '°F', unit: 'degC' }, 0],
  ['698', { scale: 0.1, device_unit: 'degF', unit: 'degC' }, 21],
  ['1e308', { device_unit: 'kW', unit: 'W' }, invalid],
  ['unlock', { type: 'boolean', words: { true: 'LOCK', false: 'UNLOCK' } }, false],
  ['0', { type: 'boolean', words: { true: 0, false: 1 } }, true],
  ['ON', { type: 'boolean', words: { true: 'LOCK', false: 'UNLOCK' } }, invalid],
])('%j with %j reads as %j', ([payload, point, expected]) => {
  expect(read(payload, point)).toEqual(expected);
});

test('a power that becomes an array is read by channel, or as a sum that also takes a scalar', () => {
  expect(['Power.0', 'Power.1'].map((path) => read('{"Power":[40,60]}', { path }))).toEqual([40, 60]);
  expect(read('{"Power":[40,60]}', { path: 'Power', sum: true })).toBe(100);
  expect(read('{"Power":100}', { path: 'Power', sum: true })).toBe(100);
});

test('a converted value is written so that the device repeats what `nearest` promised', () => {
  const point = { device_unit: 'degF', unit: 'degC', writable: true, command_topic: 't/set' };
  const { nearest } = mqttDriver.points(settings(point)).p;
  const property = fc.property(fc.double({ min: -50, max: 150, noNaN: true }), (wish) => {
    const value = nearest(wish);
    expect(value).toBeCloseTo(wish, 9);
    expect(read(commandPayload(value, settings(point).points.p), point)).toBeCloseTo(value, 9);
  });
  fc.assert(property, { seed: 1883 });
});

test('a payload over the limit is not read', () => {
  expect(read('1'.padEnd(MAX_PAYLOAD_BYTES), {})).toBe(1);
  expect(read('1'.padEnd(MAX_PAYLOAD_BYTES + 1), {})).toEqual(garbled);
});

test('any payload gives a finite number, a fault or nothing', () => {
  const payloads = fc.oneof(
    fc.uint8Array(),
    fc.json(),
    fc.jsonValue().map((a) => JSON.stringify({ a })),
  );
  const property = fc.property(payloads, fc.constantFrom(undefined, 'a', 'a.0'), (payload, path) => {
    const value = read(payload, { path, scale: 1000 });
    if (!Number.isFinite(value)) expect(value).toBeOneOf([invalid, garbled, undefined]);
  });
  fc.assert(property, { seed: 1883, numRuns: 1000 });
});

test.for([
  [21, {}, '21'],
  [21.7, { scale: 0.1 }, '217'],
  [true, { type: 'boolean' }, 'true'],
  [false, { type: 'boolean', words: { true: 'ON', false: 'OFF' } }, 'OFF'],
  [true, { type: 'boolean', words: { true: 1, false: 0 }, command_path: 'on' }, '{"on":1}'],
  [21, { device_unit: 'degF', unit: 'degC' }, '69.8'],
  [1.5, { device_unit: 'W', unit: 'kW' }, '1500'],
  [21, { command_path: 'heating.setpoint' }, '{"heating":{"setpoint":21}}'],
  ['heat', { type: 'string', command_path: 'system_mode' }, '{"system_mode":"heat"}'],
])('a command for %j with %j is %s', ([value, point, payload]) => {
  const { p } = settings({ ...point, writable: true, command_topic: 't/set' }).points;
  expect(commandPayload(value, p)).toBe(payload);
});
