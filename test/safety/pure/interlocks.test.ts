import { expect, test } from 'vitest';
import { conflict } from '../../../src/safety/interlocks.ts';
import { accepted, ask, lease, refused, sent, situation, unsent, zone } from './situation.ts';

const gap = (found, point) => refused('gap', `cool must stay at least 2 above heat, and ${found}`, point);
const sum = (found) => refused('sum', `car + van + house must stay at most 40, and ${found}`, 'car');
const SUPPLY = { type: 'sum', points: ['car', 'van', 'house'], max: 40 };
const chargers = (options) => situation({ car: {}, van: {}, fan: {} }, { interlocks: [SUPPLY], ...options });
const EARTHED = { type: 'forbid', point: 'breaker', to: true, while: { point: 'earth', is: true } };
const bay = (options) =>
  situation({ breaker: { kind: 'switch' }, earth: { kind: 'switch' } }, { interlocks: [EARTHED], ...options });
const ontoEarth = (found) => refused('forbid', `true may not be written while earth is true, and ${found}`, 'breaker');

test('a gap may close to its minimum from either side, and no further', () => {
  expect(ask(zone(), { heat: 22 })).toEqual(accepted(sent('heat', 22)));
  expect(ask(zone(), { cool: 22 })).toEqual(accepted(sent('cool', 22)));
  expect(ask(zone(), { heat: 22.5 })).toEqual(gap('the gap would be 1.5'));
  expect(ask(zone(), { cool: 21.5 })).toEqual(gap('the gap would be 1.5', 'cool'));
});

test('a partner with no fresh reading forbids', () => {
  expect(ask(zone({ stale: ['cool'] }), { heat: 17 })).toEqual(gap('cool has no fresh reading'));
  expect(ask(chargers({ stale: ['house'] }), { car: 0 })).toEqual(sum('house has no fresh reading'));
});

test('not knowing the point’s own value is no licence to break a bound', () => {
  expect(ask(chargers({ stale: ['car'] }), { car: 21 })).toEqual(sum('the sum would be 41'));
  expect(ask(chargers({ stale: ['car'] }), { car: 20 })).toEqual(accepted(sent('car', 20)));
});

test('a bound reckons with the worst of the writes that may yet take effect', () => {
  const doubting = (point, value) => ({ states: { [point]: { unconfirmed: [value] } } });
  const caveat = (point) => `should an unconfirmed write to ${point} take effect`;
  expect(ask(zone(doubting('cool', 23)), { heat: 22 })).toEqual(gap(`the gap would be 1, ${caveat('cool')}`));
  expect(ask(zone(doubting('heat', 22)), { cool: 23 })).toEqual(gap(`the gap would be 1, ${caveat('heat')}`, 'cool'));
  expect(ask(chargers(doubting('van', 16)), { car: 15 })).toEqual(sum(`the sum would be 41, ${caveat('van')}`));
});

test('writes go in an order that keeps every state on the way legal', () => {
  expect(ask(zone(), { heat: 25, cool: 28 })).toEqual(accepted(sent('cool', 28), sent('heat', 25)));
  expect(ask(zone(), { cool: 19, heat: 16 })).toEqual(accepted(sent('heat', 16), sent('cool', 19)));
  expect(ask(zone(), { cool: 25, heat: 20 })).toEqual(accepted(unsent('heat', 20), sent('cool', 25)));
  expect(ask(chargers(), { car: 30, van: 0 })).toEqual(accepted(sent('van', 0), sent('car', 30)));
  expect(ask(bay({ values: { earth: true } }), { breaker: true, earth: false })).toEqual(
    accepted(sent('earth', false), sent('breaker', true)),
  );
});

test('a gap that was crossed at the device may be mended in steps, but a request must mend it wholly', () => {
  const site = zone({ values: { heat: 25, cool: 20 } });
  expect(ask(site, { heat: 21, cool: 23 })).toEqual(accepted(sent('heat', 21), sent('cool', 23)));
  expect(ask(site, { heat: 21 })).toEqual(gap('the gap would be -1'));
});

test('a sum may reach its cap, floating-point noise aside, and no more', () => {
  expect(ask(chargers(), { car: 20 })).toEqual(accepted(sent('car', 20)));
  expect(ask(chargers(), { car: 20.5 })).toEqual(sum('the sum would be 40.5'));
  const site = chargers({ interlocks: [{ ...SUPPLY, max: 0 }], values: { car: -1, van: 0, house: 0 } });
  expect(ask(site, { car: 1e-9 })).toEqual(accepted(sent('car', 1e-9)));
});

test('shedding is allowed where the sum stays too high, but holding or shifting the load is not', () => {
  const site = chargers({ values: { house: 50 } });
  expect(ask(site, { car: 9 })).toEqual(accepted(sent('car', 9)));
  expect(ask(site, { car: 10 })).toEqual(sum('the sum would be 70'));
  expect(ask(site, { car: 5, van: 15 })).toEqual(sum('the sum would be 70'));
  expect(ask(site, { fan: true })).toEqual(accepted(sent('fan', true)));
});

test('a write sheds only where it is above none of the values that its point may hold', () => {
  const site = chargers({ values: { house: 50 }, states: { car: { unconfirmed: [5, 15] } } });
  for (const car of [12, 9]) expect(ask(site, { car }).kind).toBe('rejected');
  expect(ask(site, { car: 5 })).toEqual(accepted(sent('car', 5)));
});

test('floating-point noise is not shedding', () => {
  const site = chargers({ interlocks: [{ ...SUPPLY, max: -1 }], values: { car: 0, van: 0, house: 0 } });
  expect(ask(site, { car: -1e-9 })).toEqual(
    refused('sum', 'car + van + house must stay at most -1, and the sum would be -1e-9', 'car'),
  );
});

test('in a sum, a point that is on counts as 1', () => {
  const site = bay({ interlocks: [{ type: 'sum', points: ['breaker', 'earth'], max: 1 }], values: { earth: true } });
  expect(ask(site, { breaker: true })).toEqual(
    refused('sum', 'breaker + earth must stay at most 1, and the sum would be 2', 'breaker'),
  );
});

test('a breaker does not close while the earth is, or may be, on', () => {
  const close = (options) => ask(bay(options), { breaker: true });
  expect(close()).toEqual(accepted(sent('breaker', true)));
  expect(close({ values: { earth: true } })).toEqual(ontoEarth('it is true'));
  expect(close({ stale: ['earth'] })).toEqual(ontoEarth('it has no fresh reading'));
  expect(close({ states: { earth: { unconfirmed: [true, false] } } })).toEqual(ontoEarth('it is false or true'));
});

test('a forbid binds only its own point, and only its own value where it names one', () => {
  const values = { earth: true, breaker: true };
  expect(ask(bay({ values }), { breaker: false })).toEqual(accepted(sent('breaker', false)));
  expect(ask(bay({ values }), { breaker: true })).toEqual(accepted(unsent('breaker', true)));
  const site = bay({ values, interlocks: [{ ...EARTHED, to: undefined }] });
  expect(ask(site, { breaker: false })).toEqual(
    refused('forbid', 'false may not be written while earth is true, and it is true', 'breaker'),
  );
  expect(ask(site, { earth: false })).toEqual(accepted(sent('earth', false)));
});

test('every interlock on a point must hold', () => {
  const interlocks = [{ type: 'sum', points: ['breaker', 'fan'], max: 2 }, EARTHED];
  expect(ask(bay({ interlocks, values: { earth: true } }), { breaker: true })).toEqual(ontoEarth('it is true'));
});

test('a shadow write counts on a shadow lease, and a live write never does', () => {
  const states = { cool: { leases: [lease('operator', 28)] } };
  expect(ask(zone({ states, mode: 'shadow' }), { heat: 25 })).toEqual(accepted(sent('heat', 25)));
  expect(ask(zone({ states }, {}, { mode: 'shadow' }), { heat: 25 })).toEqual(gap('the gap would be -1'));
});

test('fixed values conflict with a gap or a sum only where they are all given', () => {
  const verdict = (interlock, values) => conflict(interlock, (point) => values[point]);
  const gap = { type: 'gap', low: 'heat', high: 'cool', min: 2 };
  expect(verdict(gap, { heat: 0, cool: 1 })).toBe('cool must stay at least 2 above heat, and the gap would be 1');
  expect(verdict(gap, { heat: 21, cool: 23 })).toBeUndefined();
  expect(verdict(gap, { heat: 21 })).toBeUndefined();
  expect(verdict({ type: 'forbid', point: 'fan', while: { point: 'heat' } }, { fan: 1, heat: 1 })).toBeUndefined();
});
