import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { mqttDevice } from '../../../drivers/mqtt/device.ts';
import { mqttDriver } from '../../../drivers/mqtt/driver.ts';
import { MAX_MESSAGES_PER_SECOND } from '../../../drivers/mqtt/throttle.ts';
import { LatestReadings } from '../../../src/control/snapshot.ts';
import { isoTime, virtualClock } from '../../../src/core/clock.ts';
import { HOUR, MINUTE, SECOND } from '../../../src/core/duration.ts';
import { bytesOf } from '../../support/mosquitto.ts';

const START = Date.parse('2027-01-15T10:00:00.500Z');
const RETAINED = true;

/** A valve with no broker, on virtual time, whose readings go to the daemon's own table of samples. */
function valve(context) {
  vi.useFakeTimers();
  context.onTestFinished(() => vi.useRealTimers());
  const settings = mqttDriver.schema.parse({
    broker: 'main',
    availability: ['v/availability', 'bridge/state'],
    timestamp: 'last_seen',
    max_age: '1h',
    points: {
      t: { topic: 'v', path: 't' },
      set: { topic: 'v', path: 'set', writable: true, command_topic: 'v/set', confirm_within: '10m' },
    },
  });
  const clock = virtualClock(START);
  const latest = new LatestReadings();
  const points = Object.entries(mqttDriver.points(settings));
  latest.adopt(
    points.map(([name, spec]) => ({ ...spec, id: `v.${name}`, device: 'v', name })),
    () => false,
  );
  const seen = { readings: [], published: [], logged: [], cause: undefined };
  const listener = {
    reading(reading) {
      seen.readings.push(reading);
      latest.update('v', reading);
    },
    up: () => Object.assign(seen, { cause: undefined }),
    down: (cause) => Object.assign(seen, { cause }),
  };
  const log = { warn: (line) => seen.logged.push(line) };
  const device = mqttDevice(settings, (_, payload) => seen.published.push(payload), { id: 'v', clock, log, listener });
  device.up();
  const hear = (topic, payload, retained = false) => device.receive(topic, bytesOf(payload), retained);
  return Object.assign(seen, {
    device,
    hear,
    report: (payload, retained) => hear('v', payload, retained),
    ago: (ms) => isoTime(clock.now().wall - ms),
    sample: (name) => latest.view(clock.now()).sample(`v.${name}`),
    write: (value) => device.write({ name: 'set', value, objection: () => undefined }),
    advance(ms) {
      clock.advance(ms);
      vi.advanceTimersByTime(ms);
    },
  });
}

describe('a source timestamp', () => {
  test('shows a cached value that arrives now to be stale', (context) => {
    const v = valve(context);
    v.report({ t: 19.5, last_seen: v.ago(3 * HOUR) });
    expect(v.readings).toEqual([{ at: { wall: START - 3 * HOUR, mono: -3 * HOUR }, values: {}, stale: { t: 19.5 } }]);
    expect(v.sample('t')).toMatchObject({ quality: 'stale', lastValue: 19.5 });
  });

  test('makes a recent retained value good for the rest of its max_age', (context) => {
    const v = valve(context);
    v.report({ t: 19.5, last_seen: v.ago(50 * MINUTE) }, RETAINED);
    expect(v.sample('t')).toMatchObject({ quality: 'good', value: 19.5 });
    v.advance(11 * MINUTE);
    expect(v.sample('t').quality).toBe('stale');
  });

  test.for([
    '2027-01-15T09:50:00Z',
    '2027-01-15T10:50:00.000+01:00',
    '2027-01-15 04:20:00-0530',
    1_800_006_600,
    1_800_006_600_000,
    '1800006600',
  ])('is read from %j', (last_seen, context) => {
    const v = valve(context);
    v.report({ t: 1, last_seen });
    expect(isoTime(v.sample('t').at.wall)).toBe('2027-01-15T09:50:00.000Z');
  });

  test.for(['2027-01-15T10:00:00', '2027-01-15', '2027-02-30T10:00:00Z', 86_400, 1.8e15, null, 'just now'])(
    'of %j is not guessed at, and the log says so once',
    (last_seen, context) => {
      const v = valve(context);
      v.report({ t: 1, last_seen });
      v.report({ t: 2, last_seen });
      expect(v.sample('t')).toMatchObject({ quality: 'stale', lastValue: 2 });
      expect(v.logged).toEqual([expect.stringContaining('last_seen on v is not ISO 8601 with a zone')]);
    },
  );

  test('in the future extends nothing, however often it is repeated', (context) => {
    const v = valve(context);
    const cached = { t: 1, last_seen: v.ago(-5 * HOUR) };
    v.report(cached);
    expect(v.sample('t')).toMatchObject({ quality: 'good', at: { wall: START, mono: 0 } });
    v.advance(61 * MINUTE);
    v.report(cached);
    expect(v.sample('t').quality).toBe('stale');
  });

  test('in the future, or missing, leaves a retained value stale', (context) => {
    const v = valve(context);
    v.report({ t: 1, last_seen: v.ago(-MINUTE) }, RETAINED);
    v.report({ set: 21 }, RETAINED);
    expect([v.sample('t').quality, v.sample('set').quality]).toEqual(['stale', 'stale']);
  });

  test('lets a retained value be good again after an outage of the broker', (context) => {
    const v = valve(context);
    const retained = { t: 1, last_seen: v.ago(MINUTE) };
    v.report(retained);
    v.device.down('no broker');
    v.advance(MINUTE);
    v.report(retained, RETAINED);
    expect(v.sample('t')).toMatchObject({ quality: 'good', at: { wall: START - MINUTE } });
  });
});

describe('availability', () => {
  test.for([
    ['Offline', 'Online'],
    ['{"state":"offline"}', '{"state":"online"}'],
    ['false', 'true'],
    ['offline', ''],
  ])('of %j takes the device down, even when retained, until %j', async ([offline, online], context) => {
    const v = valve(context);
    v.hear('v/availability', offline, RETAINED);
    v.device.up();
    v.report({ t: 1 });
    expect(v.cause).toBe('v/availability says that it is offline');
    expect(v.sample('t')).toMatchObject({ quality: 'bad', reason: 'offline' });
    expect(await v.write(21)).toEqual({ outcome: 'not_sent', detail: v.cause });
    expect(v.published).toEqual([]);

    v.hear('v/availability', online);
    expect([v.cause, v.sample('t').quality]).toEqual([undefined, 'bad']);
    v.report({ t: 2 });
    expect(v.sample('t').value).toBe(2);
  });

  test('needs the bridge as well as the device, and ignores what says neither', (context) => {
    const v = valve(context);
    v.hear('bridge/state', 'offline');
    v.hear('v/availability', 'online');
    v.hear('bridge/state', '{"state":["online"]}');
    expect(v.cause).toBe('bridge/state says that it is offline');
    expect(v.logged).toEqual(['v: bridge/state says neither online nor offline, and is ignored']);
  });

  test('is forgotten with the connection, during which an "online" may have passed', (context) => {
    const v = valve(context);
    v.hear('v/availability', 'offline');
    v.device.down('no broker');
    v.device.up();
    expect(v.cause).toBeUndefined();
  });

  test('ends the wait for a write as unknown', async (context) => {
    const v = valve(context);
    const written = v.write(21);
    v.hear('v/availability', 'offline');
    expect(await written).toEqual({ outcome: 'unknown', detail: expect.stringContaining('offline') });
  });
});

describe('a write', () => {
  test('is confirmed by a valve that wakes minutes later, and not by the echo before that', async (context) => {
    const v = valve(context);
    const last_seen = v.ago(MINUTE);
    v.report({ set: 19, last_seen });
    const written = v.write(21);
    v.report({ set: 21, t: 20, last_seen });
    expect([v.sample('set').value, v.sample('t').value]).toEqual([19, 20]);
    v.advance(8 * MINUTE);
    v.report({ set: 21, last_seen: v.ago(0) });
    expect(await written).toEqual({ outcome: 'confirmed' });
    expect(v.sample('set').value).toBe(21);
    expect(v.device.stats()).toEqual({ errors: 0, latencyMs: 8 * MINUTE });
  });

  test.for([
    ['is right', MINUTE],
    ['is ahead', -HOUR],
  ])('that is only echoed, by a bridge whose clock %s, is unknown and never good', async ([, age], context) => {
    const v = valve(context);
    const last_seen = v.ago(age);
    v.report({ set: 19, last_seen });
    const written = v.write(21);
    v.report({ set: 21, last_seen });
    v.advance(10 * MINUTE);
    expect(await written).toEqual({ outcome: 'unknown', detail: expect.stringContaining('only an echo') });
    v.report({ set: 21, last_seen });
    v.report({ set: 21, last_seen }, RETAINED);
    expect(v.sample('set').value).toBe(19);
    expect(v.device.stats()).toEqual({ errors: 1 });
  });

  test('is not confirmed by an echo that is the first message heard, nor by a retained report', async (context) => {
    const v = valve(context);
    const written = v.write(21);
    v.report({ set: 21, last_seen: v.ago(5 * SECOND) });
    expect(v.sample('set').quality).toBe('bad');
    v.advance(MINUTE);
    v.report({ set: 21, last_seen: v.ago(0) }, RETAINED);
    v.advance(10 * MINUTE);
    expect((await written).outcome).toBe('unknown');
  });

  test('is confirmed by a timestamp in whole seconds from the second of the write', async (context) => {
    const v = valve(context);
    v.report({ set: 19, last_seen: '2027-01-15T09:59:00Z' });
    const written = v.write(21);
    v.advance(200);
    v.report({ set: 21, last_seen: '2027-01-15T10:00:00Z' });
    expect(await written).toEqual({ outcome: 'confirmed' });
  });
});

test('a flood is thinned and counted, and its last value stands', (context) => {
  const v = valve(context);
  for (let t = 1; t <= 10_000; t++) v.report({ t });
  v.advance(SECOND);
  expect(v.readings).toHaveLength(MAX_MESSAGES_PER_SECOND + 1);
  expect(v.sample('t').value).toBe(10_000);
  expect(v.device.stats().errors).toBe(10_000 - v.readings.length);
  expect(v.logged).toEqual([expect.stringContaining('messages a second on v')]);
});

test('a payload of any bytes never throws, and gives only finite numbers that are not from the future', (context) => {
  const v = valve(context);
  const time = fc.oneof(
    fc.jsonValue(),
    fc.double(),
    fc.date({ noInvalidDate: true }),
    fc.integer({ min: 1e9, max: 2e9 }),
  );
  const payload = fc.oneof(
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    fc.json(),
    fc.record({ t: fc.oneof(fc.double(), fc.jsonValue()), last_seen: time, state: fc.jsonValue() }),
    fc.constantFrom('['.repeat(30_000) + ']'.repeat(30_000), '{"state":{"toString":1}}', 'online'),
  );
  const property = fc.property(fc.constantFrom('v', 'v', 'bridge/state'), payload, fc.boolean(), (...message) => {
    v.hear(...message);
    v.advance(100);
    for (const { at, values } of v.readings.splice(0)) {
      expect(Object.values(values).every(Number.isFinite)).toBe(true);
      expect(Date.parse(isoTime(at.wall))).toBeLessThanOrEqual(Date.parse(v.ago(0)));
    }
  });
  fc.assert(property, { seed: 1883, numRuns: 3000 });
});
