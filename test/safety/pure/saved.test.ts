import { expect, test } from 'vitest';
import { revive, save } from '../../../src/safety/saved.ts';
import { payment, request } from './events.ts';
import { DAY, flight, HOUR, lease, limitOf, MINUTE, NOW, owing, stateWith, WALL } from './situation.ts';

const EMPTY = { owed: false, unconfirmed: [], spent: [] };
const TIMED = { min_on: '5m' };
const saved = (state, limit) => save(limitOf(limit), stateWith(state), { mono: NOW, wall: WALL });
const revived = (stored, limit) => revive(limitOf(limit), { ...EMPTY, ...stored }, { mono: 1000, wall: WALL });
const storedAt = (wall) => ({ run: { on: true, since: wall }, spent: [{ writer: 'scada', at: wall }] });
const heldAt = (mono) => ({ run: { isOn: true, since: mono }, spent: [{ writer: 'scada', at: mono }] });

test('times are saved as wall times', () => {
  expect(saved({})).toEqual(EMPTY);
  expect(saved({ ...heldAt(NOW - MINUTE), manualUntil: NOW + HOUR, restore: 18, unconfirmed: [22] })).toEqual({
    ...storedAt(WALL - MINUTE),
    owed: false,
    manual_until: WALL + HOUR,
    restore: 18,
    unconfirmed: [22],
  });
});

test('a lease is saved as the fallback that it will owe, if there is one', () => {
  const leases = [lease('scada', 23)];
  expect(saved({ leases })).toEqual({ ...EMPTY, owed: true });
  expect(saved({ leases }, { fallback: 'hold' })).toEqual(EMPTY);
});

test('a write under way is saved as unconfirmed, and a renewal is not', () => {
  for (const write of [request('scada', 23), payment(23)]) {
    expect(saved({ flight: write, unconfirmed: [19] })).toEqual({ ...EMPTY, owed: true, unconfirmed: [19, 23] });
  }
  expect(saved({ flight: flight(23) }, TIMED)).toEqual({ ...EMPTY, owed: true });
});

test('a write under way that switches is saved as the start of a run', () => {
  const runs = (before) => {
    const { run, presumed_run } = saved({ flight: payment(21), run: before }, TIMED);
    return [run, presumed_run];
  };
  const presumed = { on: true, since: WALL + 60_000 };
  expect(runs(undefined)).toEqual([undefined, presumed]);
  expect(runs({ isOn: false, since: NOW - HOUR })).toEqual([{ on: false, since: WALL - HOUR }, presumed]);
  expect(runs({ isOn: true, since: NOW - HOUR })).toEqual([{ on: true, since: WALL - HOUR }, undefined]);
});

test('a request under way is saved as spent a minute on, since it may yet wait for its bus', () => {
  const spent = [{ writer: 'scada', at: NOW }];
  expect(saved({ flight: request('scada', 23), spent }).spent).toEqual([{ writer: 'scada', at: WALL + MINUTE }]);
});

test('a presumed run is still presumed after a restart', () => {
  expect(revived({ presumed_run: { on: true, since: WALL + 60_000 } }).presumedRun).toEqual({
    isOn: true,
    since: 1000,
  });
});

test('budgets, run times, doubts and the manual hold survive a restart', () => {
  const kept = { restore: 18, unconfirmed: [22] };
  expect(revived({ ...storedAt(WALL - MINUTE), manual_until: WALL + HOUR, ...kept })).toEqual({
    ...heldAt(1000 - MINUTE),
    ...kept,
    leases: [],
    manualUntil: 1000 + HOUR,
    unconfirmedAt: 1000,
  });
  expect(revived({ run: { on: false } })).toEqual(stateWith({ run: { isOn: false }, unconfirmedAt: 1000 }));
});

test('a clock that was set back makes no wait longer than its limit', () => {
  expect(revived({ ...storedAt(WALL + DAY), manual_until: WALL + DAY })).toMatchObject({
    ...heldAt(1000),
    manualUntil: 1000 + 2 * HOUR,
  });
});

test('what was owed is due at once after a restart, if the limit still has a fallback', () => {
  expect(revived({ owed: true })).toEqual(
    stateWith({ unconfirmedAt: 1000, owed: owing('owed since before the restart') }),
  );
  expect(revived({ owed: true }, { fallback: 'hold' }).owed).toBeUndefined();
});
