import { DateTime, FixedOffsetZone, type Zone } from 'luxon';
import { DAY, HOUR, MINUTE } from '../core/duration.ts';

/** A time as a file spells it. Where `isUnordered`, the file has yet to show whether `day` and `month` are swapped. */
export type Stamp = {
  year: number;
  month: number;
  day: number;
  isUnordered: boolean;
  /** Since midnight. */
  ms: number;
  offsetMinutes?: number;
};

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const DATE = /^(\d{1,4}|[a-z]{3,9})[-/. ]+(\d\d?|[a-z]{3,9})[-/., ]+(\d{1,4})(?:(?:t|,? +)(.+))?$/;
/** A zone's letters, such as CST, stand for several offsets, so such a time counts as one with none. */
const CLOCK =
  /^(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? *(?:([ap])\.?m\.?)? *(?:(z|utc|gmt)?(?:([+-])(\d\d):?(\d\d)?)?|[a-z]{2,3}t)$/;

export const isClock = (text: string): boolean => CLOCK.test(text.toLowerCase());

const monthOf = (text: string): number => Number(text) || MONTHS.indexOf(text.slice(0, 3)) + 1;

/** Undefined for what is no time. Ten digits are Unix seconds, and thirteen milliseconds. */
export function readStamp(text: string): Stamp | undefined {
  if (/^[12]\d{9}(\d{3})?$/.test(text)) {
    return { year: 1970, month: 1, day: 1, isUnordered: false, ms: Number(text.padEnd(13, '0')), offsetMinutes: 0 };
  }
  const [, a, b = '', c = '', clock = '0:00'] = DATE.exec(text.toLowerCase()) ?? [];
  const [, hours, minutes, seconds = '0', half, utc, sign, offsetHours, offsetRest = 0] = CLOCK.exec(clock) ?? [];
  if (a === undefined || hours === undefined || Number(hours) > (half ? 12 : 24)) return undefined;
  const [isYearFirst, isMonthFirst] = [/^\d{4}$/.test(a), /^[a-z]/.test(a)];
  if (!isYearFirst && c.length !== 2 && c.length !== 4) return undefined;
  const [year, month, day] = isYearFirst ? [a, b, c] : isMonthFirst ? [c, a, b] : [c, b, a];
  const hour = half ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours);
  const stamp = {
    year: Number(year) + (year.length === 2 ? 2000 : 0),
    month: monthOf(month),
    day: Number(day),
    // With dots the day comes first everywhere.
    isUnordered: !isYearFirst && /^\d+[-/ ]+\d/.test(text),
    ms: Math.round(((hour * 60 + Number(minutes)) * 60 + Number(seconds.replace(',', '.'))) * 1000),
    offsetMinutes: sign ? Number(`${sign}1`) * (Number(offsetHours) * 60 + Number(offsetRest)) : utc ? 0 : undefined,
  };
  return stamp.month > 0 && stamp.day > 0 ? stamp : undefined;
}

/**
 * The moments that a stamp may mean: two in the hour that a clock repeats, and none for a date that does not exist.
 * It keeps each day's offset, since asking a zone for one is slow.
 */
export function momentReader(zone: Zone | string): (stamp: Stamp, isMonthFirst: boolean) => number[] {
  const steady = new Map<number, number | undefined>();
  return ({ year, ms, offsetMinutes, isUnordered, ...date }, isMonthFirst) => {
    const [month, day] = isUnordered && isMonthFirst ? [date.day, date.month] : [date.month, date.day];
    const midnight = Date.UTC(year, month - 1, day);
    if (month > 12 || new Date(midnight).getUTCDate() !== day) return [];
    if (offsetMinutes === undefined && !steady.has(midnight)) {
      const [first, last] = [-1, 2].map((days) => DateTime.fromMillis(midnight + days * DAY, { zone }).offset);
      steady.set(midnight, first === last ? first : undefined);
    }
    const offset = offsetMinutes ?? steady.get(midnight);
    if (offset !== undefined) return [midnight + ms - offset * MINUTE];
    const local = DateTime.fromMillis(midnight + ms, { zone: FixedOffsetZone.utcInstance });
    const moments = local.setZone(zone, { keepLocalTime: true }).getPossibleOffsets();
    return moments.map((moment) => moment.toMillis()).sort((a, b) => a - b);
  };
}

/** Whether a stamp with no offset, read as UTC at `at`, is in the small hours of a Sunday on which clocks may go back. */
export function mayBeRepeated({ ms, offsetMinutes }: Stamp, at: number): boolean {
  const date = new Date(at);
  const [month, day] = [date.getUTCMonth() + 1, date.getUTCDate()];
  const isSeason = (month === 10 && day >= 25) || ((month === 11 || month === 4) && day <= 7);
  return offsetMinutes === undefined && isSeason && date.getUTCDay() === 0 && ms >= HOUR && ms <= 4 * HOUR;
}
