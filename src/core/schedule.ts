import { DateTime } from 'luxon';
import { z } from 'zod';

const DAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];
const MINUTES_A_DAY = 1440;

/** Minutes after midnight. An `end` past 1440 runs into the next day. */
type Span = { start: number; end: number };

/** `week[0]` is Monday. `closed` holds ISO dates. */
export type Schedule = { week: Span[][]; closed: Set<string> };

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

export const scheduleSchema = z
  .strictObject({
    weekly: z.record(z.string(), z.array(span)),
    closed: z.array(z.iso.date('expected a date as year-month-day, such as 2027-01-31')).default([]),
  })
  .transform(({ weekly, closed }, context): Schedule => {
    const week: Span[][] = DAYS.map(() => []);
    for (const [text, spans] of Object.entries(weekly)) {
      const days = parseDays(text);
      const message = 'expected days such as "mon", "mon-fri" or "sat,sun"';
      if (!days) context.addIssue({ code: 'custom', path: ['weekly', text], message });
      for (const day of days ?? []) week[day]?.push(...spans);
    }
    return { week, closed: new Set(closed) };
  });

/** Whether the schedule is open at any time from `wall` to `aheadMinutes` later, by the clock on the site's wall. */
export function isOpen({ week, closed }: Schedule, timezone: string, wall: number, aheadMinutes = 0): boolean {
  const local = DateTime.fromMillis(wall, { zone: timezone });
  const today = DateTime.utc(local.year, local.month, local.day);
  return [-1, 0, 1].some((offset) => {
    const day = today.plus({ days: offset });
    const minute = local.hour * 60 + local.minute - offset * MINUTES_A_DAY;
    const spans = closed.has(day.toISODate() ?? '') ? [] : (week[day.weekday - 1] ?? []);
    return spans.some(({ start, end }) => minute + aheadMinutes >= start && minute < end);
  });
}
