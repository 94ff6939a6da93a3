import { Info } from 'luxon';
import { DAY, MINUTE } from './duration.ts';

const MAX_CACHED_DAYS = 64;

/** Each UTC day's offset in minutes, or NaN where the clocks change in it. Luxon is too slow to ask for each step. */
const offsets = new Map<string, Map<number, number>>();

/** What the site's clock shows at `wall`, as milliseconds to be read as if they were UTC. */
export function localTime(timezone: string, wall: number): number {
  const offsetAt = (time: number): number => Info.normalizeZone(timezone).offset(time);
  const day = Math.floor(wall / DAY);
  let days = offsets.get(timezone);
  if (!days || days.size > MAX_CACHED_DAYS) {
    days = new Map();
    offsets.set(timezone, days);
  }
  let offset = days.get(day);
  if (offset === undefined) {
    const first = offsetAt(day * DAY);
    offset = first === offsetAt((day + 1) * DAY) ? first : Number.NaN;
    days.set(day, offset);
  }
  return wall + (Number.isNaN(offset) ? offsetAt(wall) : offset) * MINUTE;
}

/** Of a local time, with 0 for Monday. */
export function weekdayOf(local: number): number {
  return (((Math.floor(local / DAY) + 3) % 7) + 7) % 7;
}
