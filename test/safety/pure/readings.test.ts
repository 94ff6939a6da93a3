import { expect, test } from 'vitest';
import { isWatched } from '../../../src/safety/point-state.ts';
import { after, ended, observed, payment, play, request, sending, settled } from './events.ts';
import { flight, HOUR, lease, limitOf, MINUTE, NOW, owing, stateWith } from './situation.ts';

const SCADA = lease('scada', 23);
const HELD = { leases: [SCADA], confirmed: { value: 23, at: NOW } };
const lost = (...events) => play({}, { flight: request('scada', 23) }, settled('unknown'), ...events);
const moved = (...events) => play({}, HELD, observed(19), ...events);

test('a later reading of the value confirms a write late', () => {
  const { state, notice } = lost(observed(23, HOUR));
  expect(notice).toEqual({ type: 'confirmed_late', id: 'w1' });
  expect(state).toEqual(stateWith({ leases: [SCADA], confirmed: { value: 23, at: NOW + HOUR }, unconfirmedAt: NOW }));
});

test('a reading of another value, or one no later than the write, confirms nothing', () => {
  for (const reading of [observed(20), observed(23, 0)]) expect(lost(reading)).toEqual(lost());
});

test('after an hour an unconfirmed write is forgotten, and the fallback stays owed', () => {
  expect(lost(observed(23, HOUR + 1))).toEqual({ state: { ...lost().state, late: undefined, unconfirmed: [] } });
});

test('a late confirmation brings back no lease that has ended since', () => {
  expect(lost(ended('scada'), observed(23)).state).toMatchObject({
    leases: [],
    owed: { why: 'a write ended as unknown' },
  });
});

test('a change at the device ends the leases with no fallback, and keeps agents off', () => {
  expect(moved()).toEqual({
    state: stateWith({
      confirmed: HELD.confirmed,
      displaced: { leases: [SCADA], value: 23, at: NOW + 1 },
      manualUntil: NOW + 1 + 2 * HOUR,
    }),
    notice: { type: 'changed_at_device', from: 23, to: 19, holder: 'scada' },
  });
});

test('a doubt that was settled long ago hides no change at the device', () => {
  expect(play({}, { ...HELD, unconfirmedAt: NOW - 2 * HOUR }, observed(19)).notice.type).toBe('changed_at_device');
});

test.for([
  ['shows the leased value', HELD, observed(23)],
  ['is no later than the confirmation', HELD, observed(19, 0)],
  ['comes while a write is under way', { ...HELD, flight: flight(19) }, observed(19)],
  ['comes while the point is owed', { ...HELD, owed: owing() }, observed(19)],
  ['is of a point that nobody holds', { ...HELD, leases: [] }, observed(19)],
  ['follows no confirmation', { leases: [SCADA] }, observed(19)],
])('a reading that %s is no change at the device', ([, state, reading]) => {
  expect(play({}, state, reading)).toEqual({ state: stateWith(state) });
});

test('the leased value showing again within an hour was a glitch, and the leases are back', () => {
  expect(moved(observed(18, 2))).toEqual({ state: moved().state });
  expect(moved(observed(23, 1 + HOUR))).toEqual({
    state: stateWith({ leases: [SCADA], confirmed: { value: 23, at: NOW + 1 + HOUR } }),
    notice: { type: 'changed_back', to: 23 },
  });
  expect(moved(observed(23, 2 + HOUR))).toEqual({ state: { ...moved().state, displaced: undefined } });
});

test('a lease that ended during a glitch leaves its fallback owed', () => {
  expect(moved(ended('scada'), observed(23, 2)).state).toEqual(
    stateWith({
      confirmed: { value: 23, at: NOW + 2 },
      owed: owing('the lease ended while the device showed another value'),
    }),
  );
});

test('a new write puts displaced leases beyond return', () => {
  expect(moved(sending(request('operator', 20))).state.displaced).toBeUndefined();
});

const TIMED = { min_on: '5m' };

test('a run is timed from a switching that was seen, and not from the first reading', () => {
  const run = (...readings) => after(TIMED, {}, ...readings).run;
  expect(run(observed(0))).toEqual({ isOn: false });
  expect(run(observed(0), observed(7, 2), observed(9, 3))).toEqual({ isOn: true, since: NOW + 2 });
  expect(after({}, {}, observed(7)).run).toBeUndefined();
});

test('a reading no later than the last switching does not undo it', () => {
  const run = { isOn: true, since: NOW };
  expect(after(TIMED, { run }, observed(0, 0)).run).toEqual(run);
  expect(after(TIMED, { run }, observed(0, 1)).run).toEqual({ isOn: false, since: NOW + 1 });
});

test('a write that left starts a run, confirmed or not, and a renewal starts none', () => {
  const run = (write, outcome, before) => after(TIMED, { flight: write, run: before }, settled(outcome)).run;
  const started = { isOn: true, since: NOW };
  expect(run(request('scada', 23), 'confirmed')).toEqual(started);
  expect(run(payment(21), 'unknown', { isOn: false, since: NOW })).toEqual({ ...started, isPresumed: true });
  expect(run(flight(23, { lease: SCADA }), 'confirmed')).toBeUndefined();
});

const PRESUMED = { isOn: true, since: NOW, isPresumed: true };

test('a write that switches nothing restarts a run only where that was presumed', () => {
  const run = (before) =>
    after(TIMED, { flight: payment(21), run: { ...before, since: NOW - HOUR } }, settled('confirmed')).run;
  expect(run({ isOn: true })).toEqual({ isOn: true, since: NOW - HOUR });
  expect(run(PRESUMED)).toEqual({ isOn: true, since: NOW });
  expect(after({}, { flight: payment(21) }, settled('confirmed')).run).toBeUndefined();
});

test('a presumed run counts from the reading that first shows it', () => {
  expect(after(TIMED, { run: PRESUMED }, observed(7, 5)).run).toEqual({ isOn: true, since: NOW + 5 });
});

test('a slow device’s old state ends a presumed run only once its least time has passed', () => {
  const run = (isOn, later, limit = { min_on: '5m', min_off: '3m' }) =>
    after(limit, { run: { ...PRESUMED, isOn } }, observed(!isOn, later)).run;
  for (const [isOn, least] of [
    [true, 5 * MINUTE],
    [false, 3 * MINUTE],
  ]) {
    expect(run(isOn, least - 1)).toEqual({ ...PRESUMED, isOn });
    expect(run(isOn, least)).toEqual({ isOn: !isOn, since: NOW + least });
  }
  expect(run(false, 1, TIMED)).toEqual({ isOn: true, since: NOW + 1 });
});

test('a point is watched only while a reading could change its state', () => {
  expect(isWatched(limitOf(), stateWith())).toBe(false);
  expect(isWatched(limitOf(TIMED), stateWith())).toBe(true);
  for (const state of [HELD, lost().state, moved().state]) expect(isWatched(limitOf(), stateWith(state))).toBe(true);
});
