// Gathers what a forecast starts from: a file, a point's history and the site's weather, or the input alone.
import { DAY, formatDuration, HOUR, MINUTE } from '../../core/duration.ts';
import { Failure, InvalidInput } from '../../core/errors.ts';
import { localTime } from '../../core/local-time.ts';
import { WEATHER_KINDS, type WeatherKind } from '../../forecast/weather.ts';
import { meansOf, sourceOf, unitOf } from '../series.ts';
import type { SiteView } from '../site-view.ts';
import type { ToolContext } from '../tool.ts';
import { fromFile } from './from-file.ts';
import type { Evidence, ForecastInput } from './request.ts';

const KEYS = { temperature: 'temperature_c', irradiance: 'irradiance_w_m2', wind: 'wind_m_s' } as const;
const HISTORY_MS = 240 * DAY;
/** Periods of under a quarter of an hour are worked out from every sample, which is slow. */
const FINE_HISTORY_MS = 14 * DAY;
const MAX_SILENCE_MS = DAY;
const MAX_WEATHER_GAP_MS = 6 * HOUR;

/** `drivenBy` is the weather that a described plant needs. With it, no history is needed. */
export async function evidenceFor(
  given: ForecastInput,
  context: ToolContext,
  drivenBy?: WeatherKind,
): Promise<Evidence> {
  const isBare = drivenBy && given.point === undefined && !context.data.series;
  const source = isBare ? undefined : sourceOf(given.point, context);
  if (source && 'file' in source) return withWeather(fromFile(source.file, given, drivenBy), given.weather);
  if (given.weather_columns) throw new InvalidInput('"weather_columns" needs --series');

  const stepMs = (given.step_minutes ?? 15) * MINUTE;
  const clock = context.site?.facts().timezone ?? 'UTC';
  const first = given.weather?.reduce((least, { time }) => Math.min(least, time), Infinity);
  const wall = context.site?.now().wall;
  const from =
    (source ? undefined : first) ?? (wall === undefined ? undefined : wall - (localTime(clock, wall) % stepMs));
  if (from === undefined) throw new InvalidInput('give --series FILE or "weather", or run the daemon of a site');
  const evidence: Evidence = {
    history: new Map(),
    weather: {},
    start: from,
    from,
    stepMs,
    clock,
    source: null,
    unit: null,
    warnings: [],
  };
  if (source) await addHistory(evidence, source, context, drivenBy !== undefined);

  // The other sources repeat a day or a typical year, which says nothing of what will come.
  const forecast = context.services?.forecast();
  const hours = forecast && (forecast.perfect || forecast.source === 'open-meteo') ? forecast.hours : [];
  return withWeather(evidence, given.weather ?? hours.map((hour) => ({ ...hour, time: hour.at })));
}

async function addHistory(
  evidence: Evidence,
  { site, point }: { site: SiteView; point: string },
  { services }: ToolContext,
  isOptional: boolean,
): Promise<void> {
  const { stepMs, from, warnings } = evidence;
  const sinceMs = stepMs % (15 * MINUTE) === 0 ? HISTORY_MS : FINE_HISTORY_MS;
  Object.assign(evidence, { source: point, unit: unitOf(site, point) });
  const history = await meansOf(site, point, sinceMs, stepMs);
  const end = ([...history.keys()].at(-1) ?? -Infinity) + stepMs;
  if (from - end > MAX_SILENCE_MS) {
    const why = `${point} has no good reading of the last day, in a step that has ended`;
    if (!isOptional) throw new Failure(why);
    warnings.push(why);
    return;
  }
  if (end < from) warnings.push(`${point} has had no good reading for ${formatDuration(from - end)}`);
  Object.assign(evidence, { history, start: end });

  for (const kind of WEATHER_KINDS) {
    const sensor = services?.weatherSensors?.find(({ gives }) => gives === KEYS[kind]);
    // An agent sees only the points that it is granted.
    if (!sensor || !site.points().some(({ id }) => id === sensor.point)) continue;
    const means = await meansOf(site, sensor.point, sinceMs, stepMs);
    evidence.weather[kind] = new Map([...means].map(([at, mean]) => [at, mean * sensor.scale + sensor.offset]));
  }
}

/** Each step takes the weather at its middle, between the two moments around it. What was measured stays. */
function withWeather(evidence: Evidence, moments: ForecastInput['weather'] = []): Evidence {
  const { start, stepMs } = evidence;
  for (const kind of WEATHER_KINDS) {
    const known = moments
      .flatMap(({ time, [KEYS[kind]]: value }) => (typeof value === 'number' ? { time, value } : []))
      .sort((a, b) => a.time - b.time);
    if (known.length === 0) continue;
    const steps = new Map<number, number>();
    for (const [index, { time, value }] of known.entries()) {
      const next = known[index + 1];
      const isJoined = next && next.time - time <= MAX_WEATHER_GAP_MS;
      // The last is held for as long as the one before it.
      const heldMs = Math.max(stepMs, Math.min(HOUR, time - (known[index - 1]?.time ?? -Infinity)));
      const to = isJoined ? next : { time: time + heldMs, value };
      for (let at = start + Math.ceil((time - start) / stepMs - 0.5) * stepMs; at + stepMs / 2 < to.time; at += stepMs)
        steps.set(at, value + ((to.value - value) * (at + stepMs / 2 - time)) / (to.time - time));
    }
    evidence.weather[kind] = new Map([...steps, ...(evidence.weather[kind] ?? [])].sort(([a], [b]) => a - b));
  }
  return evidence;
}
