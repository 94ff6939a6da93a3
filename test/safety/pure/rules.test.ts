import { expect, test } from 'vitest';
import {
  AGENT,
  accepted,
  ask,
  DAY,
  FROST,
  flight,
  HOUR,
  heating,
  lease,
  MINUTE,
  NOW,
  owing,
  refused,
  SECOND,
  sent,
  situation,
  unsent,
  zone,
} from './situation.ts';

const OK = accepted(sent('heat', 22));
const set = (limit, options, more) => ask(heating(limit, options), { heat: 22 }, more);
const spent = (...writes) => ({ state: { spent: writes.map(([writer, ago]) => ({ writer, at: NOW - ago })) } });

test('a step may be as large as its limit, up or down, and no larger', () => {
  const site = heating({ max_step: 2 });
  for (const heat of [18, 22]) expect(ask(site, { heat })).toEqual(accepted(sent('heat', heat)));
  expect(ask(site, { heat: 22.01 })).toEqual(
    refused('max_step', 'a step of 2.01 (20 → 22.01 °C) is over the limit of 2'),
  );
  expect(ask(site, { heat: 17.5 })).toEqual(refused('max_step', 'a step of 2.5 (20 → 17.5 °C) is over the limit of 2'));
});

test('floating-point noise neither breaks a step limit nor is clamped', () => {
  for (const clamp of [false, true]) {
    expect(ask(heating({ max_step: 0.1, clamp }), { heat: 20.1 })).toEqual(accepted(sent('heat', 20.1)));
    const site = situation({ car: { max_step: 1, clamp } }, { values: { car: 0 } });
    expect(ask(site, { car: 1 + 1e-9 })).toEqual(accepted(sent('car', 1 + 1e-9)));
  }
});

test('floating-point noise in a register shortens no step of a ramp', () => {
  const points = { car: { nearest: (value) => value + 1e-9 } };
  const site = situation({ car: { max_step: 1 } }, { values: { car: 0 }, points });
  expect(ask(site, { car: 5 }, { isRamp: true }).writes).toEqual([sent('car', 1 + 1e-9)]);
});

test('from outside the range, the nearest bound is allowed however far it is, and nothing past it', () => {
  const from = (start, heat) => ask(heating({ max_step: 1 }, { values: { heat: start } }), { heat });
  expect(from(5, 16)).toEqual(accepted(sent('heat', 16)));
  expect(from(35, 26)).toEqual(accepted(sent('heat', 26)));
  expect(from(5, 17)).toEqual(refused('max_step', 'a step of 12 (5 → 17 °C) is over the limit of 1'));
});

test('a step is also measured from a write that may yet take effect', () => {
  expect(set({ max_step: 2 }, { state: { unconfirmed: [18] } })).toEqual(
    refused('max_step', 'a step of 4 (the unconfirmed 18 → 22 °C) is over the limit of 2'),
  );
});

test('a relay stays on for min_on and off for min_off, whoever asks', () => {
  const flip = (isOn, ago, writer = 'operator', limit = { min_on: '5m', min_off: '3m' }) => {
    const states = { fan: { run: { isOn, since: ago === undefined ? undefined : NOW - ago } } };
    return ask(situation({ fan: limit }, { states, values: { fan: isOn } }), { fan: !isOn }, { writer });
  };
  for (const writer of ['operator', FROST]) {
    expect(flip(true, 299 * SECOND, writer)).toEqual(
      refused('min_on', 'it has been on for 4m59s, and must stay so for 5m', 'fan'),
    );
  }
  expect(flip(false, MINUTE)).toEqual(refused('min_off', 'it has been off for 1m, and must stay so for 3m', 'fan'));
  expect(flip(true, 5 * MINUTE)).toEqual(accepted(sent('fan', false)));
  expect(flip(false, 3 * MINUTE)).toEqual(accepted(sent('fan', true)));
  expect(flip(true, undefined)).toEqual(accepted(sent('fan', false)));
  expect(flip(false, 0, 'operator', { min_on: '5m' })).toEqual(accepted(sent('fan', true)));
});

test('a change that switches nothing, or sends nothing, waits for no run time', () => {
  expect(set({ min_on: '5m' }, { state: { run: { isOn: true, since: NOW } } })).toEqual(OK);
  const options = { values: { heat: 22 }, state: { run: { isOn: false, since: NOW } } };
  expect(set({ min_off: '5m' }, options)).toEqual(accepted(unsent('heat', 22)));
});

test('min_interval counts from the last write, and says when to try again', () => {
  const limit = { min_interval: '5m' };
  expect(set(limit)).toEqual(OK);
  expect(set(limit, spent(['operator', 5 * MINUTE]))).toEqual(OK);
  expect(set(limit, spent(['operator', DAY], ['operator', HOUR], ['operator', 299 * SECOND]))).toEqual(
    refused('min_interval', 'the last write was 4m59s ago, and the limit is 5m; try again in 1s'),
  );
});

test('the budget covers any 24 hours', () => {
  const after = (...ages) => set({ max_writes_per_day: 3 }, spent(...ages.map((ago) => ['operator', ago])));
  expect(after(HOUR, MINUTE)).toEqual(OK);
  expect(after(DAY, HOUR, MINUTE)).toEqual(OK);
  expect(after(DAY - SECOND, HOUR, MINUTE)).toEqual(
    refused('max_writes_per_day', 'its 3 writes in 24 hours are spent; try again in 1s'),
  );
  expect(set({}, spent(['operator', 0]))).toEqual(OK);
});

test('what a weaker or an unlisted writer spent never blocks a stronger one', () => {
  const rules = (spender) =>
    set({ min_interval: '5m', max_writes_per_day: 1 }, spent([spender, 0]), { writer: 'scada' }).findings.map(
      ({ rule }) => rule,
    );
  for (const spender of [FROST, 'operator', 'scada'])
    expect(rules(spender)).toEqual(['min_interval', 'max_writes_per_day']);
  for (const spender of [AGENT, 'agent:removed']) expect(rules(spender)).toEqual([]);
});

test('a renewal spends no interval or budget', () => {
  const site = heating({ min_interval: '5m', max_writes_per_day: 1 }, spent(['operator', 0]));
  expect(ask(site, { heat: 20 })).toEqual(accepted(unsent('heat', 20)));
});

test('an exempt writer and a protection are spared step, interval, budget and requires, but not the range', () => {
  const limit = { max_step: 1, min_interval: '5m', max_writes_per_day: 1, requires: ['outside'], exempt: ['scada'] };
  const site = heating(limit, { ...spent([FROST, 0]), stale: ['outside'] });
  expect(ask(site, { heat: 22 }).findings.map(({ rule }) => rule)).toEqual([
    'requires',
    'max_step',
    'min_interval',
    'max_writes_per_day',
  ]);
  for (const writer of ['scada', FROST]) {
    expect(ask(site, { heat: 22 }, { writer })).toEqual(OK);
    expect(ask(site, { heat: 27 }, { writer })).toEqual(refused('max', '27 °C is over the maximum of 26 °C'));
  }
});

test('max_hold bounds every lease but a protection’s', () => {
  const limit = { max_hold: '1h' };
  expect(set(limit, {}, { holdMs: HOUR })).toEqual(OK);
  expect(set(limit, {}, { holdMs: HOUR + MINUTE })).toEqual(
    refused('max_hold', 'a hold of 1h1m is over the limit of 1h'),
  );
  expect(set(limit, {}, { holdMs: DAY, writer: FROST })).toEqual(OK);
});

test('every required point must be fresh and good', () => {
  const limit = { requires: ['cool', 'outside'] };
  expect(set(limit)).toEqual(OK);
  expect(set(limit, { stale: ['outside'] })).toEqual(
    refused('requires', 'it requires a fresh reading of outside, which is stale'),
  );
  expect(set(limit, { bad: ['cool'] })).toEqual(
    refused('requires', 'it requires a fresh reading of cool, which is bad (timeout)'),
  );
});

test('a holder keeps off weaker writers, and the first protection keeps off the second', () => {
  const held = (holder, writer) => set({}, { state: { leases: [lease(holder, 23)] } }, { writer });
  expect(held('scada', 'scada')).toEqual(OK);
  expect(held('scada', 'operator')).toEqual(OK);
  expect(held('operator', FROST)).toEqual(OK);
  expect(held('scada', AGENT)).toEqual(refused('outranked', 'scada holds it until 2027-01-04T10:10:00Z, in 10m'));
  for (const writer of ['operator', 'protection:heat']) {
    expect(held(FROST, writer)).toEqual(refused('outranked', 'protection:frost holds it until its cause has passed'));
  }
});

test('after a change at the device, agents keep off until the time is up, and people need not', () => {
  const left = (ms, writer) => set({}, { state: { manualUntil: NOW + ms } }, { writer });
  expect(left(SECOND, AGENT)).toEqual(
    refused('manual_change', 'it was changed at the device, so agents keep off for another 1s'),
  );
  expect(left(0, AGENT)).toEqual(OK);
  for (const writer of ['mcp', 'api:night'])
    expect(set({ writers: [writer] }, { state: { manualUntil: NOW + 1 } }, { writer }).kind).toBe('rejected');
  expect(left(HOUR, 'operator')).toEqual(OK);
});

test('a write waits for one under way to the same point or its partner, and for no other', () => {
  const states = { cool: { flight: flight(25) } };
  expect(set({}, { state: { flight: flight(21) } })).toEqual(
    refused('in_flight', 'a write to heat still awaits its confirmation'),
  );
  expect(ask(zone({ states }), { heat: 22 })).toEqual(
    refused('in_flight', 'a write to cool still awaits its confirmation'),
  );
  const interlocks = [{ type: 'sum', points: ['cool', 'car'], max: 99 }];
  expect(ask(zone({ states, interlocks }), { heat: 22 })).toEqual(OK);
});

test('a lease is granted only where the value to restore is known and in range', () => {
  const limit = { fallback: 'restore' };
  const cannot = (why) => refused('restore', `its value could not be restored: ${why}`);
  expect(set(limit)).toEqual(OK);
  expect(set(limit, { stale: ['heat'] })).toEqual(cannot('it has no fresh reading'));
  expect(set(limit, { values: { heat: 5 } })).toEqual(cannot('5 °C is under the minimum of 16 °C'));
  expect(set(limit, { stale: ['heat'] }, { writer: FROST })).toEqual(OK);
  expect(set({ ...limit, when: [{ point: 'outside', below: 10, min: 21 }] })).toEqual(OK);
  expect(set(limit, { stale: ['heat'], state: { restore: 19, owed: owing() } })).toEqual(OK);
  expect(set(limit, { stale: ['heat'], state: { restore: 19 } })).toEqual(cannot('it has no fresh reading'));
});

test.for([
  [{ point: 'outside', above: 4.9 }, 'outside is above 4.9'],
  [{ point: 'outside', below: 5.1 }, 'outside is below 5.1'],
  [{ point: 'program', is: 'auto' }, 'program is "auto"'],
  [{ point: 'fan', is: false }, 'fan is false'],
  [{ point: 'earth' }, 'earth is true'],
  [{ schedule: 'office' }, 'the schedule office is open'],
  [{ schedule: 'office', is: false }, 'the schedule office is closed', '11:00-18:00'],
])('the case %j holds, narrows the limit, and is named', ([condition, because, hours = '08:00-18:00']) => {
  expect(set({ when: [{ ...condition, max: 21 }] }, { hours, values: { earth: true } })).toEqual(
    refused('max', `22 °C is over the maximum of 21 °C while ${because}`),
  );
});

test.for([
  { point: 'outside', above: 5 },
  { point: 'outside', below: 5 },
  { point: 'program', is: 'eco' },
  { point: 'fan' },
  { schedule: 'office', is: false },
])('the case %j does not hold, and narrows nothing', (condition) => {
  expect(set({ when: [{ ...condition, max: 21 }] }, { hours: '08:00-18:00' })).toEqual(OK);
});

test('the tightest of all cases applies, one of unknown state included, and none widens the limit', () => {
  const when = [
    { point: 'outside', below: 10, min: 19, max: 30, max_step: 3 },
    { point: 'fan', min: 18, max_step: 1 },
  ];
  const site = heating({ when }, { stale: ['fan'] });
  const because = 'while outside is below 10 and fan is true, for all that is known';
  expect(ask(site, { heat: 18.5 })).toEqual(refused('min', `18.5 °C is under the minimum of 19 °C ${because}`));
  expect(ask(site, { heat: 27 })).toEqual(refused('max', `27 °C is over the maximum of 26 °C ${because}`));
  expect(ask(site, { heat: 22 })).toEqual(
    refused('max_step', `a step of 2 (20 → 22 °C) is over the limit of 1 ${because}`),
  );
});

test('a case that gives only a maximum leaves the minimum in force', () => {
  const site = heating({ when: [{ point: 'outside', below: 10, max: 22 }] });
  expect(ask(site, { heat: 15 })).toEqual(
    refused('min', '15 °C is under the minimum of 16 °C while outside is below 10'),
  );
});

test('a case brings no step limit that nobody gave', () => {
  expect(set({ when: [{ point: 'outside', below: 10, min: 19 }] }, { stale: ['heat'] })).toEqual(OK);
});
