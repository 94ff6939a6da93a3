import { formatDuration, SECOND } from '../../core/duration.ts';
import { formatValue, type Value } from '../../core/point.ts';

export const MISSING = '–';

/** Three decimals at most, but a small number is never shown as zero. */
export function amount(value: Value | null | undefined, unit?: string | null): string {
  if (value === null || value === undefined) return MISSING;
  if (typeof value !== 'number') return formatValue(value);
  return formatValue(Number(Math.abs(value) < 0.1 ? value.toPrecision(2) : value.toFixed(3)), unit);
}

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString('en')} ${number === 1 ? noun : plural}`;
}

export function between(time: string | null, other: string): string {
  if (time === null) return MISSING;
  const ms = Math.abs(Date.parse(other) - Date.parse(time));
  return ms < SECOND ? '<1s' : formatDuration(ms);
}

/** `no_data` as `no data`. */
export function words(name: string): string {
  return name.replaceAll('_', ' ');
}

const formats = new Map<string, Intl.DateTimeFormat>();

/** Such as `2027-01-04 10:00:00`. */
export function dateTime(time: string | number, timeZone: string): string {
  const format =
    formats.get(timeZone) ?? new Intl.DateTimeFormat('sv-SE', { dateStyle: 'short', timeStyle: 'medium', timeZone });
  formats.set(timeZone, format);
  return format.format(new Date(time));
}
