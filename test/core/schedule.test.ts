import { expect, test } from 'vitest';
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

test('an exception gives its dates other hours, the first that covers a day holds, and a holiday beats them all', () => {
  const schedule = {
    weekly: { 'mon-fri': ['08:00-18:00'] },
    closed: ['2027-01-06'],
    exceptions: [
      { from: '2027-01-09', hours: ['19:00-22:00'] },
      { from: '2027-01-05', to: '2027-01-10', weekly: { 'mon-sat': ['06:00-12:00'] } },
      { from: '2027-01-11', to: '2027-01-12', hours: [] },
    ],
  };
  const openDays = (time) =>
    [4, 5, 6, 7, 8, 9, 10, 11, 12, 13].filter((day) => open(schedule, `2027-01-${`0${day}`.slice(-2)}T${time}Z`));
  expect(['07:00', '15:00', '20:00'].map(openDays)).toEqual([[5, 7, 8], [4, 13], [9]]);
});

test.for([
  [{ from: '2027-01-09' }, 'either "hours" or "weekly"'],
  [{ from: '2027-01-09', to: '2027-01-08', hours: [] }, 'must not be before'],
  [{ from: '2027-02-30', hours: [] }, 'expected a date'],
])('the exception %o is refused', ([exception, message]) => {
  const { error } = scheduleSchema.safeParse({ weekly: {}, exceptions: [exception] });
  expect(error?.issues.map((issue) => issue.message)).toEqual([expect.stringContaining(message)]);
});
