import { hundredths } from '../core/arithmetic.ts';
import { DAY, HOUR } from '../core/duration.ts';
import { FORECAST_HOURS, type WeatherPoint } from '../core/weather.ts';

/** How long the gap between a forecast and the site's own sensor takes to fall to a third. */
const FADE_MS = 12 * HOUR;

/** Moves the temperatures so that they start from the measured one. */
export function anchored(hours: WeatherPoint[], measured: WeatherPoint): WeatherPoint[] {
  const [before, after] = hours;
  if (!before || !after) return hours;
  const share = (measured.at - before.at) / (after.at - before.at);
  const gap = measured.temperature_c - (before.temperature_c + share * (after.temperature_c - before.temperature_c));
  return hours.map((hour) => {
    const left = Math.exp(-Math.max(0, hour.at - after.at) / FADE_MS);
    return { ...hour, temperature_c: hundredths(hour.temperature_c + gap * left) };
  });
}

/** Each hour as it was a day before. Until a whole day has been seen, the present lasts. */
export function persistence(seen: readonly WeatherPoint[], measured: WeatherPoint): WeatherPoint[] {
  const first = Math.floor(measured.at / HOUR) * HOUR;
  const times = Array.from({ length: FORECAST_HOURS + 2 }, (_, index) => first + index * HOUR);
  const day = new Map(seen.filter(({ at }) => at >= first - DAY && at < first).map((hour) => [hour.at % DAY, hour]));
  // An hour that is missing, as after a restart, takes its neighbour's weather.
  const repeated = times.flatMap((at) => {
    const hour = day.get(at % DAY) ?? day.get((at - HOUR) % DAY);
    return hour ? { ...hour, at } : [];
  });
  if (repeated.length === times.length) return anchored(repeated, measured);
  // The sun does not stay where it is, so only the present hour has an irradiance.
  return times.map((at) => ({ ...measured, at, ...(at > first + HOUR && { irradiance_w_m2: undefined }) }));
}
