import { expect, test } from 'vitest';
import { step } from '../../../src/safety/leases.ts';
import { isWatched } from '../../../src/safety/point-state.ts';
import { after, ended, observed, play, read, request, sending, settled } from './events.ts';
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

test('a reading from while the write waited for its bus confirms nothing', () => {
  const waited = { ...lost().state, unconfirmedAt: NOW + 500 };
  expect(step(limitOf(), waited, observed(23, 400))).toEqual({ state: waited });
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
      confirmed: { value: 19, at: NOW + 1 },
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

test('a glitch does not end the hold of an earlier change at the device', () => {
  expect(after({}, { ...HELD, manualUntil: NOW + HOUR }, observed(19), observed(23, 2)).manualUntil).toBe(NOW + HOUR);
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

test('a point is watched only while a step could change its state', () => {
  expect(isWatched(stateWith())).toBe(false);
  for (const state of [HELD, lost().state, moved().state]) expect(isWatched(stateWith(state))).toBe(true);
});

const FREE = { confirmed: { value: 21, at: NOW } };

test('a change at the device counts with no lease too, but a first reading is none', () => {
  expect(play({}, {}, read(21, 0))).toEqual({ state: stateWith(FREE) });
  expect(play({}, FREE, read(19))).toEqual({
    state: stateWith({ confirmed: { value: 19, at: NOW + 1 }, manualUntil: NOW + 1 + 2 * HOUR }),
    notice: { type: 'changed_at_device', from: 21, to: 19 },
  });
});

test.for([
  ['shows the same value', {}, FREE, read(21)],
  ['is no later than the last', {}, FREE, read(19, 0)],
  ['is left to the lease', {}, HELD, read(19)],
  ['an unconfirmed write may explain', {}, { ...FREE, unconfirmed: [19] }, read(19)],
  ['ends a glitch', {}, { ...FREE, displaced: { leases: [], value: 19, at: NOW } }, read(19)],
  ['is of an action', { kind: 'action' }, FREE, read(19)],
  ['is of a point with no manual hold', { manual_hold: '0s' }, FREE, read(19)],
])('a reading that %s starts no manual hold', ([, limit, state, reading]) => {
  expect(play(limit, state, reading)).toEqual({ state: stateWith(state) });
});

test('changes within a minute, or within a shorter hold, are one, and a later one starts the hold again', () => {
  expect(moved(read(18, MINUTE))).toEqual({ state: { ...moved().state, confirmed: { value: 18, at: NOW + MINUTE } } });
  expect(moved(read(18, 1 + MINUTE))).toMatchObject({
    state: { manualUntil: NOW + 1 + MINUTE + 2 * HOUR },
    notice: { from: 19, to: 18 },
  });
  expect(after({ manual_hold: '5s' }, FREE, read(19, 1), read(18, 5001)).manualUntil).toBe(NOW + 10_001);
});

test('a reload may have readdressed a point with no lease, so its next reading is a first one', () => {
  const limited = { type: 'limited', now: NOW };
  expect(play({}, FREE, limited, read(19)).notice).toBeUndefined();
  expect(play({}, HELD, limited, observed(19)).notice.type).toBe('changed_at_device');
});
