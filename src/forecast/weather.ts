// Turns the weather into drivers: series in which a load may be linear.
import { type Calendar, minus } from './profiles.ts';
import { quantilesOf } from './statistics.ts';
import type { Readings } from './timeline.ts';

export const WEATHER_KINDS = ['temperature', 'irradiance', 'wind'] as const;
export type WeatherKind = (typeof WEATHER_KINDS)[number];

/** Past and future. */
export type Weather = Partial<Record<WeatherKind, Readings>>;

const MAX_SHIFT_HOURS = 6;
/** How much better a shifted series must correlate. */
const SHIFT_GAIN = 0.03;
const MASS_HALF_LIFE_HOURS = 6;

/** The weather may be in any unit. */
export function driversOf(
  kind: WeatherKind,
  weather: Float64Array,
  load: Float64Array,
  calendar: Calendar,
): Float64Array[] {
  const series = aligned(weather, load, calendar.perDay);
  const [median = 0] = quantilesOf(series.subarray(0, calendar.pastDays * calendar.perDay), 0.5);
  if (kind === 'irradiance') return [series];
  if (kind === 'wind') return [series, series.map((speed) => 1 / (1 + Math.exp(4 - (4 * speed) / median)))];
  const keeps = 0.5 ** (24 / calendar.perDay / MASS_HALF_LIFE_HOURS);
  let mass = Number.NaN;
  const lagging = series.map((value) => {
    mass = Number.isNaN(mass) ? value : value + keeps * (mass - value);
    return mass;
  });
  return [series, series.map((value) => Math.max(0, value - median)), lagging];
}

/** A load lags its weather, and the two are often logged by different clocks. This takes the shift that fits best. */
export function aligned(weather: Float64Array, load: Float64Array, perDay: number): Float64Array {
  const shifted = (series: Float64Array, by: number): Float64Array => {
    const moved = new Float64Array(series.length).fill(Number.NaN);
    moved.set(series.subarray(Math.max(0, -by), series.length - Math.max(0, by)), Math.max(0, by));
    return moved;
  };
  const [cause, effect] = [minus(weather, shifted(weather, perDay)), minus(load, shifted(load, perDay))];
  let best = { by: 0, fit: Math.abs(correlation(cause, effect)) + SHIFT_GAIN };
  const most = Math.floor((MAX_SHIFT_HOURS * perDay) / 24);
  const stride = Math.ceil(perDay / 96);
  for (let by = -most; by <= most; by += stride) {
    const fit = Math.abs(correlation(shifted(cause, by), effect));
    if (fit > best.fit) best = { by, fit };
  }
  return shifted(weather, best.by).map((value, cell) => (Number.isNaN(value) ? weather[cell]! : value));
}

/** About zero, as both are changes from the day before. */
function correlation(a: Float64Array, b: Float64Array): number {
  let [ab, aa, bb] = [0, 0, 0];
  for (let cell = 0; cell < a.length; cell++) {
    const product = a[cell]! * b[cell]!;
    if (Number.isNaN(product)) continue;
    ab += product;
    aa += a[cell]! ** 2;
    bb += b[cell]! ** 2;
  }
  return ab / Math.sqrt(aa * bb);
}
