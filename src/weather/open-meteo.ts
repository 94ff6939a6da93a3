import { z } from 'zod';
import { HOUR, SECOND } from '../core/duration.ts';
import { causeOf } from '../core/errors.ts';
import { jsonIn } from '../core/parse.ts';
import type { WeatherPoint } from '../core/weather.ts';

export type Endpoint = { url: string; latitude: number; longitude: number; apiKey?: string };

const TIMEOUT_MS = 20 * SECOND;
const MAX_ANSWER_BYTES = 1e6;

const column = (least: number, most: number) => z.array(z.number().min(least).max(most).nullable());
const hourly = z.object({
  time: z.array(z.int()),
  temperature_2m: column(-90, 70),
  // The plain `shortwave_radiation` is the mean of the hour before.
  shortwave_radiation_instant: column(-50, 2000).optional(),
  relative_humidity_2m: column(0, 110).optional(),
  wind_speed_10m: column(0, 120).optional(),
});
const answerSchema = z.object({
  hourly_units: z.object({ temperature_2m: z.literal('°C'), wind_speed_10m: z.literal('m/s').optional() }),
  hourly,
});

function requestUrl({ url, latitude, longitude, apiKey }: Endpoint): URL {
  const request = new URL(url);
  const query = {
    latitude,
    longitude,
    hourly: Object.keys(hourly.shape).slice(1).join(','),
    temperature_unit: 'celsius',
    wind_speed_unit: 'ms',
    timeformat: 'unixtime',
    // Days start at midnight, so three days are left at the least.
    forecast_days: 4,
    ...(apiKey && { apikey: apiKey }),
  };
  for (const [key, value] of Object.entries(query)) request.searchParams.set(key, String(value));
  return request;
}

async function bodyOf(response: Response): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_ANSWER_BYTES) throw new Error('its answer is over 1 MB');
    chunks.push(chunk);
  }
  return jsonIn(Buffer.concat(chunks).toString());
}

/** The unbroken run of hours from the one before `wall`. An error's message is fit to show, and holds no key. */
export async function fetchForecast(endpoint: Endpoint, wall: number, signal: AbortSignal): Promise<WeatherPoint[]> {
  try {
    const response = await fetch(requestUrl(endpoint), {
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
      // The key must not follow a redirect to a host that the site file does not name.
      redirect: 'manual',
    });
    const body = await bodyOf(response);
    if (response.ok) return hoursOf(body, wall);
    const reason = z.object({ reason: z.string() }).safeParse(body).data?.reason.slice(0, 200);
    throw new Error(`HTTP ${response.status}${reason ? `: ${reason}` : ''}`);
  } catch (error) {
    const message = causeOf(error);
    throw new Error(endpoint.apiKey ? message.replaceAll(endpoint.apiKey, '…') : message);
  }
}

function hoursOf(body: unknown, wall: number): WeatherPoint[] {
  const { data, error } = answerSchema.safeParse(body);
  if (!data) {
    const [issue] = error.issues;
    const where = issue?.path.length ? ` (${issue.path.join('.')}: ${issue.message})` : '';
    throw new Error(`its answer is no Open-Meteo forecast${where}`);
  }
  const { time, temperature_2m, shortwave_radiation_instant, relative_humidity_2m, wind_speed_10m } = data.hourly;
  const points: WeatherPoint[] = [];
  for (const [index, seconds] of time.entries()) {
    const [at, temperature_c] = [seconds * SECOND, temperature_2m[index]];
    if (at <= wall - HOUR) continue;
    const last = points.at(-1);
    if (typeof temperature_c !== 'number' || (last ? at !== last.at + HOUR : at > wall)) break;
    const irradiance = shortwave_radiation_instant?.[index] ?? undefined;
    points.push({
      at,
      temperature_c,
      irradiance_w_m2: irradiance && Math.max(0, irradiance),
      humidity_percent: relative_humidity_2m?.[index] ?? undefined,
      wind_m_s: wind_speed_10m?.[index] ?? undefined,
    });
  }
  if (points.length < 2)
    throw new Error("its forecast has no temperature for the present; is this host's clock right?");
  return points;
}
