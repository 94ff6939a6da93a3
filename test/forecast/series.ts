// Made-up series whose future is known.
import { DateTime } from 'luxon';
import { fileOf } from '../support/call-tool.ts';

export const HOUR = 3_600_000;

/** From -0.5 to 0.5, and the same for the same number. */
export const noise = (n) => ((((Math.sin(n * 12.9898) * 43_758.5453) % 1) + 1) % 1) - 0.5;

/** `cells` is given each row's local time and its number. */
export function csv(header, { from = '2027-01-04', rows, minutes = 60, zone = 'UTC', format }, cells) {
  const start = DateTime.fromISO(from, { zone });
  const lines = Array.from({ length: rows }, (_, row) => {
    const time = start.plus({ minutes: row * minutes });
    return [format ? time.toFormat(format) : time.toISO(), cells(time, row)].flat().join();
  });
  return { series: fileOf([header, ...lines].join('\n')) };
}

export const office = ({ weekday, hour }) => (weekday < 6 && hour >= 8 && hour < 18 ? 50 : 10);

export const worst = (forecast, truth) =>
  Math.max(
    ...forecast.map(({ time, value }, step) => Math.abs(value - truth(DateTime.fromISO(time, { zone: 'UTC' }), step))),
  );
