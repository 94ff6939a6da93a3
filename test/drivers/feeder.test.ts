import { expect, test } from 'vitest';
import { startFeeder } from '../support/feeder.ts';

function unattended(site) {
  site.agents = {};
  for (const limit of Object.values(site.limits)) delete limit.writers;
}

test('meters follow setpoints, switches and the time of day, and the site is labelled simulated', async (context) => {
  const { value, set, advance, operations } = await startFeeder(context, unattended);
  expect(operations.status().simulated).toBe(true);
  expect(value('load')).toBe(5);
  await set('generator2_setpoint', 1.2);
  expect(value('generator1_power')).toBeCloseTo(5 + value('losses') - 1.2, 5);
  const mva = Math.hypot(value('branch1_power'), value('branch1_reactive_power'));
  expect(value('branch1_current')).toBeCloseTo((1000 * mva) / (Math.sqrt(3) * 11 * 1.02), 2);

  await set('switch5', false);
  expect(['bus6_voltage', 'bus6_power', 'generator2_power', 'load'].map(value)).toEqual([0, 0, 0, 2.7]);
  await advance(12 * 3600, 12 * 3600);
  expect(value('load')).toBeCloseTo(0.6 * 2.7, 5);
});

test('a fault trips its breaker and lights its path for a while, and a stuck switch does not move', async (context) => {
  const { value, set, advance } = await startFeeder(context, (site) => {
    unattended(site);
    site.devices.sim.breakers = [1, 2];
  });
  await set('fault', 3);
  const four = (name) => [1, 2, 3, 4].map((row) => value(`${name}${row}`));
  expect(four('switch')).toEqual([true, false, true, true]);
  expect(four('indicator')).toEqual([true, true, true, false]);
  await advance(10, 10);
  expect(four('indicator')).toEqual([false, false, false, false]);

  await set('stuck', 3);
  expect(await set('switch3', false)).toMatchObject({ outcome: 'mismatch' });
  expect(await set('fault', 2.5)).toMatchObject({ verdict: 'rejected' });
});

test.for([
  [{ case: 'nowhere.m' }, /devices.sim.case: .*nowhere.m: no such file/],
  [{ breakers: [10] }, /devices.sim.breakers: there is no branch 10/],
])('%j is refused', async ([keys, message], context) => {
  await expect(startFeeder(context, (site) => Object.assign(site.devices.sim, keys))).rejects.toThrow(message);
});
