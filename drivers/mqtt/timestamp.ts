import { DateTime } from 'luxon';
import { SECOND } from '../../src/core/duration.ts';
import { parseNumber } from '../../src/core/point.ts';

const ISO_WITH_ZONE = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d([.,]\d{1,9})?)?(Z|[+-]\d\d(:?\d\d)?)$/i;

/** From 2001 to 5138, so that seconds and milliseconds cannot be confused, and an uptime is neither. */
const EPOCH_S = { least: 1e9, most: 1e11 };

export const TIMESTAMP_FORMS = 'ISO 8601 with a zone, or epoch seconds or milliseconds';

/** Wall milliseconds. Undefined for anything but the `TIMESTAMP_FORMS`: a time with no zone could be hours out. */
export function parseTimestamp(found: unknown): number | undefined {
  if (typeof found === 'string' && ISO_WITH_ZONE.test(found)) {
    const time = DateTime.fromISO(found.toUpperCase().replace(' ', 'T'), { zone: 'utc' });
    return time.isValid ? time.toMillis() : undefined;
  }
  const number = typeof found === 'string' ? parseNumber(found) : found;
  if (typeof number !== 'number') return undefined;
  const seconds = [number, number / SECOND].find((value) => value >= EPOCH_S.least && value < EPOCH_S.most);
  return seconds === undefined ? undefined : Math.round(seconds * SECOND);
}

/** Whether a timestamp is from before a moment. One in whole seconds may stand for any part of its second. */
export function isBefore(timestamp: number, wall: number): boolean {
  return timestamp + (timestamp % SECOND === 0 ? SECOND : 1) <= wall;
}
