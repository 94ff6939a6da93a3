import { expect, test } from 'vitest';
import { rules, startSite, VALUES } from '../support/site.ts';

const POINT = 'lobby.setpoint';
const RANGE = { min: 16, max: 26, fallback: 21 };
const limit = (more = {}) => ({ [POINT]: { ...RANGE, ...more } });

test('a write within its limits reaches the device, and is confirmed', async (context) => {
  const site = await startSite(context, limit());
  expect(await site.set(POINT, 22, { for: '10m' })).toMatchObject({
    verdict: 'accepted',
    outcome: 'confirmed',
    expires: '2027-01-04T10:10:00.000Z',
    findings: [],
    writes: [{ point: POINT, requested: 22, applied: 22, outcome: 'confirmed' }],
  });
  expect(site.plant.writes).toEqual([[POINT, 22]]);
});

test.for([
  [POINT, 26.01, 'max'],
  [POINT, 15.99, 'min'],
  [POINT, Number.NaN, 'finite'],
  [POINT, Number.POSITIVE_INFINITY, 'finite'],
  [POINT, null, 'finite'],
  [POINT, undefined, 'finite'],
  [POINT, '', 'finite'],
  [POINT, '21,5', 'finite'],
  [POINT, '1e999', 'finite'],
  [POINT, true, 'finite'],
  [POINT, [21], 'finite'],
  ['lobby.fan', 0.5, 'type'],
  ['lobby.cooling', 25, 'allow_list'],
  ['lobby.nothing', 21, 'allow_list'],
  ['__proto__', 21, 'allow_list'],
])('%s = %s is refused by the rule %s, and audited', async ([point, value, rule], context) => {
  const site = await startSite(context, { ...limit(), 'lobby.fan': { fallback: false } });
  const result = await site.set(point, value);
  expect(result).toMatchObject({ verdict: 'rejected', outcome: 'not_sent', findings: [{ rule, point }] });
  expect(await site.audit()).toEqual([result]);
  expect(site.plant.writes).toEqual([]);
});

test('both bounds are legal', async (context) => {
  const site = await startSite(context, limit());
  for (const value of [16, 26]) await site.set(POINT, value);
  expect(site.plant.writesTo(POINT)).toEqual([16, 26]);
});

test('a writer that the limit does not list is refused', async (context) => {
  const site = await startSite(context, limit());
  expect(rules(await site.set(POINT, 22, { writer: 'scada' }))).toEqual(['writers']);
});

test('the value is judged again as the register would round it', async (context) => {
  const site = await startSite(context, limit({ max: 25.97 }));
  expect(rules(await site.set(POINT, 25.96))).toEqual(['max']);
  expect((await site.set(POINT, 25.94)).writes).toMatchObject([{ requested: 25.94, applied: 25.9 }]);
});

test('a value that the register cannot hold is refused', async (context) => {
  const site = await startSite(context, limit({ max: 9000 }));
  expect(rules(await site.set(POINT, 5000))).toEqual(['register']);
});

test('a step may reach its limit and no more, whatever floating point makes of it', async (context) => {
  const site = await startSite(context, limit({ max_step: 0.3 }));
  const refused = await site.set(POINT, 20.4);
  expect(refused.findings[0].message).toBe('a step of 0.4 (20 → 20.4) is over the limit of 0.3');
  expect((await site.set(POINT, 20.3)).outcome).toBe('confirmed');
});

test('with no fresh reading of the point its step cannot be checked', async (context) => {
  const site = await startSite(context, limit({ max_step: 2 }));
  site.plant.silent.add(POINT);
  await site.advance();
  expect(rules(await site.set(POINT, 21))).toEqual(['max_step']);
});

test('from outside the range only the nearest bound ignores the step', async (context) => {
  const site = await startSite(context, limit({ max_step: 2 }), { values: { ...VALUES, [POINT]: 35 } });
  expect(rules(await site.set(POINT, 25))).toEqual(['max_step']);
  expect((await site.set(POINT, 26)).outcome).toBe('confirmed');
});

test('clamping is opt-in, stops at range and step, and never rescues NaN', async (context) => {
  const site = await startSite(context, limit({ clamp: true, max_step: 4 }));
  expect(await site.set(POINT, 99)).toMatchObject({ verdict: 'clamped', findings: [{ rule: 'max' }] });
  await site.set(POINT, 99);
  expect(await site.set(POINT, 17)).toMatchObject({ verdict: 'clamped', findings: [{ rule: 'max_step' }] });
  expect(rules(await site.set(POINT, Number.NaN))).toEqual(['finite']);
  expect(site.plant.writesTo(POINT)).toEqual([24, 26, 22]);
});

test('the interval holds to the millisecond, and across a restart', async (context) => {
  const site = await startSite(context, limit({ min_interval: '5m' }));
  await site.set(POINT, 22);
  await site.advance('4m');
  await site.restart();
  await site.advance('59s999ms');
  expect(rules(await site.set(POINT, 23))).toEqual(['min_interval']);
  await site.advance('1ms');
  expect((await site.set(POINT, 23)).outcome).toBe('confirmed');
});

test('the daily budget survives a restart, spares fallbacks, and comes back after 24 hours', async (context) => {
  const site = await startSite(context, limit({ max_writes_per_day: 2 }));
  for (const value of [22, 23]) await site.set(POINT, value);
  await site.restart();
  await site.advance('23h');
  expect(rules(await site.set(POINT, 24))).toEqual(['max_writes_per_day']);
  await site.advance('1h');
  await site.set(POINT, 24);
  expect(site.plant.writesTo(POINT)).toEqual([22, 23, 21, 24]);
});

test('what a weaker writer has spent never blocks a stronger one', async (context) => {
  const site = await startSite(
    context,
    limit({ min_interval: '1h', max_writes_per_day: 1, writers: ['operator', 'scada'] }),
  );
  await site.set(POINT, 22, { writer: 'scada' });
  expect((await site.set(POINT, 23)).outcome).toBe('confirmed');
  expect(rules(await site.set(POINT, 24))).toEqual(['min_interval', 'max_writes_per_day']);
});

test('a write that never left spends no interval', async (context) => {
  const site = await startSite(context, limit({ min_interval: '1h' }));
  site.plant.silent.add('lobby');
  expect((await site.set(POINT, 22)).outcome).toBe('not_sent');
  site.plant.silent.clear();
  expect((await site.set(POINT, 22)).outcome).toBe('confirmed');
});

test('a required input must be good, and fresh', async (context) => {
  const site = await startSite(context, limit({ requires: ['lobby.temperature'] }));
  site.clock.advance(3001);
  expect((await site.set(POINT, 22)).findings[0].message).toMatch(/lobby.temperature, which is stale/);
  site.plant.silent.add('lobby.temperature');
  await site.advance();
  expect((await site.set(POINT, 22)).findings[0].message).toMatch(/lobby.temperature, which is bad \(timeout\)/);
  expect(site.plant.writes).toEqual([]);
});

test('a hold over max_hold is refused, and the default hold is cut to it', async (context) => {
  const site = await startSite(context, limit({ max_hold: '10m' }));
  expect(rules(await site.set(POINT, 22, { for: '11m' }))).toEqual(['max_hold']);
  expect((await site.set(POINT, 22)).expires).toBe('2027-01-04T10:10:00.000Z');
});

test('one refused write refuses its whole request', async (context) => {
  const site = await startSite(context, { ...limit(), 'lobby.fan': { fallback: false } });
  expect(rules(await site.ask({ 'lobby.fan': true, [POINT]: 40 }))).toEqual(['max']);
  expect(site.plant.writes).toEqual([]);
});

test('a request may not name a point twice', async (context) => {
  const site = await startSite(context, limit({ max_step: 2 }));
  const writes = [18, 22].map((value) => ({ point: POINT, value }));
  expect(rules(await site.operations.command({ writes, reason: '' }, { writer: 'operator' }))).toContain('duplicate');
});

test('a dry run gives the verdict, and leaves no trace', async (context) => {
  const site = await startSite(context, limit());
  expect(await site.set(POINT, 22, { dry_run: true })).toMatchObject({ verdict: 'accepted', outcome: 'not_sent' });
  expect([site.plant.writes, await site.audit(), site.operations.status().leases]).toEqual([[], [], []]);
});
