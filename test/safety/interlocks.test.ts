import { expect, test } from 'vitest';
import { rules, startSite, VALUES } from '../support/site.ts';

const [HEAT, COOL] = ['lobby.setpoint', 'lobby.cooling'];
const LIMITS = { [HEAT]: { min: 10, max: 30, fallback: 20 }, [COOL]: { min: 10, max: 35, fallback: 26 } };
const interlocks = { band: { type: 'gap', low: HEAT, high: COOL, min: 2 } };
const start = (context, values = {}) => startSite(context, LIMITS, { interlocks, values: { ...VALUES, ...values } });

test('neither setpoint may close the gap', async (context) => {
  const site = await start(context);
  expect(rules(await site.set(HEAT, 24.1))).toEqual(['gap']);
  expect(rules(await site.set(COOL, 21.9))).toEqual(['gap']);
  expect((await site.set(HEAT, 24)).outcome).toBe('confirmed');
});

test('a zone with two setpoints has a gap of 2 without asking for it', async (context) => {
  const zones = { lobby: { temperature: 'lobby.temperature', heating: HEAT, cooling: COOL } };
  const site = await startSite(context, LIMITS, { zones });
  expect(rules(await site.set(HEAT, 24.5))).toEqual(['gap']);
});

test('a pair is written, and falls back, in the order that keeps the gap on the way', async (context) => {
  const site = await start(context);
  await site.ask({ [HEAT]: 28, [COOL]: 31 }, { for: '1m' });
  await site.advance('1m');
  await site.ask({ [COOL]: 15, [HEAT]: 12 }, { for: '1m' });
  await site.advance('1m');
  expect(site.plant.writes.map(([, value]) => value)).toEqual([31, 28, 20, 26, 12, 15, 26, 20]);
});

test('a pair stops at its first unconfirmed write', async (context) => {
  const site = await start(context);
  site.plant.onWrite = () => 'failed';
  const result = await site.ask({ [HEAT]: 28, [COOL]: 31 });
  expect(result).toMatchObject({
    outcome: 'failed',
    expires: null,
    writes: [{ outcome: 'failed' }, { outcome: 'not_sent' }],
  });
  expect(site.plant.writes).toEqual([[COOL, 31]]);
});

test('an unknown partner forbids the write', async (context) => {
  const site = await start(context);
  site.plant.silent.add(COOL);
  await site.advance();
  expect((await site.set(HEAT, 21)).findings[0].message).toMatch(/lobby.cooling has no fresh reading/);
});

test('two requests that are legal only apart are judged one after the other', async (context) => {
  const site = await start(context);
  const results = await Promise.all([site.set(HEAT, 23), site.set(COOL, 23)]);
  expect(results.map(({ verdict }) => verdict)).toEqual(['accepted', 'rejected']);
});

test('a write that may yet take effect counts against its partner', async (context) => {
  const site = await start(context);
  site.plant.onWrite = () => 'unknown';
  await site.set(HEAT, 24);
  expect(rules(await site.set(COOL, 23))).toEqual(['gap']);
});

test('the gap is checked again at the head of the bus queue', async (context) => {
  const site = await start(context);
  const queue = Promise.withResolvers();
  site.plant.beforeSend = () => queue.promise;
  const result = site.set(HEAT, 24);
  site.plant.values[COOL] = 24;
  const polled = site.advance();
  await expect.poll(() => site.operations.points(COOL)[0].value).toBe(24);
  queue.resolve();
  await polled;
  expect(await result).toMatchObject({
    outcome: 'not_sent',
    writes: [{ detail: expect.stringContaining('at least 2') }],
  });
  expect(site.plant.writes).toEqual([]);
});

test('setpoints that were crossed at the device can be parted, but not left crossed', async (context) => {
  const site = await start(context, { [HEAT]: 25, [COOL]: 22 });
  expect(rules(await site.set(HEAT, 24))).toEqual(['gap']);
  expect((await site.ask({ [HEAT]: 22, [COOL]: 24 })).outcome).toBe('confirmed');
});

test('a fallback that the gap forbids stays owed and visible, and is paid once it may be', async (context) => {
  const site = await start(context);
  await site.set(HEAT, 15, { for: '1m' });
  await site.set(COOL, 18, { for: '5m' });
  for (const _ of [1, 2, 3]) await site.advance('1m');
  expect(site.operations.health().problems).toEqual([expect.stringMatching(/lobby.setpoint: its fallback is owed/)]);
  await site.advance('2m');
  expect(site.plant.writes.map(([, value]) => value)).toEqual([15, 18, 26, 20]);
  expect((await site.audit(HEAT)).map(({ verdict }) => verdict)).toEqual(['accepted', 'rejected', 'accepted']);
  expect(site.operations.health()).toEqual({ status: 'ok' });
});

test('a pair falls back with no fresh reading of either', async (context) => {
  const site = await start(context);
  await site.ask({ [HEAT]: 28, [COOL]: 31 }, { for: '1m' });
  site.plant.silent.add(HEAT).add(COOL);
  await site.advance('1m');
  expect(site.plant.writes.map(([, value]) => value)).toEqual([31, 28, 20, 26]);
});

test("a fallback goes by its partner's last reading, and a flapping partner gives one record", async (context) => {
  const site = await start(context);
  await site.set(COOL, 26, { for: '1s' });
  await site.set(HEAT, 15, { for: '1m' });
  await site.advance('5s');
  site.plant.values[COOL] = 19;
  await site.advance();
  site.plant.silent.add(COOL);
  await site.advance('1m');
  site.plant.silent.clear();
  for (const cooling of [20, 19, 21]) {
    site.plant.values[COOL] = cooling;
    await site.advance();
  }
  expect(site.plant.writesTo(HEAT)).toEqual([15]);
  expect((await site.audit(HEAT)).map(({ verdict }) => verdict)).toEqual(['accepted', 'rejected']);
});
