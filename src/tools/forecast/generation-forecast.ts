import { z } from 'zod';
import { isoTime } from '../../core/clock.ts';
import { InvalidInput } from '../../core/errors.ts';
import type { Plant } from '../../forecast/plants.ts';
import { compute } from '../compute.ts';
import { defineTool } from '../tool.ts';
import { evidenceFor } from './evidence.ts';
import { forecastInput, forecastOutput, showForecast, spanOf } from './request.ts';

const MAX_IRRADIANCE_W_M2 = 2000;

const power = z.number().min(0).max(1e12);
export const pvInput = z.strictObject({
  capacity: power.positive().describe("its peak power, in the unit of the forecast and of the plant's history"),
  latitude: z.number().min(-90).max(90).describe('north is positive'),
  longitude: z.number().min(-180).max(180).describe('east is positive'),
  tilt_deg: z.number().min(0).max(90).default(30).describe('from the horizontal'),
  azimuth_deg: z.number().min(0).max(360).optional().describe('clockwise from north (default: facing the equator)'),
});

const height = z.number().min(1).max(500);
export const windInput = z.strictObject({
  power_curve: z
    .array(
      z.strictObject({
        wind_m_s: z.number().min(0).max(150).describe('at the hub'),
        power: power.describe('the output there, in the unit of the forecast'),
      }),
    )
    .min(2)
    .max(1000)
    .refine(
      (curve) => curve.every(({ wind_m_s }, k) => wind_m_s > (curve[k - 1]?.wind_m_s ?? -1)),
      'the speeds must rise',
    )
    .describe('from cut-in to cut-out; outside it the turbine stands'),
  hub_height_m: height.optional().describe('with none, the wind is taken as it is at the hub'),
  wind_height_m: height.default(10).describe('at which the wind is given'),
});

const input = z
  .strictObject({
    ...forecastInput,
    pv: pvInput.optional().describe('the array'),
    wind: windInput.optional().describe('in its place, the turbine'),
  })
  .refine((given) => !given.pv || !given.wind, 'give either "pv" or "wind"');

export const generationForecastTool = defineTool({
  name: 'generation_forecast',
  description:
    "Forecasts PV from the weather, the sun's position and the plant's history, and wind from a power curve.",
  input,
  output: z.object({ basis: z.string().describe('what it is made from'), ...forecastOutput }),
  async run(given, context) {
    const plant = plantOf(given);
    const evidence = await evidenceFor(given, context, plant && (plant.kind === 'pv' ? 'irradiance' : 'wind'));
    const { history, weather } = evidence;
    const [at, glare] =
      [...((given.pv && weather.irradiance) ?? [])].find(([, own]) => own > MAX_IRRADIANCE_W_M2) ?? [];
    if (at !== undefined)
      throw new InvalidInput(`"pv" needs the irradiance in W/m², and at ${isoTime(at)} it is ${glare}`);
    if (given.pv && evidence.clock === 'UTC' && context.data.series && given.timezone === undefined)
      throw new InvalidInput('the series\' times have no offset, so the sun\'s position needs their "timezone"');
    const { forecastGenerationJob } = await import('../../forecast/generation.ts');
    const outlook = await compute(context, forecastGenerationJob, history, weather, spanOf(evidence, given), plant);
    return { basis: outlook.basis, ...showForecast(evidence, outlook) };
  },
});

function plantOf({ pv, wind }: z.output<typeof input>): Plant | undefined {
  if (pv) {
    const { capacity, latitude, longitude, tilt_deg, azimuth_deg = latitude < 0 ? 0 : 180 } = pv;
    return { kind: 'pv', capacity, latitude, longitude, tiltDeg: tilt_deg, azimuthDeg: azimuth_deg };
  }
  if (!wind) return undefined;
  const { power_curve, wind_height_m, hub_height_m = wind_height_m } = wind;
  const curve = power_curve.map(({ wind_m_s, power }) => ({ speed: wind_m_s, power }));
  return { kind: 'wind', curve, hubHeightM: hub_height_m, windHeightM: wind_height_m };
}
