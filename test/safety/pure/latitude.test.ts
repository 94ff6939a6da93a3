import { expect, test } from 'vitest';
import { latitudeOf } from '../../../src/safety/latitude.ts';
import { DAY, HOUR, heating, NOW, situation, WALL } from './situation.ts';

const latitude = (limit, options) => latitudeOf(heating(limit, options), 'heat');

test('a writer is told the bounds, the value and the longest hold of a point', () => {
  expect(latitude({ max_step: 2, max_hold: '2h' })).toEqual({
    ...{ min: 16, max: 26, maxStep: 2, current: 20, maxHoldMs: 2 * HOUR },
    boundsAt: expect.any(Function),
  });
  expect(latitude({}, { stale: ['heat'] }).current).toBeUndefined();
  expect(latitude({}, { values: { heat: 'eco' } }).current).toBeUndefined();
});

test('a point with no limit, or without both ends of a range, has no latitude', () => {
  const site = situation({ heat: { min: 16, fallback: 21 }, cool: { max: 30, fallback: 25 } });
  for (const point of ['heat', 'cool', 'fan']) expect(latitudeOf(site, point)).toBeUndefined();
});

test('the budget that is left counts the last day’s writes, and is never under zero', () => {
  const left = (perDay, ...ages) => {
    const spent = ages.map((age) => ({ writer: 'operator', at: NOW - age }));
    return latitude({ max_writes_per_day: perDay }, { state: { spent } }).budget;
  };
  expect(left(5, DAY, DAY - 1, 0)).toEqual({ perDay: 5, left: 3 });
  expect(left(1, 2, 1, 0)).toEqual({ perDay: 1, left: 0 });
});

test.for([{}, { point: 'outside', above: 40, max: 20 }])('later bounds follow the schedule, beside %o', (other) => {
  const when = [{ schedule: 'office', max: 22 }, ...(other.point ? [other] : [])];
  const { max, boundsAt } = latitude({ when }, { hours: '08:00-18:00' });
  expect(max).toBe(22);
  expect(boundsAt(WALL + 9 * HOUR, {})).toEqual({ min: 16, max: 26 });
  expect(boundsAt(WALL + HOUR, {}).max).toBe(22);
  const same = {};
  expect([9, 1].map((hours) => boundsAt(WALL + hours * HOUR, same).max)).toEqual([26, 22]);
});

test('later bounds follow a supposed value, or else the reading, and an unknown one narrows them', () => {
  const warm = { when: [{ point: 'outside', above: 18, max: 22 }] };
  expect(latitude(warm).boundsAt(WALL, { outside: 19 }).max).toBe(22);
  expect(latitude(warm).boundsAt(WALL, {}).max).toBe(26);
  const [{ boundsAt }, hot, cold] = [latitude(warm), { outside: 19 }, { outside: 5 }];
  expect([hot, cold, hot].map((values) => boundsAt(WALL, values).max)).toEqual([22, 26, 22]);
  const blind = latitude(warm, { stale: ['outside'] });
  expect([blind.max, blind.boundsAt(WALL, {}).max, blind.boundsAt(WALL, { outside: 5 }).max]).toEqual([22, 22, 26]);
});
