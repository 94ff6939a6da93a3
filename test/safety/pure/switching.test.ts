import { expect, test } from 'vitest';
import { recheck } from '../../../src/safety/envelope.ts';
import { ring } from './ring.ts';
import { accepted, ask, flight, MINUTE, NOW, refused, sent, unsent } from './situation.ts';

const close = (name, options) => ask(ring(options), { [name]: true });
const allowed = (name) => accepted(sent(name, true));
const no = (name, rule, why) => refused(rule, `${name} may not close: ${why}`, name);
const rule = ({ findings }) => findings[0]?.rule;
const CUT = { c: false };
const EARTH = { c: { earthSwitch: 'earth' } };

test('a close may feed a dead part from either end, or join two dead parts', () => {
  expect(close('t', { values: CUT })).toEqual(allowed('t'));
  expect(close('t', { values: { d: false } })).toEqual(allowed('t'));
  expect(close('t', { values: { c: false, d: false } })).toEqual(allowed('t'));
});

test('a close that would make a loop is refused, live or dead', () => {
  expect(close('t')).toEqual(no('t', 'loop', 'it would make a loop'));
  expect(rule(close('t', { values: { a: false } }))).toBe('loop');
  expect(close('u')).toEqual(no('u', 'loop', 'it would join two sources'));
});

test('a switch of unknown state counts as closed, and is named where it matters', () => {
  const doubt = 'it would make a loop, counting as closed c, not known to be open';
  expect(close('t', { values: CUT, stale: ['c'] })).toEqual(no('t', 'loop', doubt));
  expect(close('t', { values: CUT, bad: ['c'] })).toEqual(no('t', 'loop', doubt));
  expect(close('t', { values: { c: 2 } })).toEqual(no('t', 'loop', doubt));
  expect(close('u', { stale: ['c'] }).findings[0].message).toMatch(/two sources, counting as closed c,/);
  const apart = ring({ values: { a: false, b: false, c: false }, stale: ['d'], memory: { latest: [5] } });
  expect(ask(apart, { u: true }).findings[0].message).not.toMatch(/counting/);
});

test('a switch of unknown state may not itself close', () => {
  expect(close('t', { values: CUT, stale: ['t'] })).toEqual(no('t', 'unknown_state', 't has no fresh reading'));
});

test('1 and 0 serve for true and false', () => {
  expect(ask(ring({ values: { c: 0, t: 0 } }), { t: 1 })).toEqual(accepted(sent('t', 1)));
  expect(ask(ring({ values: { c: 1, t: 0 } }), { t: 1 })).toEqual(no('t', 'loop', 'it would make a loop'));
});

test('a close in flight or unconfirmed counts, and an open does not until it shows', () => {
  const withU = (u) => close('t', { values: CUT, states: { u } });
  expect(rule(withU({ flight: flight(true) }))).toBe('loop');
  expect(rule(withU({ unconfirmed: [false, true] }))).toBe('loop');
  expect(withU({ flight: flight(false), unconfirmed: [false] })).toEqual(allowed('t'));
  expect(rule(close('t', { states: { c: { flight: flight(false) } } }))).toBe('loop');
});

test('a switch with a command point of its own counts as closed while it may be moving', () => {
  const after = (confirmed, u = { command: 'go' }) =>
    close('t', { values: CUT, own: { u }, states: { [u.command]: { confirmed } } });
  expect(rule(after({ value: true, at: NOW - MINUTE + 1 }))).toBe('loop');
  expect(after({ value: true, at: NOW - MINUTE })).toEqual(allowed('t'));
  expect(after({ value: false, at: NOW })).toEqual(allowed('t'));
  expect(after(undefined)).toEqual(allowed('t'));
  expect(after({ value: true, at: NOW }, { command: 'u' })).toEqual(allowed('t'));
  expect(close('go', { own: { u: { command: 'go' } } }).findings).toMatchObject([{ rule: 'loop', point: 'go' }]);
});

test('the closes of one request count together, and its opens not at all', () => {
  expect(rule(ask(ring({ values: CUT }), { t: true, u: true }))).toBe('loop');
  expect(rule(ask(ring(), { c: false, t: true }))).toBe('loop');
  expect(ask(ring({ values: { c: false, d: false } }), { d: true, t: true }).kind).toBe('accepted');
  const site = ring({ values: CUT, states: { u: { unconfirmed: [false] } } });
  expect(ask(site, { t: true, u: false, fan: true }).kind).toBe('accepted');
});

test('a close that would feed a faulted section is refused, on either side and through other switches', () => {
  const why = 'it would feed the fault at bus 3, 4; once it is repaired, run "gridwarden fault clear town"';
  const memory = { latest: [4], earlier: [3] };
  expect(close('b', { values: { b: false }, memory })).toEqual(no('b', 'faulted', why));
  expect(close('t', { values: { b: false }, memory })).toEqual(no('t', 'faulted', why));
  expect(rule(close('c', { values: { b: false, c: false }, memory }))).toBe('faulted');
  expect(close('t', { values: { b: false, c: false }, memory })).toEqual(allowed('t'));
  const doubted = close('t', { values: { b: false, c: false }, stale: ['c'], memory });
  expect(doubted.findings[0].message).toMatch(/at bus 3, 4, counting as closed c, not known to be open; once/);
});

test('a close onto an earth is refused, and so is one onto an earth switch that may be closed', () => {
  const onto = (options) => close('t', { own: EARTH, ...options, values: { ...CUT, ...options.values } });
  expect(onto({})).toEqual(allowed('t'));
  const why = 'it would feed bus 5, and earth is not known to be open';
  expect(onto({ values: { earth: true } })).toEqual(no('t', 'earthed', why));
  expect(rule(onto({ stale: ['earth'] }))).toBe('earthed');
  expect(rule(onto({ states: { earth: { flight: flight(true) } } }))).toBe('earthed');
  expect(close('b', { own: EARTH, values: { b: false, c: false, earth: true } })).toEqual(allowed('b'));
});

test('a section that may be live may not be earthed', () => {
  const why = 'bus 5 may not be earthed, as it is not known to be cut off from every source';
  expect(close('earth', { own: EARTH })).toEqual(refused('earthed', why, 'earth'));
  expect(rule(close('earth', { own: EARTH, values: CUT, stale: ['u'] }))).toBe('earthed');
  expect(close('earth', { own: EARTH, values: CUT })).toEqual(allowed('earth'));
});

test('every indicator at the dead part must have a fresh reading, from after the last one lit', () => {
  const why = 'c_fault has no fresh reading, and might show a fault';
  expect(close('t', { values: CUT, stale: ['c_fault'] })).toEqual(no('t', 'unknown_state', why));
  expect(rule(close('t', { values: { d: false }, bad: ['t_fault'] }))).toBe('unknown_state');
  expect(rule(close('t', { values: { c: false, d: false }, bad: ['u_fault'] }))).toBe('unknown_state');
  expect(close('t', { values: CUT, stale: ['b_fault'] })).toEqual(allowed('t'));
  expect(close('t', { values: CUT, own: { c: { faultIndicator: undefined } } })).toEqual(allowed('t'));
  const readAt = (at, values) =>
    close('t', { values: { ...CUT, ...values }, memory: { since: NOW }, read: { c_fault: at } });
  expect(readAt(NOW - 1)).toEqual(no('t', 'unknown_state', why));
  expect(readAt(NOW)).toEqual(allowed('t'));
  expect(readAt(NOW - 1, { c_fault: true })).toEqual(allowed('t'));
});

test('opening is always possible, and so is a write that sends nothing or is to no switch', () => {
  const worst = { stale: ['a', 'b', 'b_fault', 'earth'], own: EARTH, memory: { latest: [3] } };
  expect(ask(ring(worst), { b: false })).toEqual(accepted(sent('b', false)));
  expect(close('c', worst)).toEqual(accepted(unsent('c', true)));
  expect(close('fan', worst)).toEqual(allowed('fan'));
});

test('a close is checked again at the head of the bus queue', () => {
  const atHead = (options) =>
    recheck(ring({ states: { t: { flight: flight(true) } }, ...options }), { point: 't', value: true }, 'operator');
  expect(atHead({ values: CUT })).toBeUndefined();
  expect(atHead({})).toBe('t may not close: it would make a loop');
  expect(atHead({ values: CUT, memory: { latest: [5] } })).toMatch(/would feed the fault at bus 5/);
});
