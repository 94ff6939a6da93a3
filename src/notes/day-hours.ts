import type { DateTime } from 'luxon';
import { DAY } from '../core/duration.ts';
import { type Schedule, type Span, scheduledOn } from '../core/schedule.ts';
import { dateOf } from '../language/days.ts';
import type { Hour } from '../language/hours.ts';
import { type Effect, NotUnderstood } from './note.ts';
import type { When } from './when.ts';

/** How long a note holds that gives no time, and one that gives only a start. */
export const UNTIMED_MINUTES = 240;
export const EVENT_MINUTES = 120;
export const MIDNIGHT = 1440;
const NOON = 720;
/** An hour with no am or pm is taken to fall in the twelve from this one: "at two" is 14:00. */
const FIRST_HOUR = 7 * 60;
const OFFICE_HOURS = { start: 8 * 60, end: 18 * 60 };

export type Setting = { now: DateTime; kind: Effect['kind']; schedule: Schedule | undefined };

/** The hours that a note covers on one of its days. */
export function hoursOn(day: DateTime, when: When, { now, kind, schedule }: Setting): Span {
  const { from, until, part, rest } = when;
  const open = schedule && opening(schedule, day);
  const usual = open ?? schedule?.week.flat()[0] ?? OFFICE_HOURS;
  const minute = day.equals(dateOf(now)) ? now.hour * 60 + now.minute : undefined;
  if (when.offset !== undefined && !from && !until) return besideUsual(when.offset, rest, kind, open);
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
    const end = next(until, Math.max(minute ?? 0, until.isCertain ? start : earliest));
    // "Warm it before 8" is to have it ready then.
    return end > start ? { start, end } : { start: end, end: end + EVENT_MINUTES };
  }
  if (part && part.start < NOON)
    return { start: kind === 'empty' ? 0 : Math.min(usual.start, OFFICE_HOURS.start), end: part.end };
  if (part && kind === 'empty' && /\b(?:at|from) ¤/.test(rest) && !/\b(?:closed|empty|out|away)\b/.test(rest))
    return { start: part.start, end: MIDNIGHT };
  if (part) return part;
  return minute !== undefined && minute >= usual.end ? { start: minute, end: minute + UNTIMED_MINUTES } : usual;
}

/** The hours that "opening an hour early", "closing an hour early" and the like add to a day, or take from it. */
function besideUsual(offset: number, rest: string, kind: Setting['kind'], open: Span | undefined): Span {
  if (!open) throw new NotUnderstood('the schedule has no hours on that day to count from; give the hour');
  const isEnd = /\b(?:clos|shut|leav|finish|stay|work|end|home|longer)/.test(rest);
  const isEmpty = isEnd === offset < 0;
  if (isEmpty !== (kind === 'empty')) throw new NotUnderstood('it is not clear which hours change; give the hour');
  if (isEnd) return isEmpty ? { start: open.end + offset, end: MIDNIGHT } : { start: open.end, end: open.end + offset };
  return isEmpty ? { start: 0, end: open.start + offset } : { start: open.start + offset, end: open.start };
}

export function startOf({ minutes, isCertain }: Hour, { part, until, rest }: When): number {
  if (isCertain) return minutes;
  // Lunch may start at 11:30.
  if (part) return part.start < NOON || (part.start === NOON && minutes >= 10 * 60) ? minutes : minutes + NOON;
  if (until?.isCertain) return (until.minutes - minutes - 1 + MIDNIGHT) % MIDNIGHT < NOON ? minutes : minutes + NOON;
  if (
    minutes >= 4 * 60 &&
    /\b(?:open(?:s|ing)? at|early|breakfast)\b/.test(rest) &&
    !/\b(?:clos|shut|leav|finish|home)/.test(rest)
  )
    return minutes;
  if (/\b(?:dinner|supper|party|drinks|concert)\b/.test(rest) && !until && minutes < 10 * 60) return minutes + NOON;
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
export function opening(schedule: Schedule, day: DateTime): Span | undefined {
  const spans = scheduledOn(schedule, day.toMillis() / DAY);
  if (spans.length === 0) return undefined;
  return { start: Math.min(...spans.map(({ start }) => start)), end: Math.max(...spans.map(({ end }) => end)) };
}

export function endOf(hour: Hour): number {
  return next(hour, hour.isCertain ? 0 : FIRST_HOUR - 1);
}
