import { expect, test } from 'vitest';
import { passes } from '../../../src/safety/conditions.ts';
import { interlockSchema, limitSchema, protectionSchema } from '../../../src/safety/limits.ts';
import { GAP, HOUR, MINUTE } from './situation.ts';

const complaints = (schema, entry) => schema.safeParse(entry).error?.issues.map(({ message }) => message) ?? [];

test('by default a limit is a setpoint that only the operator writes, with nobody exempt and nothing clamped', () => {
  expect(limitSchema.parse({})).toEqual({
    kind: 'setpoint',
    when: [],
    clamp: false,
    manual_hold: 2 * HOUR,
    requires: [],
    writers: ['operator'],
    exempt: [],
    needs_approval: [],
    approve_within: 15 * MINUTE,
    default_hold: 30 * MINUTE,
  });
});

test('the default hold is 30 minutes, or max_hold if that is less', () => {
  const hold = (limit) => limitSchema.parse(limit).default_hold;
  expect(hold({ max_hold: '10m' })).toBe(10 * MINUTE);
  expect(hold({ max_hold: '1h' })).toBe(30 * MINUTE);
  expect(hold({ default_hold: '1h' })).toBe(HOUR);
});

test('"restore" and "hold" are words in any case, and any other fallback is kept as typed', () => {
  const read = ['Restore', 'HOLD', 'Eco', 0, false].map((fallback) => limitSchema.parse({ fallback }).fallback);
  expect(read).toEqual(['restore', 'hold', 'Eco', 0, false]);
  expect(complaints(limitSchema, { fallback: [] })).toEqual(['expected a value, "restore" or "hold"']);
});

test.for([
  ['max_hold', '1s', '366d'],
  ['manual_hold', '0s', '366d'],
  ['min_interval', '0s', '1d'],
  ['fallback_ramp', '1s', '1d'],
])('%s runs from %s to %s', ([key, least, most]) => {
  for (const time of [least, most]) expect(complaints(limitSchema, { [key]: time })).toEqual([]);
  expect(complaints(limitSchema, { [key]: `${most}1ms` })).toEqual([`must be from ${least} to ${most}`]);
});

test.for([
  ['kind', ['setpoint', 'switch', 'action'], ['relay', '']],
  ['mode', ['shadow'], ['live']],
  ['max_step', [0.1], [0]],
  ['max_writes_per_day', [1, 10_000], [0, 1.5, 10_001]],
  ['values', [[1], [1, true, 'eco']], [[]]],
  ['writers', [['scada'], ['scada', 'operator']], [[]]],
  ['maximum', [], [26]],
])('a limit’s %s takes %j, and not %j', ([key, good, bad]) => {
  const takes = (value) => limitSchema.safeParse({ [key]: value }).success;
  expect([...good, ...bad].filter(takes)).toEqual(good);
});

test('a value is a number, true, false or text', () => {
  expect(complaints(limitSchema, { values: [null] })).toEqual(['expected a number, true, false or text']);
});

test('an interlock is a gap that is not negative, a sum of two points or more, or a forbid', () => {
  const sum = (...points) => ({ type: 'sum', points, max: 1 });
  const good = [
    { ...GAP, min: 0 },
    sum('a', 'b'),
    sum('a', 'b', 'c'),
    { type: 'forbid', point: 'a', while: { point: 'b' } },
  ];
  expect([...good, { ...GAP, min: -1 }, sum('a')].filter((entry) => interlockSchema.safeParse(entry).success)).toEqual(
    good,
  );
  expect(complaints(interlockSchema, { type: 'cap' })).toEqual(['expected a "type" of gap, sum or forbid']);
});

test('a protection has a hysteresis of 1 unless it names one', () => {
  const frost = { point: 'outside', below: 8, write: { heat: 22 } };
  expect(protectionSchema.parse(frost)).toEqual({ ...frost, hysteresis: 1 });
});

test('hysteresis keeps a threshold passed until the reading is that far back', () => {
  expect([9.9, 10].map((value) => passes({ below: 8 }, value, 2))).toEqual([true, false]);
  expect([28.1, 28].map((value) => passes({ above: 30 }, value, 2))).toEqual([true, false]);
});
