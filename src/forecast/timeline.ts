// Lays readings out by the local clock, in whole days that end where the forecast starts. NaN marks what is missing.
import { DAY, formatDuration, HOUR, MINUTE } from '../core/duration.ts';
import { InvalidInput } from '../core/errors.ts';
import { localTime, weekdayOf } from '../core/local-time.ts';

/** By wall time, oldest first. */
export type Readings = ReadonlyMap<number, number>;

/** A time zone, or the offsets from UTC that a file shows, oldest first. */
export type LocalClock = string | readonly { from: number; offsetMinutes: number }[];

/** The steps to forecast. No reading from `start` on is used. */
export type Span = { start: number; stepMs: number; steps: number; clock: LocalClock };

/** `low` and `high` should hold 80 % of what comes. They are undefined where there is nothing to judge by. */
export type Estimate = { at: number; value: number; low: number | undefined; high: number | undefined };
export type Outlook = { estimates: Estimate[]; warnings: string[] };

/** A series has `perDay` cells for each of `pastDays` and of `daysAhead`. */
export type Shape = { perDay: number; pastDays: number; daysAhead: number };

export type Timeline = Shape & {
  /** 1 in each cell of a Saturday or a Sunday. */
  weekend: Uint8Array;
  /** The cell of each step of the span. An hour that the clock repeats has the same cells twice. */
  cells: number[];
  /** The wall time at which a cell starts. */
  timeOf(cell: number): number;
  /** Of the past alone. */
  lay(readings: Readings): Float64Array;
  /** Past and future, joined by straight lines across gaps of up to three hours. */
  layWeather(readings: Readings): Float64Array;
};

const MAX_CELLS = 600_000;
const MAX_WEATHER_GAP_MS = 3 * HOUR;

export function timelineOf({ start, stepMs, steps, clock }: Span, firstAt: number, maxDays: number): Timeline {
  const perDay = DAY / stepMs;
  if (!Number.isInteger(perDay))
    throw new InvalidInput(`a forecast needs a step that divides a day, and this one is ${formatDuration(stepMs)}`);
  const local = (at: number): number => localOf(clock, at);
  const origin = stepMs === DAY ? local(start) : local(start - stepMs) + stepMs;
  const pastDays = Math.min(Math.ceil((origin - local(firstAt)) / DAY), maxDays, Math.floor(MAX_CELLS / perDay));
  const now = Math.max(1, pastDays) * perDay;
  const cellOf = (at: number): number => now + Math.round((local(at) - origin) / stepMs);
  const cells = Array.from({ length: steps }, (_, step) => Math.max(now, cellOf(start + step * stepMs)));
  const daysAhead = Math.floor((Math.max(...cells) - now) / perDay) + 1;
  const length = now + daysAhead * perDay;
  const [from, to] = [start - now * stepMs - DAY, start + (daysAhead + 1) * DAY];

  function lay(readings: Readings, until: number, cellCount: number): Float64Array {
    const series = new Float64Array(length).fill(Number.NaN);
    for (const [at, value] of readings) {
      const cell = at >= from && at < until ? cellOf(at) : -1;
      if (cell >= 0 && cell < cellCount) series[cell] = value;
    }
    return series;
  }
  return {
    perDay,
    pastDays: now / perDay,
    daysAhead,
    cells,
    weekend: new Uint8Array(length).map((_, cell) => Number(weekdayOf(origin + (cell - now) * stepMs) >= 5)),
    timeOf(cell) {
      const near = start + (cell - now) * stepMs;
      return near + (cell - cellOf(near)) * stepMs;
    },
    lay: (readings) => lay(readings, start, now),
    layWeather: (readings) => bridged(lay(readings, to, length), MAX_WEATHER_GAP_MS / stepMs),
  };
}

/** The wall time at which a step starts. Steps of a day keep to the clock, so one may last 23 or 25 hours. */
export function startOfStep({ start, stepMs, clock }: Omit<Span, 'steps'>, step: number): number {
  const at = start + step * stepMs;
  return stepMs === DAY ? at + (localOf(clock, start) - start) - (localOf(clock, at) - at) : at;
}

function localOf(clock: LocalClock, at: number): number {
  if (typeof clock === 'string') return localTime(clock, at);
  return at + (clock.findLast(({ from }) => from <= at) ?? clock[0]!).offsetMinutes * MINUTE;
}

/** Its last value is held for as long as the gap before it, so an hourly series covers its last hour. */
function bridged(series: Float64Array, most: number): Float64Array {
  let [last, gap] = [-Infinity, 0];
  for (let cell = 0; cell < series.length; cell++) {
    if (Number.isNaN(series[cell])) continue;
    gap = cell - last <= most ? cell - last : 0;
    for (let k = 1; k < gap; k++) series[last + k] = series[last]! + ((series[cell]! - series[last]!) * k) / gap;
    last = cell;
  }
  return gap > 1 ? series.fill(series[last]!, last, last + gap) : series;
}
