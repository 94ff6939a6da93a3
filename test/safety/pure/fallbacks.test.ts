import { expect, test } from 'vitest';
import { lapses, owedValue, planOwed, recheckOwed } from '../../../src/safety/fallbacks.ts';
import { possibleForFallback, stepBreach } from '../../../src/safety/interlocks.ts';
import { step } from '../../../src/safety/leases.ts';
import {
  AGENT,
  finding,
  flight,
  GAP,
  HEAT,
  heating,
  lease,
  MINUTE,
  NOW,
  owing,
  sent,
  situation,
  unsent,
  zone,
} from './situation.ts';

const OWED = { owed: owing() };
const plan = (site, mayRamp = true) => planOwed(site, 'heat', mayRamp);
const owed = (limit, { state, ...options } = {}) => heating(limit, { state: { ...OWED, ...state }, ...options });
const pays = (value) => ({ writes: [sent('heat', value)] });
const blocked = (value, ...why) => ({ blocked: sent('heat', value), finding: finding(...why) });
const narrow = (found) => blocked(21, 'gap', `cool must stay at least 2 above heat, and ${found}`);
const WARM = [{ point: 'outside', above: 18, max: 22 }];

function afterLapses(limit, options) {
  const site = heating(limit, options);
  const apply = (state, event) => step(site.policy.limits.get('heat'), state, event).state;
  const { leases, owed } = lapses(site, 'heat').reduce(apply, site.states.get('heat'));
  return { holders: leases.map(({ writer }) => writer), why: owed?.why };
}

test('a lease ends at the moment that it expires', () => {
  const at = (expires) => afterLapses({}, { state: { leases: [lease('operator', 23, expires), lease(AGENT, 22)] } });
  expect(at(NOW + 1)).toEqual({ holders: ['operator', AGENT] });
  expect(at(NOW)).toEqual({ holders: [AGENT], why: 'the lease of operator expired' });
  expect(afterLapses()).toEqual({ holders: [] });
});

test('a case that is known to hold ends the leases that it puts out of range, and a dead sensor ends none', () => {
  const state = { leases: [lease('operator', 23), lease(AGENT, 22)] };
  expect(afterLapses({ when: WARM }, { state, values: { outside: 19 } })).toEqual({
    holders: [AGENT],
    why: 'the lease of operator ends, as 23 °C is over the maximum of 22 °C while outside is above 18',
  });
  expect(afterLapses({ when: WARM }, { state, stale: ['outside'] })).toEqual({ holders: ['operator', AGENT] });
});

test('a lease is handed the point only while its required inputs are fresh', () => {
  const blind = (more) =>
    afterLapses({ requires: ['outside'] }, { stale: ['outside'], state: { leases: [lease(AGENT, 22)], ...more } });
  expect(blind()).toEqual({ holders: [AGENT] });
  expect(blind(OWED)).toEqual({
    holders: [],
    why: 'the lease of agent:comfort ends, as it requires a fresh reading of outside, which is stale',
  });
});

test('a point that the site file has dropped has no lapses, and nothing is written to it', () => {
  const site = situation({ removed: HEAT }, { states: { heat: OWED, removed: OWED } });
  for (const point of ['heat', 'removed']) {
    expect(lapses(site, point)).toEqual([]);
    expect(planOwed(site, point, true)).toBeUndefined();
  }
  expect(recheckOwed(site, { point: 'removed', value: 21 }, 21)).toBe('the site file no longer allows it');
});

test('what is owed is the next lease, or else the fallback', () => {
  expect(plan(owed({}, { state: { leases: [lease(AGENT, 22)] } }))).toEqual(pays(22));
  expect(plan(owed())).toEqual(pays(21));
  expect(plan(owed({ fallback: 'restore' }, { state: { restore: 18 } }))).toEqual(pays(18));
  expect(plan(owed({ fallback: 'hold' }))).toBeUndefined();
  expect(plan(heating())).toBeUndefined();
  expect(owedValue(heating(), 'heat')).toBeUndefined();
});

test('an owed write waits for its retry time, and for a write under way', () => {
  const due = (notBefore) => plan(owed({}, { state: { owed: owing('', { notBefore }) } }));
  expect(due(NOW)).toEqual(pays(21));
  expect(due(NOW + 1)).toBeUndefined();
  expect(plan(owed({}, { state: { flight: flight(22) } }))).toBeUndefined();
});

test('a fallback ignores step, interval, budget, requires and a case of unknown state', () => {
  const limit = {
    max_step: 0.5,
    min_interval: '1h',
    max_writes_per_day: 1,
    requires: ['outside'],
    when: WARM,
    fallback: 25,
  };
  expect(plan(owed(limit, { stale: ['outside'], state: { spent: [{ writer: 'operator', at: NOW }] } }))).toEqual(
    pays(25),
  );
});

test('a fallback obeys type, range and run times', () => {
  const restoring = (restore) => plan(owed({ fallback: 'restore' }, { state: { restore } }));
  expect(restoring('eco')).toEqual(blocked('eco', 'finite', '"eco" is not a finite number, such as 21.5'));
  expect(restoring(30)).toEqual(blocked(30, 'max', '30 °C is over the maximum of 26 °C'));
  expect(plan(owed({ min_off: '5m' }, { state: { run: { isOn: false, since: NOW - MINUTE } } }))).toEqual(
    blocked(21, 'min_off', 'it has been off for 1m, and must stay so for 5m'),
  );
});

test('a fallback is sent as the register would hold it', () => {
  expect(plan(owed({ fallback: 21.4 }, { points: { heat: { nearest: Math.round } } }))).toEqual(pays(21));
});

test('a ramped fallback steps from the last known value, but goes straight there on a stop or with none known', () => {
  const limit = { fallback: 25, max_step: 2, fallback_ramp: '1m' };
  expect(plan(owed(limit, { stale: ['heat'] }))).toEqual(pays(22));
  expect(plan(owed({ ...limit, when: WARM }, { values: { heat: 24 }, stale: ['outside'] }))).toEqual(pays(25));
  expect(plan(owed(limit), false)).toEqual(pays(25));
  expect(plan(owed(limit, { bad: ['heat'] }))).toEqual(pays(25));
  expect(plan(owed({ ...limit, fallback: 30 }))).toEqual(blocked(30, 'max', '30 °C is over the maximum of 26 °C'));
});

test('a ramp whose step the register would round away goes straight to the fallback', () => {
  const limit = { fallback: 25, max_step: 0.6, fallback_ramp: '1m' };
  expect(plan(owed(limit, { points: { heat: { nearest: Math.round } } }))).toEqual(pays(25));
});

test('for a gap, a partner’s last known value will do', () => {
  const site = (options) => zone({ states: { heat: OWED }, ...options });
  expect(plan(site({ stale: ['cool'] }))).toEqual(pays(21));
  expect(plan(site({ stale: ['cool'], values: { cool: 22 } }))).toEqual(narrow('the gap would be 1'));
  expect(plan(site({ bad: ['cool'] }))).toEqual(narrow('cool has no fresh reading'));
});

test('after a crash, a fallback that beats a write in doubt still waits for its partner to make room', () => {
  const order = (values, states) => plan(zone({ values, states })).writes.map(({ point }) => point);
  const doubting = (value) => ({ ...OWED, unconfirmed: [value] });
  expect(order({ heat: 18, cool: 22 }, { heat: doubting(21.5), cool: doubting(29) })).toEqual(['cool', 'heat']);

  const cooling = (cool, unconfirmed) => {
    const site = zone({ values: { heat: 24, cool }, states: { cool: { ...OWED, unconfirmed } } });
    return stepBreach(site.policy.interlocks, { point: 'cool', value: 25 }, possibleForFallback(site))?.rule;
  };
  expect([cooling(27, [24.5]), cooling(24.5, [25])]).toEqual(['gap', undefined]);
});

test('for a forbid, even a fallback needs a fresh state', () => {
  const interlocks = [{ type: 'forbid', point: 'heat', while: { point: 'fan' } }];
  expect(plan(owed({}, { interlocks }))).toEqual(pays(21));
  expect(plan(owed({}, { interlocks, stale: ['fan'] }))).toEqual(
    blocked(21, 'forbid', '21 may not be written while fan is true, and it has no fresh reading'),
  );
});

test('a point that already holds its fallback is paid, whatever its partners do', () => {
  expect(plan(zone({ states: { heat: OWED }, values: { heat: 21, cool: 21 } }))).toEqual({
    writes: [unsent('heat', 21)],
  });
});

test('partners that are owed go as one set, in a legal order, and so do their partners', () => {
  const options = { states: { heat: OWED, cool: OWED, car: OWED }, values: { heat: 16, cool: 18 } };
  expect(plan(zone(options))).toEqual({ writes: [sent('cool', 25), sent('heat', 21)] });
  const interlocks = [GAP, { type: 'sum', points: ['cool', 'car'], max: 30 }];
  const site = situation({ heat: HEAT, cool: { fallback: 25 }, car: { fallback: 0 } }, { ...options, interlocks });
  expect(plan(site)).toEqual({ writes: [sent('car', 0), sent('cool', 25), sent('heat', 21)] });
});

test('a partner that is blocked does not hold up a fallback that is legal alone', () => {
  expect(plan(zone({ states: { heat: OWED, cool: OWED } }, {}, { fallback: 31 }))).toEqual(pays(21));
});

test('nothing blocks or ramps a shadow fallback, and no live one counts on it', () => {
  const options = { states: { heat: OWED, cool: OWED }, values: { heat: 16, cool: 18 } };
  expect(plan(zone(options, { mode: 'shadow', max_step: 1, fallback_ramp: '1m' }))).toEqual(pays(21));
  expect(plan(zone(options, {}, { mode: 'shadow' }))).toEqual(narrow('the gap would be -3'));
});

test('at the head of the queue, an owed write must still be owed and still be legal', () => {
  const again = (site) => recheckOwed(site, { point: 'heat', value: 21 }, 21);
  expect(again(owed())).toBeUndefined();
  expect(again(heating())).toBe('it is no longer owed');
  expect(again(owed({ fallback: 19 }))).toBe('it is no longer owed');
  expect(again(owed({ max: 20 }))).toBe('21 °C is over the maximum of 20 °C');
  expect(again(zone({ states: { heat: OWED }, values: { cool: 22 } }))).toBe(
    'cool must stay at least 2 above heat, and the gap would be 1',
  );
});
