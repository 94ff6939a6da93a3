import { DateTime } from 'luxon';
import { DAY, HOUR, MINUTE } from '../core/duration.ts';
import { type Schedule, type Span, scheduledOn } from '../core/schedule.ts';
import type { Hour } from '../language/hours.ts';
import { type Effect, NotUnderstood, type Window } from './note.ts';
import type { When } from './when.ts';

const MOST_DAYS_AHEAD = 120;
const MOST_WINDOWS = 31;
const UNTIMED_MS = 4 * HOUR;
const EVENT_MINUTES = 120;
const NOON = 720;
const MIDNIGHT = 1440;
/** An hour with no am or pm is taken to fall in the twelve from this one: "at two" is 14:00. */
const FIRST_HOUR = 7 * 60;
const SAYS_NOW = /\b(?:now|still|empty|gone|left|nobody|no[ -]one|in use|(?:un)?occupied|vacant|off)\b/;
const OFFICE_HOURS = { start: 8 * 60, end: 18 * 60 };

export type Setting = { now: DateTime; kind: Effect['kind']; schedule: Schedule | undefined };

/** `impliesPeople` where a wish for these very hours would be pointless unless someone were there. */
export type Timing = { windows: Window[]; impliesPeople: boolean };

export function dateOf(local: DateTime): DateTime {
  return DateTime.utc(local.year, local.month, local.day);
}

/** The times that a note covers from now on, with the defaults for what it leaves unsaid. */
export function timingOf(when: When, setting: Setting): Timing {
  const now = setting.now.toMillis();
  if (
    when.days.some(({ last }) => last.toMillis() > now + MOST_DAYS_AHEAD * DAY) ||
    (when.lastsMs ?? 0) > MOST_DAYS_AHEAD * DAY
  )
    throw new NotUnderstood(`it reaches over ${MOST_DAYS_AHEAD} days ahead; put that in the site file's schedule`);
  const { windows, impliesPeople } = unclipped(when, setting);
  const left = windows.map(({ from, to }) => ({ from: Math.max(from, now), to })).filter(({ from, to }) => from < to);
  if (left.length === 0) throw new NotUnderstood('its time has passed');
  if (left.length > MOST_WINDOWS)
    throw new NotUnderstood(`it has hours on over ${MOST_WINDOWS} days; put that in the site file's schedule`);
  return { windows: left.sort((a, b) => a.from - b.from), impliesPeople };
}

function unclipped(when: When, setting: Setting): Timing {
  const { now, kind, schedule } = setting;
  const { from, until, part, lastsMs, endsBy } = when;
  const today = dateOf(now);
  const hasHours = (from ?? until ?? part) !== undefined;
  const isLong = lastsMs !== undefined && lastsMs >= DAY;
  if (when.days.length === 0 && !hasHours && !isLong && !/\b(?:all|the) day\b/.test(when.rest))
    return fromNow(when, setting);

  let runs = when.days.length > 0 ? when.days : [{ first: today, last: today }];
  // "Closed until Monday" opens on Monday.
  const isExclusive = kind === 'empty' && endsBy !== 'through' && !until && !/\b(?:end of|including)\b/.test(when.rest);
  if (endsBy) runs = runs.map(({ last }) => ({ first: today, last: last.minus({ days: Number(isExclusive) }) }));
  if (isLong) runs = runs.map(({ first }) => ({ first, last: first.plus({ days: Math.ceil(lastsMs / DAY) - 1 }) }));
  // "Until 5 on Friday" runs from now, but "not open until 11 tomorrow" is about tomorrow.
  if (endsBy && until && !from && isNextDayOnly(when, today, kind)) runs = when.days;
  const [run] = runs;
  const isUnbroken = when.isUnbroken || (endsBy !== undefined && !from && runs !== when.days);

  const days = runs.flatMap(({ first, last }) =>
    Array.from({ length: last.diff(first, 'days').days + 1 }, (_, index) => first.plus({ days: index })),
  );
  const at = (day: DateTime, minutes: number): number =>
    day.plus({ minutes }).setZone(now.zone, { keepLocalTime: true }).toMillis();
  const isAllShut = schedule !== undefined && days.every((day) => !opening(schedule, day));
  if (
    hasHours ? isUnbroken && run && !run.first.equals(run.last) : kind !== 'in_use' && !(isAllShut && kind !== 'empty')
  ) {
    const start = from ? startOf(from, { ...when, until: undefined }) : when.isUnbroken ? (part?.start ?? 0) : 0;
    const end = until ? next(until, until.isCertain ? 0 : FIRST_HOUR - 1) : MIDNIGHT;
    return {
      windows: runs.map(({ first, last }) => ({ from: at(first, start), to: at(last, end) })),
      impliesPeople: false,
    };
  }

  const on = (day: DateTime): Window => {
    const { start, end } = hoursOn(day, when, setting);
    return {
      from: at(day, start),
      to: lastsMs && !isLong && !until ? Math.max(at(day, start), from ? 0 : now.toMillis()) + lastsMs : at(day, end),
    };
  };
  const windows = days.map(on);
  // "At 9", said in the afternoon, is the next 9 o'clock.
  const isOver =
    when.days.length === 0 &&
    from &&
    !/\b(?:this|was|were)\b/.test(when.rest) &&
    (windows[0]?.to ?? 0) <= now.toMillis();
  return { windows: isOver ? [on(today.plus({ days: 1 }))] : windows, impliesPeople: true };
}

function isNextDayOnly({ days }: When, today: DateTime, kind: Effect['kind']): boolean {
  return kind === 'in_use' || (kind === 'empty' && days[0]?.first.equals(today.plus({ days: 1 })) === true);
}

function fromNow({ lastsMs, startsInMs, rest }: When, { now, kind, schedule }: Setting): Timing {
  const isTimed = (lastsMs ?? startsInMs) !== undefined;
  // A complaint is about now. A closure or a meeting may be about any day.
  if ((kind === 'empty' || kind === 'in_use') && !isTimed && !SAYS_NOW.test(rest))
    throw new NotUnderstood('it does not say when; add a day, or "now"');
  const from = now.toMillis() + (startsInMs ?? 0);
  const usual =
    kind === 'empty'
      ? now.plus({ days: 1 }).startOf('day').toMillis()
      : from + (startsInMs ? EVENT_MINUTES * MINUTE : UNTIMED_MS);
  const open = schedule && opening(schedule, dateOf(now));
  const minute = now.hour * 60 + now.minute;
  const isShut = schedule !== undefined && !(open && minute >= open.start && minute < open.end);
  return { windows: [{ from, to: lastsMs ? from + lastsMs : usual }], impliesPeople: isTimed || isShut };
}

function hoursOn(day: DateTime, when: When, { now, kind, schedule }: Setting): Span {
  const { from, until, part, rest } = when;
  const open = schedule && opening(schedule, day);
  const usual = open ?? schedule?.week.flat()[0] ?? OFFICE_HOURS;
  const minute = day.equals(dateOf(now)) ? now.hour * 60 + now.minute : undefined;
  if (from) {
    let start = startOf(from, when);
    if (!from.isCertain && !part && start < NOON && start + EVENT_MINUTES <= (minute ?? 0) && !until) start += NOON;
    const before = rest.slice(0, from.start);
    if (until) return { start, end: next(until, start) };
    if (kind === 'empty')
      return /\b(?:open|start)/.test(before) && !/\bclos/.test(before)
        ? { start: 0, end: start }
        : { start, end: MIDNIGHT };
    const goesOn = /\b(?:from|after|start\w*|open\w*)\b/.test(before);
    return { start, end: Math.max(start + EVENT_MINUTES, goesOn ? Math.max(usual.end, part?.end ?? 0) : 0) };
  }
  if (until) {
    const start = minute ?? (kind === 'empty' ? 0 : usual.start);
    // To say that people stay until an hour at which they are there anyway would be no news.
    const earliest = part ? (part.start < NOON ? 0 : part.start) : kind === 'in_use' && open ? NOON : FIRST_HOUR - 1;
    return { start, end: next(until, Math.max(minute ?? 0, until.isCertain ? start : earliest)) };
  }
  if (part)
    return kind === 'empty' && part.start < NOON
      ? { ...part, start: 0 }
      : part.start < NOON
        ? { ...part, start: Math.min(usual.start, OFFICE_HOURS.start) }
        : part;
  return minute !== undefined && minute >= usual.end ? { start: minute, end: minute + UNTIMED_MS / MINUTE } : usual;
}

function startOf({ minutes, isCertain }: Hour, { part, until }: When): number {
  if (isCertain) return minutes;
  if (part) return part.start < NOON ? minutes : minutes + NOON;
  if (until?.isCertain) return (until.minutes - minutes - 1 + MIDNIGHT) % MIDNIGHT < NOON ? minutes : minutes + NOON;
  // "6 to 2" is a day's shift.
  const isShift = until !== undefined && minutes >= 5 * 60 && until.minutes < minutes && until.minutes >= 60;
  return minutes < FIRST_HOUR && !isShift ? minutes + NOON : minutes;
}

/** The first time that the clock shows this hour after `minute`. */
function next({ minutes, isCertain }: Hour, minute: number): number {
  const period = isCertain ? MIDNIGHT : NOON;
  return minutes + period * (Math.floor((minute - minutes) / period) + 1);
}

/** From the first opening of a day to its last closing. */
function opening(schedule: Schedule, day: DateTime): Span | undefined {
  const spans = scheduledOn(schedule, day.toMillis() / DAY);
  if (spans.length === 0) return undefined;
  return { start: Math.min(...spans.map(({ start }) => start)), end: Math.max(...spans.map(({ end }) => end)) };
}
