// A forecast's evidence, from the file of --series.
import { formatDuration, MINUTE } from '../../core/duration.ts';
import { InvalidInput } from '../../core/errors.ts';
import { conversion } from '../../core/units.ts';
import { type Readings, startOfStep } from '../../forecast/timeline.ts';
import { WEATHER_KINDS, type Weather, type WeatherKind } from '../../forecast/weather.ts';
import { readTable, type Series } from '../../series/csv.ts';
import type { DataFile } from '../tool.ts';
import type { Evidence, ForecastInput } from './request.ts';

/** These match a heading's words, in lower case and with single spaces. */
const HEADINGS: Record<WeatherKind, RegExp> = {
  temperature: /\b((air|out|outdoor|outside|amb|ambient)?temp(erature?)?[cf]?|oat|t2m|tamb|dry ?bulb)\b/,
  irradiance: /\b(ghi|(solar|global)?(irradiance|radiation)|insolation)\b/,
  wind: /\bwind ?(speed|m s|mph|km ?h)/,
};
const NOT_WEATHER =
  /\b(oil|winding|module|panel|cell|indoor|inside|room|zone|supply|return|water|dew|wet|set ?point|clear(sky)?|direct|diffuse)\b/;

const SPELT_UNITS: [WeatherKind, RegExp, { scale: number; offset: number } | undefined][] = [
  ['temperature', /(\b|temp)(f|deg ?f|fahrenheit)\b/, conversion('degF', 'degC')],
  ['temperature', /\b(k|kelvin)\b/, conversion('K', 'degC')],
  ['wind', /\bkm ?h\b/, { scale: 1 / 3.6, offset: 0 }],
  ['wind', /\bmph\b/, { scale: 0.44704, offset: 0 }],
];

function wordsOf(heading: string): string {
  return heading
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, ' ');
}

/** Where the column is itself the weather of `drivenBy`, there is no history, and the forecast is for the file's own times. */
export function fromFile(file: DataFile & { column?: string }, given: ForecastInput, drivenBy?: WeatherKind): Evidence {
  const table = readTable(file, given.timezone, given.timezone === undefined);
  const like = (kind: WeatherKind): string[] =>
    table.columns.filter((column) => HEADINGS[kind].test(wordsOf(column)) && !NOT_WEATHER.test(wordsOf(column)));
  const nameOf = (kind: WeatherKind): string | undefined =>
    given.weather_columns ? given.weather_columns[kind] : like(kind)[0];
  const besides = [...WEATHER_KINDS.flatMap(like), ...WEATHER_KINDS.flatMap((kind) => nameOf(kind) ?? [])];
  const isAllWeather = drivenBy && table.columns.every((column) => besides.includes(column));
  const { column, stepMs, values, offsets } = table.read(
    file.column ?? (isAllWeather ? nameOf(drivenBy) : undefined),
    besides,
  );
  if (given.step_minutes !== undefined && given.step_minutes * MINUTE !== stepMs)
    throw new InvalidInput(`a forecast keeps the step of its series, which is ${formatDuration(stepMs)}`);

  const weather: Weather = {};
  let isWeather = false;
  for (const kind of WEATHER_KINDS) {
    const name = nameOf(kind);
    const series = name === undefined ? undefined : table.read(name);
    if (series?.column === column && kind === drivenBy) isWeather = true;
    if (series && (series.column !== column || kind === drivenBy)) weather[kind] = converted(kind, series);
  }
  const times = [...values.keys()];
  const [first = 0, last = 0] = [times[0], times.at(-1)];
  const spanMs = last + stepMs - first;
  const clock = given.timezone ?? (offsets.length > 0 ? offsets : 'UTC');
  const start = isWeather ? first : startOfStep({ start: first, stepMs, clock }, spanMs / stepMs);
  return {
    history: isWeather ? new Map() : values,
    weather,
    start,
    from: start,
    horizonMs: isWeather ? spanMs : undefined,
    stepMs,
    clock,
    source: column,
    unit: null,
    warnings: [],
  };
}

function converted(kind: WeatherKind, { column, values }: Series): Readings {
  const [, , unit] = SPELT_UNITS.find(([own, spelling]) => own === kind && spelling.test(wordsOf(column))) ?? [];
  return unit ? new Map([...values].map(([at, value]) => [at, value * unit.scale + unit.offset])) : values;
}
