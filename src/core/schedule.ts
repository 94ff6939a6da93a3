import { z } from 'zod';
import { DAY, MINUTE } from './duration.ts';
import { localTime, weekdayOf } from './local-time.ts';

const DAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];
const MINUTES_A_DAY = 1440;
const MAX_EXCEPTIONS = 1000;

/** Minutes after midnight. An `end` past 1440 runs into the next day. */
export type Span = { start: number; end: number };

/** The first entry is Monday's. */
type Week = Span[][];

/** `from` and `to` count days since 1970, and both are included. The first exception that covers a day holds. */
export type Schedule = { week: Week; exceptions: { from: number; to: number; week: Week }[] };

const span = z.string().transform((text, context): Span => {
  const [, ...parts] = /^(\d\d?)[:.]([0-5]\d) *[-–] *(\d\d?)[:.]([0-5]\d)$/.exec(text.trim()) ?? [];
  const [start = Number.NaN, end = Number.NaN] = [0, 2].map((at) => Number(parts[at]) * 60 + Number(parts[at + 1]));
  if (start < MINUTES_A_DAY && end <= MINUTES_A_DAY && start !== end) {
    return { start, end: end < start ? end + MINUTES_A_DAY : end };
  }
  context.addIssue(`expected hours such as "08:00-18:00" or "00:00-24:00", not ${JSON.stringify(text)}`);
  return z.NEVER;
});

/** `mon`, `Monday`, `mon-fri`, `fri-mon` or `sat,sun`. */
function parseDays(text: string): number[] | undefined {
  const days: number[] = [];
  for (const part of text.toLowerCase().split(',')) {
    const ends = part
      .split(/[-–]/)
      .map((word) => DAYS.findIndex((day) => word.trim().length >= 3 && day.startsWith(word.trim())));
    const [first = -1, last = first] = ends;
    if (ends.length > 2 || ends.includes(-1)) return undefined;
    for (let count = 0; count <= (last - first + 7) % 7; count++) days.push((first + count) % 7);
  }
  return days;
}

const weekly = z.record(z.string(), z.array(span)).transform((hours, context): Week => {
  const week = everyDay([]);
  for (const [text, spans] of Object.entries(hours)) {
    const days = parseDays(text);
    const message = 'expected days such as "mon", "mon-fri" or "sat,sun"';
    if (!days) context.addIssue({ code: 'custom', path: [text], message });
    for (const day of days ?? []) week[day]?.push(...spans);
  }
  return week;
});

function everyDay(spans: Span[]): Week {
  return DAYS.map(() => [...spans]);
}

const date = z.iso
  .date('expected a date as year-month-day, such as 2027-01-31')
  .transform((text) => Date.parse(text) / DAY);

const exception = z
  .strictObject({
    from: date.describe('its first day'),
    to: date.optional().describe('its last day; by default the first'),
    hours: z.array(span).optional().describe('the hours of each of those days; `[]` closes them'),
    weekly: weekly.optional().describe('in place of `hours`, hours by day'),
  })
  .refine(({ from, to = from }) => !(to < from), { path: ['to'], message: '"to" must not be before "from"' })
  .refine(
    ({ hours, weekly }) => (hours === undefined) !== (weekly === undefined),
    'an exception needs either "hours" or "weekly"; "hours: []" closes its days',
  )
  .transform(({ from, to = from, hours = [], weekly = everyDay(hours) }) => ({ from, to, week: weekly }));

export const scheduleSchema = z
  .strictObject({
    weekly: weekly.describe('hours by day, such as `{ mon-fri: ["08:00-18:00"] }`'),
    closed: z.array(date).max(MAX_EXCEPTIONS).default([]).describe('days on which it is closed'),
    exceptions: z
      .array(exception)
      .max(MAX_EXCEPTIONS)
      .default([])
      .describe('spans of days with other hours; the first that covers a day holds'),
  })
  .transform(
    ({ weekly, closed, exceptions }): Schedule => ({
      week: weekly,
      exceptions: [...closed.map((day) => ({ from: day, to: day, week: everyDay([]) })), ...exceptions],
    }),
  );

/** By the clock on the site's wall. Hours that run past midnight belong to the day on which they start. */
export function isOpen(schedule: Schedule, timezone: string, wall: number): boolean {
  const local = localTime(timezone, wall);
  const today = Math.floor(local / DAY);
  for (let day = today; day >= today - 1; day--) {
    const minute = (local - day * DAY) / MINUTE;
    for (const { start, end } of scheduledOn(schedule, day)) if (minute >= start && minute < end) return true;
  }
  return false;
}

/** `day` counts from 1 January 1970. */
export function scheduledOn({ week, exceptions }: Schedule, day: number): Span[] {
  const hours = exceptions.find(({ from, to }) => day >= from && day <= to)?.week ?? week;
  return hours[weekdayOf(day * DAY)] ?? [];
}
