// What the days before an origin suggest for a day after it. An origin is the start of a day of the timeline.
import { meanOf } from './statistics.ts';
import type { Shape } from './timeline.ts';

export type Calendar = Shape & { weekend: Uint8Array };

/** A mean of the same time of day, in which a day counts `keeps` times the day after it. */
export type Profile = { keeps: number; days: number; of: 'all' | 'kind' | 'weekday' };

export const RECENT: Profile = { keeps: 0.8, days: 28, of: 'all' };
export const YESTERDAY: Profile = { keeps: 0.01, days: 7, of: 'all' };
/** Of working days, or of weekends. */
export const LIKE_DAYS: Profile = { keeps: 0.88, days: 42, of: 'kind' };

/** The day that lies `ahead` days after the origin's. Where the profile's days are all missing, the cell is NaN. */
export function profileOf(
  series: Float64Array,
  { perDay, weekend }: Calendar,
  { keeps, days, of }: Profile,
  origin: number,
  ahead: number,
): Float64Array {
  const [sums, weights] = [new Float64Array(perDay), new Float64Array(perDay)];
  const target = (origin + ahead) * perDay;
  for (let day = origin - 1, weight = 1; day >= Math.max(0, origin - days); day--, weight *= keeps) {
    if (of === 'weekday' && (origin + ahead - day) % 7 !== 0) continue;
    for (let cell = 0, at = day * perDay; cell < perDay; cell++, at++) {
      const value = series[at]!;
      if (Number.isNaN(value) || (of === 'kind' && weekend[at] !== weekend[target + cell])) continue;
      sums[cell]! += weight * value;
      weights[cell]! += weight;
    }
  }
  for (let cell = 0; cell < perDay; cell++) sums[cell]! /= weights[cell]!;
  return sums;
}

/** The median of the like days of a fortnight, which a holiday does not move. */
export function medianOf(
  series: Float64Array,
  { perDay, weekend }: Calendar,
  origin: number,
  ahead: number,
): Float64Array {
  const values = new Float64Array(14);
  return new Float64Array(perDay).map((_, cell) => {
    let count = 0;
    for (let at = (origin - 1) * perDay + cell, back = 0; at >= 0 && back < values.length; at -= perDay, back++)
      if (!Number.isNaN(series[at]) && weekend[at] === weekend[(origin + ahead) * perDay + cell])
        values[count++] = series[at]!;
    const sorted = values.subarray(0, count).sort();
    return count > 0 ? (sorted[count >> 1]! + sorted[(count - 1) >> 1]!) / 2 : Number.NaN;
  });
}

export function dayOf(series: Float64Array, { perDay }: Shape, day: number): Float64Array {
  return day < 0 ? new Float64Array(perDay).fill(Number.NaN) : series.subarray(day * perDay, (day + 1) * perDay);
}

export function minus(a: Float64Array, b: Float64Array): Float64Array {
  const difference = new Float64Array(a.length);
  for (let cell = 0; cell < a.length; cell++) difference[cell] = a[cell]! - b[cell]!;
  return difference;
}

/** A day over which `value` dies away, with a time constant in hours. */
export function fading(value: number, perDay: number, hours: number): Float64Array {
  const [day, keeps] = [new Float64Array(perDay), Math.exp(-24 / perDay / hours)];
  for (let cell = 0, left = value; cell < perDay; cell++, left *= keeps) day[cell] = left;
  return day;
}

/** How the day before the origin departed from a profile: cell by cell, at its end, in its last six hours and in all. */
export function departureOf(
  series: Float64Array,
  calendar: Calendar,
  profile: Profile,
  origin: number,
): { cells: Float64Array; last: number; late: number; whole: number } {
  const cells = minus(dayOf(series, calendar, origin - 1), profileOf(series, calendar, profile, origin - 1, 0));
  return { cells, last: cells.at(-1)!, late: meanOf(cells, Math.floor(0.75 * cells.length)), whole: meanOf(cells) };
}
