import { EventEmitter } from 'node:events';
import { expect, test } from 'vitest';
import { parseSite } from '../../src/config/site.ts';
import { Cycle } from '../../src/control/cycle.ts';
import { Poller } from '../../src/control/poller.ts';
import { LatestReadings } from '../../src/control/snapshot.ts';
import { Work } from '../../src/control/work.ts';
import { virtualClock } from '../../src/core/clock.ts';
import { fakePlant } from '../support/plant.ts';
import { keptLog, rules, startSite, VALUES } from '../support/site.ts';

const POINT = 'lobby.setpoint';
const LIMITS = { [POINT]: { min: 16, max: 26, fallback: 21 } };

/** A cycle with no store, on a clock whose wall time a test can step. */
async function bareCycle(limits = LIMITS) {
  const plant = fakePlant(VALUES);
  const now = { wall: 1e12, mono: 0 };
  const clock = { now: () => ({ ...now }) };
  const disk = { isFull: false };
  const { log } = keptLog();
  const document = { site: { id: 'test' }, mode: 'live', devices: plant.devices, limits };
  const cycle = new Cycle({
    clock,
    hostClock: clock,
    log,
    events: new EventEmitter(),
    alarms: { saved: [], save() {} },
    newId: () => crypto.randomUUID(),
    commit: () => (disk.isFull ? Promise.reject(new Error('disk full')) : Promise.resolve()),
  });
  cycle.adopt({
    policy: parseSite(document, { dir: '/', drivers: { fake: plant.driver } }).policy,
    alarms: new Map(),
    saved: { live: new Map(), shadow: new Map() },
    closed: [],
    openDevices: (listener) =>
      new Map([['lobby', plant.driver.connections().open({}, { id: 'lobby', clock, listener: listener('lobby') })]]),
  });
  async function step(change = {}) {
    Object.assign(now, change);
    cycle.poll();
    await cycle.polling.finished();
    cycle.step();
    await cycle.writing.finished();
  }
  const submit = (value, more) =>
    cycle.arbiter.submit({
      id: 'a',
      writer: 'operator',
      reason: '',
      holdMs: 600_000,
      writes: [{ point: POINT, value }],
      ...more,
    });
  await step();
  return { plant, disk, step, submit, approvals: cycle.arbiter.approvals };
}

test('a disk that cannot be written stops requests, and not fallbacks', async () => {
  const { plant, disk, step, submit } = await bareCycle();
  await submit(24);
  disk.isFull = true;
  expect(rules(await submit(25))).toEqual(['store']);
  await step({ mono: 600_000 });
  expect(plant.writesTo(POINT)).toEqual([24, 21]);
});

test('a request that cannot be recorded does not wait for approval either', async () => {
  const { disk, submit, approvals } = await bareCycle({ [POINT]: { ...LIMITS[POINT], needs_approval: ['operator'] } });
  disk.isFull = true;
  expect(rules(await submit(25))).toEqual(['store']);
  expect(approvals.waiting).toEqual([]);
});

test.for([3, -3])('a step of %i hours in the wall clock changes no lease', async (hours) => {
  const { plant, step, submit } = await bareCycle();
  await submit(24);
  await step({ mono: 599_999, wall: 1e12 + hours * 3_600_000 });
  expect(plant.writesTo(POINT)).toEqual([24]);
  await step({ mono: 600_000 });
  expect(plant.writesTo(POINT)).toEqual([24, 21]);
});

test('a proposal that rests on old readings is refused', async () => {
  const { step, submit } = await bareCycle();
  await step({ mono: 5001 });
  expect(rules(await submit(24, { staleAt: 5000 }))).toEqual(['proposal_age']);
});

test('a driver that throws gives an unknown outcome, and a fallback', async () => {
  const { plant, step, submit } = await bareCycle();
  plant.onWrite = (_, value) => (value === 24 ? Promise.reject(new Error('bug')) : undefined);
  expect((await submit(24)).outcome).toBe('unknown');
  await step({ mono: 2000 });
  expect(plant.writesTo(POINT)).toEqual([24, 21]);
});

test('a point is bad until heard, then good, then stale, and never zero', () => {
  const latest = new LatestReadings();
  latest.adopt([{ id: 'a.constructor', device: 'a', name: 'constructor', maxAgeMs: 10 }], () => false);
  const at = (mono) => ({ wall: mono, mono });
  const sample = (mono) => latest.view(at(mono)).sample('a.constructor');
  expect(sample(0)).toMatchObject({ quality: 'bad', reason: 'no_data' });
  latest.update('a', { at: at(5), values: { constructor: 7 } });
  latest.update('a', { at: at(4), values: { constructor: 6 } });
  expect(sample(15)).toEqual({ at: at(5), quality: 'good', value: 7 });
  expect(sample(16)).toEqual({ at: at(5), quality: 'stale', lastValue: 7 });
  latest.update('a', { at: at(20), values: {}, bad: { constructor: 'invalid' } });
  expect(sample(20)).toEqual({ at: at(20), quality: 'bad', reason: 'invalid' });
});

test('a poll never overlaps itself, and one that hangs is noticed', () => {
  const clock = virtualClock(0);
  let started = 0;
  const poller = new Poller(new Work(), clock);
  poller.adopt([{ everyMs: 1000, run: () => new Promise(() => started++) }]);
  for (const mono of [0, 500, 1000, 2000]) poller.step(mono);
  expect([started, poller.missed, poller.isStuck()]).toEqual([1, 2, false]);
  clock.advance(301_000);
  expect(poller.isStuck()).toBe(true);
});

test('a dead device is logged once, degrades health, and does not stop the watchdog', async (context) => {
  const site = await startSite(context, LIMITS);
  site.plant.silent.add('lobby');
  for (let poll = 0; poll < 5; poll++) await site.advance('1m');
  expect(site.operations.health()).toEqual({ status: 'degraded', problems: ['lobby: no reply'] });
  expect([site.daemon.hasMoved(), site.daemon.hasMoved()]).toEqual([true, false]);
  site.plant.silent.clear();
  await site.advance('29s');
  expect(site.logged).toEqual(['info lobby: up', 'warn lobby: no reply', 'info lobby: back after 4m29s']);
});
