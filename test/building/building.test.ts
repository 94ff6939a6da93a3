import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MARGINS, setpointsFor } from '../../src/building/candidates.ts';
import { isOpen, scheduleSchema } from '../../src/core/schedule.ts';

const open = (schedule, time, zone = 'UTC') => isOpen(scheduleSchema.parse(schedule), zone, Date.parse(time));

test("a schedule follows the site's clock through daylight saving", () => {
  const schedule = { weekly: { 'mon-sun': ['08:00-18:00'] } };
  const times = ['2026-03-28T06:30Z', '2026-03-29T06:30Z', '2026-03-29T16:00Z'];
  expect(times.map((time) => open(schedule, time, 'Europe/Berlin'))).toEqual([false, true, false]);
});

test('a night shift runs into the next day, unless the day on which it starts is closed', () => {
  const weekly = { 'Friday-Sun': ['22:00 – 6:00'] };
  expect(['2027-01-04T05:59Z', '2027-01-04T06:00Z', '2027-01-05T05:00Z'].map((time) => open({ weekly }, time))).toEqual(
    [true, false, false],
  );
  expect(open({ weekly, closed: ['2027-01-03'] }, '2027-01-04T05:00Z')).toBe(false);
});

test.for([{ 'mo-fr': [] }, { mon: ['8-18'] }, { mon: ['08:00-25:00'] }, { mon: ['08:00-08:00'] }])(
  '%o is no schedule',
  (weekly) => {
    expect(scheduleSchema.safeParse({ weekly }).success).toBe(false);
  },
);

test('from any legal state, every candidate keeps range, step and gap', () => {
  const tenths = (min, max) => fc.integer({ min: min * 10, max: max * 10 }).map((n) => n / 10);
  const zones = fc.record({
    air: tenths(5, 40),
    radiant: fc.option(tenths(5, 40), { nil: undefined }),
    inUse: fc.boolean(),
  });
  const property = fc.property(zones, tenths(16, 24), tenths(2, 4), tenths(0.5, 3), (zone, low, apart, maxStep) => {
    const sides = {
      heating: { current: low, min: 16, max: 24, maxStep },
      cooling: { current: low + apart, min: 18, max: 28, maxStep },
    };
    for (const strategy of Object.keys(MARGINS)) {
      const setpoints = setpointsFor({ ...zone, band: [21, 23], gap: 2, sides }, strategy, 0.5);
      expect(setpoints.cooling - setpoints.heating).toBeGreaterThan(1.9999);
      for (const [side, { current, min, max }] of Object.entries(sides)) {
        expect(Math.abs(setpoints[side] - current)).toBeLessThan(maxStep + 1e-6);
        expect(setpoints[side] >= min && setpoints[side] <= max).toBe(true);
      }
    }
  });
  fc.assert(property, { seed: 3, numRuns: 1000 });
});
