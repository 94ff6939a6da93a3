import { expect, test } from 'vitest';
import { rules, startSite } from '../support/site.ts';

const [POINT, AIR] = ['lobby.setpoint', 'lobby.temperature'];
const ME = { writer: 'operator', user: 'me' };
const frost = { frost: { point: AIR, below: 8, hysteresis: 2, write: { [POINT]: 26 } } };
const start = (context, limit = {}, more = {}) =>
  startSite(context, { [POINT]: { min: 16, max: 26, fallback: 21, writers: ['operator', 'scada'], ...limit } }, more);

async function air(site, celsius, time = '1s') {
  site.plant.values[AIR] = celsius;
  await site.advance(time);
}

test('a protection acts above every writer, past step and interval, and hands back after its hysteresis', async (context) => {
  const site = await start(context, { max_step: 2, min_interval: '1h', max_hold: '3h' }, { protections: frost });
  await site.set(POINT, 18, { for: '3h' });
  await air(site, 7.9);
  expect((await site.set(POINT, 26)).findings).toMatchObject([
    { message: 'protection:frost holds it until its cause has passed' },
  ]);
  await air(site, 9.9, '2h');
  expect(site.plant.writesTo(POINT)).toEqual([18, 26]);
  await air(site, 10);
  expect(site.plant.writesTo(POINT)).toEqual([18, 26, 18]);
  expect(site.operations.status().alarms).toMatchObject([{ id: 'protection:frost', active: false }]);
});

test('a protection overrides a change at the device, tries again after a failure, and holds on with a dead sensor', async (context) => {
  const site = await start(context, {}, { protections: frost });
  const outcomes = ['failed'];
  site.plant.onWrite = () => outcomes.pop();
  await air(site, 5);
  expect(site.operations.health().problems).toEqual([expect.stringContaining('protection:frost cannot act')]);
  await site.advance('5s');
  site.plant.values[POINT] = 16;
  await site.advance('5s');
  site.plant.silent.add(AIR);
  await site.advance('1d');
  expect(site.plant.writesTo(POINT)).toEqual([26, 26, 26]);
  expect(site.operations.health().problems).toEqual([`protection:frost cannot act: ${AIR} has no fresh reading`]);
});

test('a protection that a reload removes lets go', async (context) => {
  const site = await start(context, {}, { protections: frost });
  await air(site, 5);
  await site.reload();
  await site.reload({ protections: {} });
  expect(site.plant.writesTo(POINT)).toEqual([26, 21]);
});

test('halt applies the fallbacks and refuses every writer until resume, across a crash, while protections act', async (context) => {
  const site = await start(context, {}, { protections: frost });
  await site.set(POINT, 22, { writer: 'scada' });
  await site.set(POINT, 24);
  expect(await site.operations.supervision.halt(ME)).toEqual({ halted: true, unsaved: null, owed: [] });
  await site.crash();
  expect(rules(await site.set(POINT, 24))).toEqual(['halted']);
  await air(site, 5);
  await site.operations.supervision.halt(ME);
  await air(site, 15);
  await site.operations.supervision.resume(ME);
  await site.restart();
  await site.set(POINT, 23);
  expect(site.plant.writesTo(POINT)).toEqual([22, 24, 21, 26, 21, 23]);
});

test('halt moves no switch, and withdraws one that is still in the queue', async (context) => {
  const site = await startSite(context, { 'lobby.fan': { kind: 'switch' } });
  await site.set('lobby.fan', true);
  let halted;
  site.plant.beforeSend = () => {
    halted = site.operations.supervision.halt(ME);
  };
  expect((await site.set('lobby.fan', false)).outcome).toBe('not_sent');
  await halted;
  expect(site.plant.writesTo('lobby.fan')).toEqual([true]);
});

test('a request waits for approval, which is audited, and its renewal needs none', async (context) => {
  const site = await start(context, { needs_approval: ['scada'] });
  const { id, verdict } = await site.set(POINT, 24, { writer: 'scada' });
  expect([verdict, site.plant.writes]).toEqual(['pending', []]);
  expect(await site.operations.supervision.answer(id.slice(0, 8), true, ME)).toMatchObject({
    id,
    writer: 'scada',
    outcome: 'confirmed',
  });
  expect((await site.set(POINT, 24, { writer: 'scada' })).outcome).toBe('confirmed');
  expect(await site.audit()).toContainEqual(expect.objectContaining({ cause: 'approval', user: 'me' }));
  await expect(site.operations.supervision.answer(id, true, ME)).rejects.toThrow('no single request');
  expect(site.plant.writesTo(POINT)).toEqual([24]);
});

test('a waiting request is judged again when approved, and can be denied, replaced, outlasted or halted', async (context) => {
  const site = await start(context, { needs_approval: ['scada'] });
  const { supervision } = site.operations;
  const ask = async (value) => (await site.set(POINT, value, { writer: 'scada' })).id;
  await supervision.answer(await ask(22), false, ME);
  await ask(23);
  await ask(24);
  await site.advance('15m');
  const outranked = await ask(25);
  await site.set(POINT, 20);
  await supervision.answer(outranked, true, ME);
  await site.release(POINT);
  await ask(26);
  await supervision.halt(ME);
  const refusals = (await site.audit()).filter(({ writer }) => writer === 'scada').flatMap(rules);
  expect(refusals).toEqual(['denied', 'superseded', 'approve_within', 'outranked', 'halted']);
  expect(site.plant.writesTo(POINT)).toEqual([21]);
});

test('an alarm waits out its delay, ends past its hysteresis, and is listed until acknowledged, across a restart', async (context) => {
  const site = await start(context, {}, { alarms: { hot: { point: AIR, above: 28, hysteresis: 1, delay: '10m' } } });
  const listed = () => site.operations.supervision.alarms();
  for (const [celsius, time] of [
    [29, '1s'],
    [29, '9m'],
    [27, '1s'],
    [29, '1s'],
    [29, '9m'],
  ])
    await air(site, celsius, time);
  expect(listed()).toEqual([]);
  await air(site, 29, '1m');
  await air(site, 27.5);
  site.plant.silent.add(AIR);
  await site.restart();
  expect(listed()).toMatchObject([{ id: 'hot', active: true, message: `${AIR} is above 28, at 29` }]);
  site.plant.silent.clear();
  await air(site, 27);
  expect(listed()).toMatchObject([{ active: false, acknowledged_by: null }]);
  site.operations.supervision.acknowledge('hot', ME);
  expect(listed()).toEqual([]);
});

test('staleness and a failed write raise alarms, and one that is acknowledged stays until it ends', async (context) => {
  const site = await start(context, {}, { alarms: { silent: { stale: 'lobby.temp*', delay: '1m' } } });
  const { supervision } = site.operations;
  site.plant.onWrite = () => 'failed';
  await site.set(POINT, 24);
  site.plant.silent.add(AIR);
  for (const _ of [1, 2]) await site.advance('1m');
  for (const id of [`write:${POINT}`, 'silent']) supervision.acknowledge(id, ME);
  expect(supervision.alarms()).toMatchObject([{ id: 'silent', active: true, acknowledged_by: 'me' }]);
  site.plant.silent.clear();
  await site.advance();
  expect(supervision.alarms()).toEqual([]);
});

test('explain gives value, holder, expiry, fallback, last write and last refusal', async (context) => {
  const site = await start(context, { fallback: 'restore' });
  await site.set(POINT, 24, { for: '10m' });
  await site.set(POINT, 40);
  expect(await site.operations.explain(POINT)).toMatchObject({
    value: 24,
    leases: [{ writer: 'operator', expires: '2027-01-04T10:10:00.000Z' }],
    fallback: 'restore',
    restores_to: 20,
    last_write: { writes: [{ applied: 24 }] },
    last_refusal: { findings: [{ rule: 'max' }] },
  });
});

test("a lease on an interlock's other point does not hold a protection off", async (context) => {
  const limits = { [POINT]: { min: 16, max: 26, fallback: 20 }, 'lobby.cooling': { min: 20, max: 30, fallback: 29 } };
  const interlocks = { band: { type: 'gap', low: POINT, high: 'lobby.cooling', min: 2 } };
  const site = await startSite(context, limits, { interlocks, protections: frost });
  await site.set('lobby.cooling', 23);
  await air(site, 5);
  await site.daemon.stop();
  expect(site.plant.writes.map(([, value]) => value)).toEqual([23, 29, 26, 20]);
  expect(site.logged.filter((line) => line.includes('refused'))).toEqual([]);
});

test('the time for an approval counts from the request, also where that first waited for a write', async (context) => {
  const site = await start(context, { needs_approval: ['operator'] });
  let asked;
  site.plant.beforeSend = () => {
    asked ??= site.set(POINT, 24);
    site.clock.advance(2000);
  };
  await site.set(POINT, 22, { writer: 'scada' });
  expect(await asked).toMatchObject({ verdict: 'pending', expires: '2027-01-04T10:15:00.000Z' });
});
