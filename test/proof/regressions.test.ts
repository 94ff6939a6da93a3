// Faults that the simulation found, each in the fewest steps.
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { rules, startSite, VALUES } from '../support/site.ts';

const [HEAT, FAN] = ['lobby.setpoint', 'lobby.fan'];
const RANGE = { min: 10, max: 30, fallback: 20 };

/** Moves the clock while the next write waits for its bus. */
function delayNextWrite(site, ms) {
  site.plant.beforeSend = () => {
    site.plant.beforeSend = undefined;
    site.clock.advance(ms);
  };
}

test('clamping does not hold a protection to the step that it is spared', async (context) => {
  const protections = { frost: { point: 'lobby.temperature', below: 8, write: { [HEAT]: 28 } } };
  const site = await startSite(context, { [HEAT]: { ...RANGE, max_step: 1, clamp: true } }, { protections });
  site.plant.values['lobby.temperature'] = 5;
  await site.advance();
  expect(site.plant.writesTo(HEAT)).toEqual([28]);
});

test('an interval counts from when the device saw the write, however long that had waited', async (context) => {
  const site = await startSite(context, { [HEAT]: { ...RANGE, min_interval: '10s' } });
  delayNextWrite(site, 8000);
  await site.set(HEAT, 21);
  await site.advance('3s');
  expect(rules(await site.set(HEAT, 22))).toEqual(['min_interval']);
});

test('so it does after a crash during that write', async (context) => {
  const site = await startSite(context, { [FAN]: { kind: 'switch', min_interval: '10s', min_on: '10s' } });
  let disk;
  delayNextWrite(site, 8000);
  site.plant.onWrite = () => {
    disk = site.copyDisk();
  };
  await site.set(FAN, true);
  await site.crash({}, disk);
  await site.advance('3s');
  expect(rules(await site.set(FAN, false))).toEqual(['min_on', 'min_interval']);
});

test('a slow device that still shows off is not switched off just as it comes on', async (context) => {
  const site = await startSite(context, { [FAN]: { fallback: false, min_on: '5m' } });
  site.plant.onWrite = () => 'mismatch';
  await site.set(FAN, true);
  site.plant.onWrite = undefined;
  await site.advance('10s');
  expect(site.plant.writesTo(FAN)).toEqual([true]);
  await site.advance('5m');
  expect(site.plant.writesTo(FAN)).toEqual([true, false]);
});

test('a run counts from the write that switched it, and not from an earlier one that was lost', async (context) => {
  const site = await startSite(context, { [FAN]: { kind: 'switch', min_on: '5m' } });
  site.plant.silent.add(FAN);
  site.plant.onWrite = () => 'unknown';
  await site.set(FAN, true);
  await site.advance('1h');
  site.plant.onWrite = undefined;
  await site.set(FAN, true);
  expect(rules(await site.set(FAN, false))).toEqual(['min_on']);
});

test('a protection that writes a point with no fresh reading restores its last known value', async (context) => {
  const protections = { frost: { point: 'lobby.temperature', below: 8, write: { [HEAT]: 28 } } };
  const site = await startSite(context, { [HEAT]: { ...RANGE, fallback: 'restore' } }, { protections });
  site.plant.silent.add(HEAT);
  site.plant.values['lobby.temperature'] = 5;
  await site.advance();
  site.plant.values['lobby.temperature'] = 19;
  await site.advance();
  expect(site.plant.writesTo(HEAT)).toEqual([28, 20]);
});

test('a write with no fresh reading may be the one that switches', async (context) => {
  const site = await startSite(context, { [FAN]: { kind: 'switch', min_off: '5m' } });
  site.plant.silent.add(FAN);
  site.plant.values[FAN] = true;
  await site.advance('1h');
  await site.set(FAN, false);
  expect(rules(await site.set(FAN, true))).toEqual(['min_off']);
});

test('so may one that follows an unconfirmed write to the other state', async (context) => {
  const site = await startSite(context, { [HEAT]: { kind: 'switch', values: [0, 20, 30], min_on: '5m' } });
  site.plant.onWrite = () => 'unknown';
  await site.set(HEAT, 0);
  await site.advance();
  await site.advance('10m');
  site.plant.onWrite = undefined;
  await site.set(HEAT, 30);
  expect(rules(await site.set(HEAT, 0))).toEqual(['min_on']);
});

test('a switching by hand that is read during a fallback holds off its repeat', async (context) => {
  const site = await startSite(context, { [FAN]: { fallback: false, min_on: '5m' } });
  await site.set(FAN, true, { for: '10m' });
  site.plant.silent.add(FAN);
  site.plant.onWrite = async () => {
    site.plant.onWrite = undefined;
    site.plant.silent.clear();
    for (const isOn of [false, true]) {
      site.plant.values[FAN] = isOn;
      site.clock.advance(1000);
      void site.daemon.settle();
      await setImmediate();
    }
    return 'mismatch';
  };
  await site.advance('10m');
  site.plant.silent.add(FAN);
  await site.advance('1m');
  expect(site.plant.writesTo(FAN)).toEqual([true, false]);
  await site.advance('5m');
  expect(site.plant.writesTo(FAN)).toEqual([true, false, false]);
});

test('a protection that writes a point never read leaves its fallback owed and alarmed', async (context) => {
  const protections = { frost: { point: 'lobby.temperature', below: 8, write: { [HEAT]: 28 } } };
  const site = await startSite(context, { [HEAT]: { ...RANGE, fallback: 'restore' } }, { protections });
  const isAlarmed = () =>
    site.operations.supervision.alarms().some(({ id, active }) => active && id === `owed:${HEAT}`);
  site.plant.silent.add(HEAT);
  site.plant.values['lobby.temperature'] = 5;
  await site.restart();
  site.plant.silent.clear();
  site.plant.values['lobby.temperature'] = 19;
  await site.advance();
  await site.advance();
  expect(isAlarmed()).toBe(true);
  await site.crash();
  expect([isAlarmed(), rules(await site.set(HEAT, 22))]).toEqual([true, ['restore']]);

  site.plant.values[HEAT] = 18;
  await site.advance();
  expect([isAlarmed(), site.plant.writesTo(HEAT)]).toEqual([false, [28]]);
});

const COOL = 'lobby.cooling';
const ZONE = { [HEAT]: RANGE, [COOL]: { ...RANGE, fallback: 26 } };
const gapOf = (min) => ({ interlocks: { gap: { type: 'gap', low: HEAT, high: COOL, min } } });

test('a reload that widens a gap ends the leases that break it, and no others', async (context) => {
  const site = await startSite(context, ZONE, gapOf(2));
  await site.set(HEAT, 23);
  await site.reload(gapOf(3));
  expect(site.plant.writesTo(HEAT)).toEqual([23]);
  await site.reload(gapOf(4));
  expect(site.plant.writesTo(HEAT)).toEqual([23, 20]);
});

test('and it withdraws a waiting write that would come nearer to the gap, but not meet it', async (context) => {
  const site = await startSite(context, ZONE, { ...gapOf(2), values: { ...VALUES, [HEAT]: 23 } });
  const reloaded = Promise.withResolvers();
  site.plant.beforeSend = () => reloaded.promise;
  const result = site.set(HEAT, 22.1);
  site.daemon.events.on('record', ({ cause }) => cause === 'reload' && reloaded.resolve());
  await site.reload(gapOf(4));
  expect([(await result).outcome, site.plant.writes]).toEqual(['not_sent', []]);
});
