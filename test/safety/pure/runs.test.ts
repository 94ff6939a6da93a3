import { expect, test } from 'vitest';
import { recheck } from '../../../src/safety/envelope.ts';
import { after, payment, read, request, settled } from './events.ts';
import { ask, flight, HOUR, heating, lease, MINUTE, NOW, refused } from './situation.ts';

const TIMED = { min_on: '5m', min_off: '3m' };
const on = (later = 0) => ({ isOn: true, since: NOW + later });
const off = (later = 0) => ({ isOn: false, since: NOW + later });

/** The run that is known, and the one that is presumed. */
function runs(limit, state, ...events) {
  const { run, presumedRun } = after(limit, state, ...events);
  return [run, presumedRun];
}

test('a run is timed from a switching that was seen, and not from the first reading', () => {
  expect(runs(TIMED, {}, read(0))).toEqual([{ isOn: false }, undefined]);
  expect(runs(TIMED, {}, read(0), read(7, 2), read(9, 3))).toEqual([on(2), undefined]);
  expect(runs({}, {}, read(7))).toEqual([undefined, undefined]);
});

test('a reading no later than the last switching does not undo it', () => {
  expect(runs(TIMED, { run: on() }, read(0, 0))).toEqual([on(), undefined]);
  expect(runs(TIMED, { run: on() }, read(0, 1))).toEqual([off(1), undefined]);
});

test('a write that left starts a run, confirmed or not, and a renewal starts none', () => {
  expect(runs(TIMED, { flight: request('scada', 23) }, settled('confirmed'))).toEqual([on(), undefined]);
  expect(runs(TIMED, { flight: payment(21), run: off(-HOUR) }, settled('unknown'))).toEqual([off(-HOUR), on()]);
  const renewal = flight(23, { lease: lease('scada', 23) });
  expect(runs(TIMED, { flight: renewal }, settled('confirmed'))).toEqual([undefined, undefined]);
  expect(runs({}, { flight: payment(21) }, settled('confirmed'))).toEqual([undefined, undefined]);
});

test.for([
  ['nothing', {}, -HOUR],
  ['a presumed run', { presumedRun: off(-HOUR) }, 0],
  ['unconfirmed writes of off', { unconfirmed: [0] }, 0],
  ['unconfirmed writes of on and off', { unconfirmed: [3, 0] }, 0],
  ['unconfirmed writes of on', { unconfirmed: [3] }, -HOUR],
])('a write of "on" to a running point, after %s, counts from the right time', ([, state, since]) => {
  const before = { flight: payment(21), run: on(-HOUR), ...state };
  expect(runs(TIMED, before, settled('confirmed'))).toEqual([on(since), undefined]);
});

test('a presumed run counts from the first later reading that shows it', () => {
  const state = { run: on(-HOUR), presumedRun: on() };
  expect(runs(TIMED, state, read(7, 0))).toEqual([on(-HOUR), on()]);
  expect(runs(TIMED, state, read(7, 5))).toEqual([on(5), undefined]);
});

test('a slow device’s old state ends a presumed run only once its least time has passed', () => {
  for (const [next, old, least] of [
    [on, off, 5 * MINUTE],
    [off, on, 3 * MINUTE],
  ]) {
    const state = { run: old(-HOUR), presumedRun: next() };
    expect(runs(TIMED, state, read(old().isOn, least - 1))).toEqual([old(-HOUR), next()]);
    expect(runs(TIMED, state, read(old().isOn, least))).toEqual([old(least), undefined]);
  }
  expect(runs({ min_on: '5m' }, { presumedRun: off() }, read(7))).toEqual([on(1), undefined]);
});

test('a switching that is seen during a write outlasts that write’s mismatch', () => {
  const state = { flight: flight(0, { paying: true, isBlind: true }), run: off(-HOUR) };
  expect(runs(TIMED, state, read(7, -1), settled('mismatch'))).toEqual([on(-1), off()]);
});

const LIMIT = { ...TIMED, min: 0 };

test('a known run and a presumed one both hold', () => {
  const site = (run, presumedRun) => heating(LIMIT, { state: { run, presumedRun } });
  const [stayOn, stayOff] = ['on for 1m, and must stay so for 5m', 'off for 2m, and must stay so for 3m'];
  const doubtful = site(on(-MINUTE), off(-2 * MINUTE));
  expect(ask(doubtful, { heat: 0 })).toEqual(refused('min_on', `it has been ${stayOn}`));
  expect(ask(doubtful, { heat: 7 })).toEqual(refused('min_off', `it has been ${stayOff}`));
  expect(ask(site(on(-HOUR), on(-MINUTE)), { heat: 0 })).toEqual(refused('min_on', `it has been ${stayOn}`));
});

test('a switching that is seen while a request waits for its bus withdraws it', () => {
  const site = heating(LIMIT, { state: { flight: request('scada', 7), run: off(-MINUTE) } });
  expect(recheck(site, { point: 'heat', value: 7 }, 'scada')).toBe('it has been off for 1m, and must stay so for 3m');
});

test('a reload that drops the run times forgets the runs', () => {
  const [state, limited] = [
    { run: on(), presumedRun: off() },
    { type: 'limited', now: NOW },
  ];
  expect(runs(TIMED, state, limited)).toEqual([on(), off()]);
  expect(runs({}, state, limited)).toEqual([undefined, undefined]);
});
