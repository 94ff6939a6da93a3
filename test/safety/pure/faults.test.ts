import { expect, test } from 'vitest';
import { cleared, faultedBuses, faultsSeen, NO_FAULT } from '../../../src/safety/faults.ts';
import { ring } from './ring.ts';
import { NOW, WALL } from './situation.ts';

/** Each moment names the indicators that are lit and the switches that are open besides the ties. */
function after(moments, memory = NO_FAULT) {
  return moments.reduce((before, { lit = '', open = '', closed = '', ...options }) => {
    const values = Object.fromEntries([
      ...[...lit].map((name) => [`${name}_fault`, true]),
      ...[...open].map((name) => [name, false]),
      ...[...closed].map((name) => [name, true]),
    ]);
    const { wiring, snapshot } = ring({ values, ...options });
    return faultsSeen(wiring, before, snapshot);
  }, memory);
}
const held = (...moments) => faultedBuses(after(moments));

test('with no indicator lit nothing is held', () => {
  expect(after([{ bad: ['b_fault', 'c'] }])).toEqual({ ...NO_FAULT, open: ['t', 'u'] });
  expect(NO_FAULT).toEqual({ lit: [], open: [], passed: [], blind: [], latest: [], earlier: [] });
});

test.for([
  ['a', [2]],
  ['ab', [3, 4]],
  ['abc', [5]],
  ['ad', [6]],
  ['abd', [3, 4, 6]],
])('with %s lit, the fault is where the current went in and did not come out', ([lit, buses]) => {
  expect(held({ lit, open: 'a' })).toEqual(buses);
});

test('a fault is remembered when its indicators reset, one by one, or go silent', () => {
  expect(held({ lit: 'abc' }, { lit: 'ac', open: 'a' }, { lit: 'a', open: 'a' }, { open: 'a' })).toEqual([5]);
  expect(held({ lit: 'abc' }, { bad: ['a_fault', 'b_fault', 'c_fault'] })).toEqual([5]);
});

test('indicators that arrive one by one end at the same place, in any order', () => {
  expect(held({ lit: 'a', open: 'a' }, { lit: 'ab', open: 'a' }, { lit: 'abc', open: 'a' })).toEqual([5]);
  expect(held({ lit: 'c', open: 'a' }, { lit: 'a', open: 'a' }, { lit: 'b', open: 'a' })).toEqual([5]);
});

test('a missing indicator widens what is held, even if it later reads dark', () => {
  expect(held({ lit: 'ab', own: { c: { faultIndicator: undefined } } })).toEqual([3, 4, 5]);
  expect(held({ lit: 'a', bad: ['c_fault'] }, { lit: 'ab' })).toEqual([3, 4, 5]);
  expect(held({ lit: 'ac', bad: ['b_fault'] })).toEqual([5]);
  expect(held({ lit: 'a', bad: ['b_fault'] }, { lit: 'ab' })).toEqual([3, 4]);
  expect(after([{ lit: 'a', bad: ['b_fault'] }])).toMatchObject({ passed: ['a'], blind: ['b'] });
});

test('a missing indicator on an open switch widens nothing, unless the switch may be closed', () => {
  expect(held({ lit: 'ad', bad: ['t_fault'] })).toEqual([6]);
  expect(held({ lit: 'ad', bad: ['t_fault', 't'] })).toEqual([5, 6]);
});

test('a wrong indicator that breaks the path widens what is held', () => {
  expect(held({ lit: 'ac' })).toEqual([2, 3, 4, 5]);
});

test('a second fault adds to the first, whatever is still lit from that', () => {
  const first = [
    { lit: 'abc', open: 'a' },
    { lit: 'c', open: 'ac' },
    { lit: 'c', open: 'c' },
  ];
  expect(after(first)).toMatchObject({ passed: [], blind: [], latest: [], earlier: [5] });
  expect(held(...first, { lit: 'abc', open: 'ac' })).toEqual([3, 4, 5]);
  expect(held({ lit: 'ad', open: 'a' }, { lit: 'a', open: 'd' }, { lit: 'ab', open: 'd' })).toEqual([3, 4, 6]);
});

test('a close onto a held fault does not talk it away', () => {
  expect(held({ lit: 'abc', open: 'c' }, { lit: 'cu', open: 'c', closed: 'u' })).toContain(5);
});

test('a switch that goes silent has neither closed nor opened', () => {
  expect(held({ lit: 'a', open: 'a' }, { lit: 'a', bad: ['a'] }, { lit: 'ab', open: 'a' })).toEqual([3, 4]);
  expect(held({ lit: 'a', bad: ['c'] }, { lit: 'a' }, { lit: 'ab' })).toEqual([3, 4]);
});

test('it notes when the last indicator lit, and how things stood', () => {
  const { shown } = after([{ lit: 'a', open: 'a', bad: ['b_fault'] }, {}]);
  expect(shown).toEqual({ at: WALL, lit: ['a'], blind: ['b'], open: ['a', 't', 'u'] });
  const read = { a_fault: NOW, b_fault: NOW - 5, c_fault: NOW - 3 };
  expect(after([{ lit: 'a' }, { lit: 'abc', read }, { lit: 'abc' }]).since).toBe(NOW - 3);
});

test('a cleared fault does not come back from indicators that are still lit, and a new one is held', () => {
  const memory = cleared(after([{ lit: 'ab', open: 'a' }]));
  expect(memory).toEqual({ ...NO_FAULT, lit: ['a', 'b'], open: ['a', 't', 'u'] });
  expect(faultedBuses(after([{ bad: ['a_fault', 'b_fault'] }, { lit: 'ab' }], memory))).toEqual([]);
  expect(faultedBuses(after([{}, { lit: 'ab' }], memory))).toEqual([3, 4]);
});
