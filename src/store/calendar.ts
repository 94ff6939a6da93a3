import { DAY, SECOND } from '../core/duration.ts';
import { ROLLUP_MS } from './summary.ts';

export type Period = { start: number; end: number };

/** 1970-01-05, as a day number: periods of seven days start on a Monday. */
const FIRST_MONDAY = 4;

export const PERIOD_HINT = 'must be from 1s to 1d, or whole days up to 366d';

export function isPeriod(ms: number): boolean {
  return ms >= SECOND && ms <= 366 * DAY && (ms < DAY || ms % DAY === 0);
}

/**
 * The period that holds a moment. Periods shorter than a day start anew at each local midnight, and longer ones are
 * whole local days, so a day on which the clocks change is as long as it really was.
 */
export function periodsOf(everyMs: number, timeZone: string): (at: number) => Period {
  const format = new Intl.DateTimeFormat('sv-SE', { dateStyle: 'short', timeZone });
  const dayOf = (at: number): number => Date.parse(format.format(at)) / DAY;

  /** By bisection, since some zones skip midnight or have it twice. */
  function startOf(day: number): number {
    let [before, within] = [(day - 1) * DAY, (day + 1) * DAY];
    while (within - before > ROLLUP_MS) {
      const middle = before + Math.floor((within - before) / 2 / ROLLUP_MS) * ROLLUP_MS;
      if (dayOf(middle) < day) before = middle;
      else within = middle;
    }
    return within;
  }

  const length = Math.ceil(everyMs / DAY);
  let days: Period = { start: 0, end: 0 };
  return (at) => {
    if (at < days.start || at >= days.end) {
      const first = FIRST_MONDAY + Math.floor((dayOf(at) - FIRST_MONDAY) / length) * length;
      days = { start: startOf(first), end: startOf(first + length) };
    }
    if (everyMs >= DAY) return days;
    const start = days.start + Math.floor((at - days.start) / everyMs) * everyMs;
    return { start, end: Math.min(start + everyMs, days.end) };
  };
}
