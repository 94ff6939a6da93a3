import { expect, test } from 'vitest';
import { loadProfile } from '../../../src/config/profiles.ts';
import { MINUTE } from '../../../src/core/duration.ts';
import { exception, memoryUnit, openOn, SILENCE } from './memory-unit.ts';

const register = (address, more) => ({ table: 'holding', address, type: 'uint16', ...more });
const WRONG = { level: { bad: 'wrong_device' }, slow: { bad: 'wrong_device' } };

function open(model) {
  const unit = memoryUnit({ holding: { 0: [5, 6], ...(model && { 2: model }) } });
  const points = { level: register(0, { writable: true }), slow: register(1, { every: '1m' }) };
  return { unit, device: openOn(unit, { identity: { model: register(2, { expect: [70, 71] }) }, points }) };
}

function shipped(name, tables) {
  const unit = memoryUnit(tables);
  return { unit, device: openOn(unit, loadProfile(name, '.').settings) };
}

test('the identity is read alone and first, once for all polls, and then only seldom', async () => {
  const { device } = open(71);
  expect(await device.poll()).toEqual({ level: 5, slow: 6 });
  expect(device.asked).toEqual([
    [2, 1],
    [0, 1],
    [1, 1],
  ]);
  await device.poll();
  expect(device.asked).toHaveLength(2);
  device.clock.advance(10 * MINUTE);
  await device.poll();
  expect(device.asked[0]).toEqual([2, 1]);
});

test.for([
  [9, 'is 9'],
  [undefined, 'cannot be read (exception 2)'],
])(
  'a device whose identity is %s gives no value and gets no write, until the right one is there',
  async ([model, found]) => {
    const { unit, device } = open(model);
    const cause = `wrong device: its model (holding 2) ${found}, where 70 or 71 is expected; check the unit_id and the profile`;
    expect(await device.write('level', 1)).toEqual({ outcome: 'not_sent', detail: cause });
    expect(await device.poll()).toEqual(WRONG);
    expect(device).toMatchObject({ state: 'down', cause });
    expect(unit.writes).toEqual([]);
    unit.set('holding', 2, 70);
    expect(await device.write('level', 1)).toEqual({ outcome: 'confirmed' });
  },
);

test.for([
  ['a poll', (device) => device.poll()],
  ['a write', (device) => device.write('level', 1)],
])('a device that is replaced during an outage, which %s met, is found out', async ([, meet]) => {
  const { unit, device } = open(71);
  await device.poll();
  unit.fault = () => SILENCE;
  await meet(device);
  unit.fault = () => undefined;
  unit.set('holding', 2, 9);
  expect((await device.write('level', 1)).outcome).toBe('not_sent');
  expect(await device.poll()).toEqual(WRONG);
  expect(unit.writes).toEqual([]);
});

test('a write that waited in the queue through an outage does not leave unchecked', async () => {
  const { unit, device } = open(71);
  await device.poll();
  device.queueing = async () => {
    unit.fault = () => SILENCE;
    await device.poll();
    unit.fault = () => undefined;
  };
  expect(await device.write('level', 1)).toEqual({ outcome: 'not_sent', detail: expect.stringContaining('went away') });
  expect(unit.writes).toEqual([]);
});

test('a device too busy to say what it is, is neither believed nor called wrong', async () => {
  const { unit, device } = open(71);
  unit.fault = (address) => address === 2 && exception(6);
  expect(await device.poll()).toEqual({ level: { bad: 'refused' }, slow: { bad: 'refused' } });
  expect((await device.write('level', 1)).outcome).toBe('not_sent');
  expect([device.state, device.logged.length]).toEqual(['up', 1]);
});

test('an Ethernet EM24 under the RS-485 profile is refused, and the right profile is named', async () => {
  const { device } = shipped('carlo-gavazzi-em24', { input: { 0: Array(100).fill(0).with(11, 1650) } });
  expect(new Set(Object.values(await device.poll()).map(({ bad }) => bad))).toEqual(new Set(['wrong_device']));
  expect(device.cause).toMatch(/its model \(input 11\) is 1650, .*use the profile carlo-gavazzi-em24-e1$/);
});

test('a thermostat that is switched to °F with no outage is neither believed nor written to', async () => {
  const { unit, device } = shipped('heatmiser-edge', { holding: { 0: Array(50).fill(0).with(2, 204) } });
  expect((await device.poll()).temperature).toBe(20.4);
  unit.set('holding', 20, 1);
  expect((await device.write('setpoint', 21)).outcome).toBe('not_sent');
  expect((await device.poll()).temperature).toEqual({ bad: 'wrong_device' });
  expect(device.cause).toMatch(/^wrong setting: its temperature_unit .* is "degF", where "degC" is expected/);
  expect(unit.writes).toEqual([]);
});
