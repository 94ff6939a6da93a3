import { expect, test } from 'vitest';
import { rules, startSite, VALUES } from '../support/site.ts';

const POINT = 'lobby.setpoint';
const start = (context, limit = {}, more = {}) =>
  startSite(context, { [POINT]: { min: 16, max: 26, fallback: 21, writers: ['operator', 'scada'], ...limit } }, more);

test('an expired lease returns the thermostat to its fallback', async (context) => {
  const site = await start(context);
  await site.set(POINT, 24, { for: '10m' });
  await site.advance('9m59s');
  expect(site.plant.writesTo(POINT)).toEqual([24]);
  await site.advance('1s');
  expect(site.plant.writesTo(POINT)).toEqual([24, 21]);
  expect((await site.audit())[1]).toMatchObject({
    cause: 'fallback',
    reason: 'the lease of operator expired',
    outcome: 'confirmed',
  });
});

test('a fallback ignores step, interval, budget and required inputs', async (context) => {
  const site = await start(context, {
    fallback: 16,
    max_step: 2,
    min_interval: '1h',
    max_writes_per_day: 1,
    requires: ['lobby.temperature'],
  });
  await site.set(POINT, 22, { for: '1m' });
  site.plant.silent.add('lobby.temperature');
  await site.advance('1m');
  expect(site.plant.writesTo(POINT)).toEqual([22, 16]);
});

test('a stronger writer pre-empts, a weaker one is told who holds the point, and it is handed back', async (context) => {
  const site = await start(context);
  await site.set(POINT, 22, { writer: 'scada', for: '1h' });
  await site.set(POINT, 24, { for: '10m' });
  const outranked = await site.set(POINT, 23, { writer: 'scada' });
  expect(outranked.findings[0].message).toBe('operator holds it until 2027-01-04T10:10:00Z, in 10m');
  await site.advance('10m');
  await site.advance('50m');
  expect(site.plant.writesTo(POINT)).toEqual([22, 24, 22, 21]);
  expect((await site.audit()).map(({ cause }) => cause).slice(-2)).toEqual(['hand_back', 'fallback']);
});

test('a pre-empted lease that ends moves nothing', async (context) => {
  const site = await start(context);
  await site.set(POINT, 22, { writer: 'scada', for: '1m' });
  await site.set(POINT, 24, { for: '10m' });
  await site.advance('5m');
  await site.advance('5m');
  expect(site.plant.writesTo(POINT)).toEqual([22, 24, 21]);
});

test('asking for the present value renews the lease, sends nothing and spends nothing', async (context) => {
  const site = await start(context, { min_interval: '1h', max_writes_per_day: 1 });
  for (const _ of [1, 2, 3]) {
    expect((await site.set(POINT, 22, { for: '10m' })).outcome).toBe('confirmed');
    await site.advance('9m');
  }
  expect(site.plant.writesTo(POINT)).toEqual([22]);
});

test('release ends only the lease of its caller, and gives the result of the fallback', async (context) => {
  const site = await start(context);
  await site.set(POINT, 22, { writer: 'scada' });
  expect(rules(await site.release(POINT))).toEqual(['no_lease']);
  expect(await site.release(POINT, 'scada')).toMatchObject({ cause: 'fallback', outcome: 'confirmed' });
  expect(site.plant.writesTo(POINT)).toEqual([22, 21]);
});

test('restore brings back the value from before an unbroken run of leases, also after a crash', async (context) => {
  const site = await start(context, { fallback: 'restore' });
  await site.set(POINT, 22, { writer: 'scada' });
  await site.set(POINT, 24);
  await site.crash();
  site.plant.values[POINT] = 18;
  await site.advance();
  await site.set(POINT, 19);
  await site.release(POINT);
  expect(site.plant.writesTo(POINT)).toEqual([22, 24, 20, 19, 18]);
});

test('no lease is given where the value to restore is out of range or unknown', async (context) => {
  const site = await start(context, { fallback: 'restore' }, { values: { ...VALUES, [POINT]: 5 } });
  expect(rules(await site.set(POINT, 22))).toEqual(['restore']);
  site.plant.silent.add(POINT);
  await site.advance();
  expect(rules(await site.set(POINT, 22))).toEqual(['restore']);
});

test('hold leaves the value as it is', async (context) => {
  const site = await start(context, { fallback: 'hold' });
  await site.set(POINT, 24);
  expect(await site.release(POINT)).toMatchObject({ cause: 'release', verdict: 'accepted' });
  await site.restart();
  expect(site.plant.writesTo(POINT)).toEqual([24]);
});

test('a switch has no lease, so neither time nor a restart moves it, and it is not retried', async (context) => {
  const site = await startSite(context, { 'lobby.fan': { kind: 'switch' } });
  expect(await site.set('lobby.fan', 'on')).toMatchObject({ outcome: 'confirmed', expires: null });
  site.plant.onWrite = () => 'unknown';
  await site.set('lobby.fan', false);
  await site.advance('1d');
  await site.crash();
  await site.advance('1h');
  expect(site.plant.writesTo('lobby.fan')).toEqual([true, false]);
});

test('an action is never a no-op, and is sent once for each id, also across a restart', async (context) => {
  const site = await startSite(context, { 'lobby.fan': { kind: 'action' } });
  const [first, again] = await Promise.all([1, 2].map(() => site.set('lobby.fan', false, { id: 'c7' })));
  await site.restart();
  expect([again, await site.set('lobby.fan', false, { id: 'c7' })]).toEqual([first, first]);
  await site.set('lobby.fan', false, { id: 'c8' });
  expect(site.plant.writesTo('lobby.fan')).toEqual([false, false]);
});

test('a fallback for a dead device stays owed, is retried under one record, and is paid on its return', async (context) => {
  const site = await start(context);
  await site.set(POINT, 24, { for: '1m' });
  site.plant.silent.add('lobby');
  for (let minute = 0; minute < 10; minute++) await site.advance('1m');
  expect(site.operations.status().owed).toMatchObject([{ point: POINT, value: 21, obstacle: 'no connection' }]);
  expect(site.logged.filter((line) => /^warn lobby.setpoint.*fallback/.test(line))).toHaveLength(1);
  expect(site.operations.status().alarms).toMatchObject([{ id: `owed:${POINT}`, active: true }]);
  site.plant.silent.clear();
  await site.advance('1m');
  expect(site.plant.writesTo(POINT)).toEqual([24, 21]);
  expect((await site.audit()).map(({ outcome }) => outcome)).toEqual(['confirmed', 'confirmed']);
});

test.for(['unknown', 'mismatch'])(
  'a write that ends as %s gives no lease, and its fallback is sent',
  async (outcome, context) => {
    const site = await start(context, { fallback: 20 });
    site.plant.onWrite = (_, value) => (value === 24 ? outcome : undefined);
    expect(await site.set(POINT, 24)).toMatchObject({ outcome, expires: null });
    expect(site.operations.status().leases).toEqual([]);
    await site.advance('2s');
    // The device still shows 20, and may yet act on the 24.
    expect(site.plant.writesTo(POINT)).toEqual([24, 20]);
  },
);

test('a later match confirms an unknown write, and gives it its lease', async (context) => {
  const site = await start(context);
  site.plant.onWrite = () => 'unknown';
  await site.set(POINT, 24, { for: '10m' });
  site.plant.values[POINT] = 24;
  await site.advance();
  await site.advance('5m');
  expect(site.operations.status().leases).toMatchObject([{ value: 24 }]);
  expect(await site.audit()).toMatchObject([
    { outcome: 'confirmed', writes: [{ detail: 'late, after it had ended as unknown' }] },
  ]);
  expect(site.plant.writesTo(POINT)).toEqual([24]);
});

test('a write that the device refuses leaves the earlier lease standing', async (context) => {
  const site = await start(context);
  await site.set(POINT, 22);
  site.plant.onWrite = () => 'failed';
  await site.set(POINT, 24);
  await site.advance('1m');
  expect(site.operations.status()).toMatchObject({ leases: [{ value: 22 }], owed: [] });
});

test('a change at the device ends the leases with no fallback, and is audited', async (context) => {
  const site = await start(context);
  await site.set(POINT, 24, { for: '10m' });
  site.plant.values[POINT] = 18;
  await site.advance();
  await site.crash();
  await site.advance('1h');
  expect(site.plant.writesTo(POINT)).toEqual([24]);
  expect((await site.audit())[1]).toMatchObject({ cause: 'manual_change', writer: 'device' });
});

test('a stop applies the fallbacks, and refuses what comes after', async (context) => {
  const site = await start(context);
  await site.set(POINT, 24);
  await site.daemon.stop();
  expect(rules(await site.set(POINT, 22))).toEqual(['stopping']);
  expect(site.plant.writesTo(POINT)).toEqual([24, 21]);
});

test('a stop during a write still ends in the fallback', async (context) => {
  const site = await start(context);
  let stopped;
  site.plant.onWrite = () => {
    stopped ??= site.daemon.stop();
  };
  await site.set(POINT, 24);
  await stopped;
  expect(site.plant.writesTo(POINT)).toEqual([24, 21]);
});

test('the intent is on disk before the write leaves, so a crash at that moment is audited and undone', async (context) => {
  const site = await start(context);
  let disk;
  site.plant.beforeSend = () => {
    disk ??= site.copyDisk();
  };
  await site.set(POINT, 24);
  await site.crash({}, disk);
  expect(site.plant.writesTo(POINT)).toEqual([24, 21]);
  expect(await site.audit()).toMatchObject([{ outcome: 'unknown' }, { cause: 'fallback', outcome: 'confirmed' }]);
});

test('shadow mode writes nothing, judges against what it would have written, and owes nothing', async (context) => {
  const site = await start(context, { max_step: 2, min_interval: '1m' }, { mode: undefined });
  expect(await site.set(POINT, 22)).toMatchObject({ mode: 'shadow', verdict: 'accepted', outcome: 'not_sent' });
  expect(rules(await site.set(POINT, 24))).toEqual(['min_interval']);
  await site.advance('1m');
  expect((await site.set(POINT, 24)).verdict).toBe('accepted');
  await site.crash({ mode: 'live' });
  expect(site.plant.writes).toEqual([]);
  expect((await site.set(POINT, 22)).outcome).toBe('confirmed');
});

test('a fallback that a live run left owed is reported in shadow mode, and paid in live mode', async (context) => {
  const site = await start(context);
  await site.set(POINT, 24);
  await site.crash({ mode: 'shadow' });
  expect(site.operations.health().problems).toEqual([expect.stringContaining('fallbacks of lobby.setpoint owed')]);
  expect(site.plant.writesTo(POINT)).toEqual([24]);
  await site.restart({ mode: 'live' });
  expect(site.plant.writesTo(POINT)).toEqual([24, 21]);
});

test.for(['unknown', 'failed'])('a stop tries again after a write that ends as %s', async (outcome, context) => {
  const site = await start(context);
  await site.set(POINT, 24);
  const outcomes = [outcome];
  site.plant.onWrite = () => outcomes.pop();
  await site.daemon.stop();
  expect([site.plant.writesTo(POINT), site.plant.values[POINT]]).toEqual([[24, 21, 21], 21]);
});

test('one odd reading does not cancel the fallback', async (context) => {
  const site = await start(context);
  await site.set(POINT, 26, { for: '5m' });
  for (const value of [0, 26]) {
    site.plant.values[POINT] = value;
    await site.advance();
  }
  await site.advance('5m');
  expect(site.plant.writesTo(POINT)).toEqual([26, 21]);
});

test('a step counts from an unconfirmed write too, until an hour of readings has shown that it never took effect', async (context) => {
  const site = await start(context, { max_step: 2, fallback: 'hold' });
  site.plant.onWrite = (_, value) => (value === 22 ? 'unknown' : undefined);
  await site.set(POINT, 22);
  expect((await site.set(POINT, 18)).findings[0].message).toContain('the unconfirmed 22 → 18');
  await site.advance('61m');
  site.plant.values[POINT] = 22;
  await site.advance();
  expect((await site.audit())[0].outcome).toBe('unknown');
  site.plant.values[POINT] = 20;
  await site.advance();
  expect((await site.set(POINT, 18)).outcome).toBe('confirmed');
});

test('the record of a fallback that never left is not reused for a later one', async (context) => {
  const site = await start(context);
  await site.set(POINT, 24);
  site.plant.silent.add('lobby');
  await site.release(POINT);
  site.plant.silent.clear();
  await site.set(POINT, 23);
  await site.release(POINT);
  expect((await site.audit()).filter(({ cause }) => cause === 'fallback')).toMatchObject([
    { outcome: 'not_sent' },
    { outcome: 'confirmed' },
  ]);
});

test('a release during its own write gives the outcome of the fallback', async (context) => {
  const site = await start(context);
  let released;
  site.plant.onWrite = (_, value) => {
    released ??= site.release(POINT);
    return value === 21 ? 'failed' : undefined;
  };
  expect(await site.set(POINT, 25)).toMatchObject({ outcome: 'confirmed', expires: null });
  expect(await released).toMatchObject({ cause: 'fallback', outcome: 'failed' });
});

test('a lease is not handed back while an input that it requires is bad', async (context) => {
  const site = await start(context, { requires: ['lobby.temperature'] });
  await site.set(POINT, 18, { writer: 'scada' });
  await site.set(POINT, 24);
  site.plant.silent.add('lobby.temperature');
  await site.advance();
  await site.release(POINT);
  expect(site.plant.writesTo(POINT)).toEqual([18, 24, 21]);
});
