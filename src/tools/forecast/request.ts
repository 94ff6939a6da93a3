// What the two forecast tools take and give.
import { z } from 'zod';
import { isoTime } from '../../core/clock.ts';
import { DAY, formatDuration, MINUTE } from '../../core/duration.ts';
import { InvalidInput } from '../../core/errors.ts';
import type { LocalClock, Outlook, Readings, Span } from '../../forecast/timeline.ts';
import type { Weather } from '../../forecast/weather.ts';
import { pointInput, timezoneInput } from '../series.ts';

const MAX_HORIZON_MS = 14 * DAY;
const MAX_STEPS = 10_080;

const column = z.string().max(200).optional();

export const forecastInput = {
  horizon_minutes: z
    .number()
    .positive()
    .max(MAX_HORIZON_MS / MINUTE)
    .optional()
    .describe('default 1440; a file of weather alone is forecast to its end'),
  point: pointInput.describe('whose history is forecast; not with --series'),
  step_minutes: z.literal([1, 5, 10, 15, 20, 30, 60]).optional().describe('default 15; a series keeps its own'),
  timezone: timezoneInput.describe("of a series (default: its times' offsets, or UTC)"),
  weather_columns: z
    .strictObject({
      temperature: column.describe("its column's heading"),
      irradiance: column.describe('likewise'),
      wind: column.describe('likewise'),
    })
    .optional()
    .describe('of a series (default: found by their names); {} uses none'),
  weather: z
    .array(
      z.object({
        time: z.iso.datetime({ offset: true }).transform(Date.parse).describe('in ISO 8601, with its offset'),
        temperature_c: z.number().min(-100).max(100).nullish().describe('of the air'),
        irradiance_w_m2: z.number().min(-100).max(2000).nullish().describe('global horizontal'),
        wind_m_s: z.number().min(0).max(150).nullish().describe('its speed'),
      }),
    )
    .min(1)
    .max(100_000)
    .optional()
    .describe("as weather_query gives it; it takes the place of the site's forecast"),
};
export type ForecastInput = z.output<z.ZodObject<typeof forecastInput>>;

/** All that a forecast starts from. `from` is the first step to show, which is after `start` where readings are late. */
export type Evidence = {
  history: Readings;
  weather: Weather;
  start: number;
  from: number;
  /** What to forecast where no horizon is asked for, if not a day. */
  horizonMs?: number;
  stepMs: number;
  clock: LocalClock;
  source: string | null;
  unit: string | null;
  warnings: string[];
};

const bound = z.number().nullable();
export const forecastOutput = {
  source: z.string().nullable().describe('the column or the point'),
  unit: z.string().nullable().describe('of a point'),
  step_minutes: z.number(),
  warnings: z.array(z.string()),
  forecast: z
    .array(z.object({ time: z.string(), value: z.number(), low: bound, high: bound }))
    .describe('"low" to "high" should hold 80 % of what comes'),
};

export function spanOf(
  { start, from, horizonMs = DAY, stepMs, clock }: Evidence,
  { horizon_minutes }: ForecastInput,
): Span {
  const wantedMs = horizon_minutes === undefined ? Math.min(horizonMs, MAX_HORIZON_MS) : horizon_minutes * MINUTE;
  const steps = Math.ceil(wantedMs / stepMs);
  if (steps > MAX_STEPS)
    throw new InvalidInput(
      `the horizon is ${steps} steps of ${formatDuration(stepMs)}, over the limit of ${MAX_STEPS}`,
    );
  return { start, stepMs, clock, steps: steps + Math.round((from - start) / stepMs) };
}

export function showForecast(
  evidence: Evidence,
  { estimates, warnings }: Outlook,
): z.input<z.ZodObject<typeof forecastOutput>> {
  const shown = (value: number): number => Number(value.toPrecision(7));
  const ifKnown = (value: number | undefined): number | null => (value === undefined ? null : shown(value));
  return {
    source: evidence.source,
    unit: evidence.unit,
    step_minutes: evidence.stepMs / MINUTE,
    warnings: [...evidence.warnings, ...warnings],
    forecast: estimates
      .filter(({ at }) => at >= evidence.from)
      .map(({ at, value, low, high }) => ({
        time: isoTime(at),
        value: shown(value),
        low: ifKnown(low),
        high: ifKnown(high),
      })),
  };
}
