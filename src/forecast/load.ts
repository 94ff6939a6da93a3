import { isoTime } from '../core/clock.ts';
import { DAY, formatDuration, HOUR } from '../core/duration.ts';
import { Failure } from '../core/errors.ts';
import { job } from '../core/job.ts';
import { estimatesOf } from './days.ts';
import { detailModel } from './detail.ts';
import { hourlyModel } from './hourly.ts';
import { dayOf } from './profiles.ts';
import { coarsened, withoutGlitches } from './statistics.ts';
import { type Estimate, type Outlook, type Readings, type Span, type Timeline, timelineOf } from './timeline.ts';
import { driversOf, WEATHER_KINDS, type Weather, type WeatherKind } from './weather.ts';

const HISTORY_DAYS = 240;
const MIN_RISES = 48;
const MIN_READINGS = 3;
const SHORT_MS = 14 * DAY;

/** `weatherUsed` names what took part, in at least the first step. */
export type LoadOutlook = Outlook & { weatherUsed: WeatherKind[] };

/** One set of settings serves every load: all else is learnt from its own past. */
export function forecastLoad(history: Readings, weather: Weather, span: Span): LoadOutlook {
  const timeline = timelineOf(span, history.keys().next().value ?? span.start, HISTORY_DAYS);
  const load = withoutGlitches(timeline.lay(history));
  const count = load.reduce((sum, value) => sum + Number(!Number.isNaN(value)), 0);
  if (count < MIN_READINGS)
    throw new Failure(
      `a forecast needs ${MIN_READINGS} recent readings, and there are ${count} in the ${HISTORY_DAYS} days before ${isoTime(span.start)}`,
    );
  const warnings: string[] = [];
  if (isRunningTotal(load))
    warnings.push(
      "the readings never fall, like a meter's running total; forecast a power, or the energy of each step",
    );
  if (count * span.stepMs < SHORT_MS)
    warnings.push(
      `with only ${formatDuration(count * span.stepMs)} of history, the forecast and its interval are rough`,
    );

  const known = new Map<WeatherKind, Float64Array>();
  for (const kind of WEATHER_KINDS) {
    const series = weather[kind] && timeline.layWeather(weather[kind]);
    if (!series) continue;
    if (Number.isNaN(series[timeline.cells[0]!])) warnings.push(`the ${kind} is not used, as it has no values ahead`);
    else if (series.some((value, cell) => !Number.isNaN(value + load[cell]!))) known.set(kind, series);
    else warnings.push(`the ${kind} is not used, as it has no past to learn from`);
  }
  const estimates = estimate(load, known, timeline, span);
  const isBare = timeline.cells.map((cell) => [...known.values()].some((series) => Number.isNaN(series[cell])));
  const weatherUsed = [...known.keys()];
  if (!isBare.includes(true)) return { estimates, warnings, weatherUsed };

  const bare = estimate(load, new Map(), timeline, span);
  warnings.push(`the weather is missing in ${isBare.filter(Boolean).length} steps, which are forecast without it`);
  return { estimates: estimates.map((own, step) => (isBare[step] ? bare[step]! : own)), warnings, weatherUsed };
}
export const forecastLoadJob = job(import.meta.url, { forecastLoad });

function estimate(
  load: Float64Array,
  weather: Map<WeatherKind, Float64Array>,
  timeline: Timeline,
  span: Span,
): Estimate[] {
  const { perDay, pastDays, weekend } = timeline;
  let perBin = Math.max(1, Math.floor(HOUR / span.stepMs));
  while (perDay % perBin !== 0) perBin--;
  const calendar = {
    ...timeline,
    perDay: perDay / perBin,
    weekend: weekend.filter((_, cell) => cell % perBin === perBin >> 1),
  };
  const means = coarsened(load, perBin);
  const drivers = [...weather].flatMap(([kind, series]) => driversOf(kind, coarsened(series, perBin), means, calendar));
  const hourly = hourlyModel(means, drivers, calendar);
  const detail = perBin > 1 ? detailModel(load, timeline, perBin) : (coarse: Float64Array[]) => coarse;
  const floor = load.some((value) => value < 0) ? -Infinity : 0;
  return estimatesOf(span, timeline, { past: load, floor }, (ahead) =>
    detail(hourly(ahead), ahead).map((forecast, index, { length }) => {
      const day = pastDays - length + 1 + index + ahead;
      return { forecast, actual: dayOf(load, timeline, day), kind: weekend.subarray(day * perDay, (day + 1) * perDay) };
    }),
  );
}

/** No load rises so many times without falling once. */
function isRunningTotal(load: Float64Array): boolean {
  const known = load.filter((value) => !Number.isNaN(value));
  const changes = known.subarray(1).map((value, before) => value - known[before]!);
  return changes.every((change) => change >= 0) && changes.filter((change) => change > 0).length >= MIN_RISES;
}
