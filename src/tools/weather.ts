import { z } from 'zod';
import { isoTime } from '../core/clock.ts';
import { HOUR, SECOND } from '../core/duration.ts';
import { Failure } from '../core/errors.ts';
import { FORECAST_HOURS, type Forecast, type WeatherPoint } from '../core/weather.ts';
import { defineTool, siteOf } from './tool.ts';

const figure = z.number().nullable();
const weather = z.object({
  time: z.string(),
  temperature_c: z.number(),
  irradiance_w_m2: figure,
  humidity_percent: figure,
  wind_m_s: figure,
});

const BASES: Record<Forecast['source'], string> = {
  sensors: "the site's sensors, repeating the last day, or the present until a day has been seen",
  epw: "a typical year's weather for this date, which is no forecast",
  'open-meteo': 'a forecast by Open-Meteo',
};

function shown({
  at,
  temperature_c,
  irradiance_w_m2,
  humidity_percent,
  wind_m_s,
}: WeatherPoint): z.input<typeof weather> {
  const round = (value: number): number => Math.round(value * 10) / 10;
  const known = (value: number | undefined): number | null => (value === undefined ? null : round(value));
  return {
    time: isoTime(at),
    temperature_c: round(temperature_c),
    irradiance_w_m2: known(irradiance_w_m2),
    humidity_percent: known(humidity_percent),
    wind_m_s: known(wind_m_s),
  };
}

export const weatherQuery = defineTool({
  name: 'weather_query',
  description: "Gives the site's outdoor weather now, and hour by hour ahead, with its source and age.",
  input: z.strictObject({ hours: z.int().min(0).max(FORECAST_HOURS).default(24).describe('how far ahead') }),
  output: z.object({
    source: z.enum(['sensors', 'epw', 'open-meteo']),
    basis: z.string(),
    perfect: z.boolean(),
    age_s: figure.describe('of a fetched forecast'),
    problem: z.string().nullable(),
    measured: weather.nullable().describe("what the site's sensors show now"),
    forecast: z.array(weather),
  }),
  run({ hours }, context) {
    const { wall } = siteOf(context).now();
    const forecast = context.services?.forecast();
    const { measured, problem } = context.services?.weatherNow() ?? {};
    if (!forecast) {
      throw new Failure(
        problem ?? 'there is no weather: the site file names no source under "weather", or none is fresh',
      );
    }
    const { source, perfect, fetchedAt } = forecast;
    return {
      source,
      basis: perfect ? 'the weather file of this simulation' : BASES[source],
      perfect,
      age_s: fetchedAt === undefined ? null : Math.round((wall - fetchedAt) / SECOND),
      problem: problem ?? null,
      measured: measured ? shown(measured) : null,
      forecast: forecast.hours.filter(({ at }) => at <= wall + hours * HOUR).map(shown),
    };
  },
});
