import { resolve } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../core/errors.ts';
import { durationWithin } from '../core/schema.ts';
import type { Problem } from '../core/suggest.ts';
import { conversion } from '../core/units.ts';
import { readUsersFile } from '../host/read-file.ts';
import { parseEpw } from '../weather/epw.ts';
import type { Sensor, WeatherSources } from '../weather/station.ts';
import { type Fault, faultsAt, type Points, unknownPoint } from './conditions.ts';

const MAX_FILE_MB = 20;

/** `scales` holds the units that core/units.ts does not know, in lower case and with no space. */
const SENSORS: Record<string, { gives: Sensor['gives']; unit: string; scales?: Record<string, number> }> = {
  temperature: { gives: 'temperature_c', unit: 'degC' },
  irradiance: { gives: 'irradiance_w_m2', unit: 'W/m2', scales: { 'w/m2': 1, 'w/m²': 1, 'w/m^2': 1 } },
  humidity: { gives: 'humidity_percent', unit: '%', scales: { '%rh': 1, percent: 1 } },
  wind: { gives: 'wind_m_s', unit: 'm/s', scales: { 'km/h': 1 / 3.6, mph: 0.44704, kn: 1852 / 3600 } },
};

const point = z.string().optional();
const url = z
  .url({ protocol: /^https?$/, error: 'expected the full URL of the service, ending in /v1/forecast', abort: true })
  .refine(
    (text) => !new URL(text).username && !new URL(text).password && !new URL(text).searchParams.has('apikey'),
    'keep secrets out of the URL; name an "api_key_file" instead',
  );

export const weatherSchema = z.strictObject({
  sensors: z
    .strictObject({
      temperature: z.string().describe('the point of the air temperature'),
      irradiance: point.describe('a point in W/m², global horizontal'),
      humidity: point.describe('a point in %'),
      wind: point.describe('a point in m/s, km/h, mph or kn'),
    })
    .optional()
    .describe("the site's own outdoor sensors"),
  epw: z.string().min(1).optional().describe('an EnergyPlus weather file'),
  open_meteo: z
    .strictObject({
      url: url.describe('the full URL, ending in /v1/forecast'),
      latitude: z.number().min(-90).max(90).describe('in degrees north'),
      longitude: z.number().min(-180).max(180).describe('in degrees east'),
      api_key_file: z.string().min(1).optional().describe("a file that holds a subscription's key"),
      every: durationWithin('10m', '1d').prefault('1h').describe('how often it fetches'),
      max_age: durationWithin('1h', '2d').prefault('24h').describe('how long a forecast is used'),
    })
    .refine(({ every, max_age }) => max_age > every, { path: ['max_age'], error: 'must be longer than "every"' })
    .optional()
    .describe('a forecast service; nothing is fetched without it'),
});

type Document = { weather?: z.output<typeof weatherSchema>; devices: Record<string, Record<string, unknown>> };

/** Paths start at `dir`. */
export function readWeather(document: Document, points: Points, dir: string, problems: Problem[]): WeatherSources {
  const { sensors = {}, epw: file, open_meteo: service } = document.weather ?? {};
  const fault = faultsAt(['weather'], problems);
  function read<T>(at: string[], name: string | undefined, parse: (text: string) => T): T | undefined {
    if (name === undefined) return undefined;
    const path = resolve(dir, name);
    let bytes: Buffer | undefined;
    try {
      bytes = readUsersFile(path, MAX_FILE_MB);
      // Only comments and place names hold other than ASCII, so a file in a legacy encoding reads as well.
      return parse(new TextDecoder().decode(bytes));
    } catch (error) {
      fault(at, bytes ? `${path}: ${messageOf(error)}` : messageOf(error));
      return undefined;
    }
  }

  const epw = read(['epw'], file, parseEpw);
  const perfect = Object.values(document.devices).some(({ driver }) => driver === 'energyplus');
  return {
    sensors: readSensors(sensors, points, fault),
    epw: epw && { ...epw, perfect },
    openMeteo: service && {
      url: service.url,
      latitude: service.latitude,
      longitude: service.longitude,
      apiKey: read(['open_meteo', 'api_key_file'], service.api_key_file, (text) => text.trim()),
      everyMs: service.every,
      maxAgeMs: service.max_age,
    },
  };
}

function readSensors(sensors: Record<string, string | undefined>, points: Points, fault: Fault): Sensor[] {
  return Object.entries(SENSORS).flatMap(([key, { gives, unit, scales = {} }]) => {
    const id = sensors[key];
    if (id === undefined) return [];
    const found = points.get(id);
    const own = found?.unit ?? unit;
    const [, scale] = Object.entries(scales).find(([name]) => name === own.toLowerCase().replaceAll(' ', '')) ?? [];
    const convert = scale === undefined ? conversion(own, unit) : { scale, offset: 0 };
    if (!found) fault(['sensors', key], unknownPoint(id, points));
    else if (found.type !== 'number') fault(['sensors', key], `${id} is not a number`);
    else if (!convert) fault(['sensors', key], `${id} is in ${own}, which cannot be turned into ${unit}`);
    else return { point: id, gives, ...convert };
    return [];
  });
}
