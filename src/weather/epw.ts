import Papa from 'papaparse';
import { mean } from '../core/arithmetic.ts';
import { HOUR } from '../core/duration.ts';
import { InvalidInput } from '../core/errors.ts';
import { parseNumber } from '../core/point.ts';
import { FORECAST_HOURS, type WeatherPoint } from '../core/weather.ts';

/** The irradiance is the mean of the hour that ends; the rest are as they stand at its end. */
type Hour = Partial<Omit<WeatherPoint, 'at'>>;

export type Epw = { place: string; utcOffsetMs: number; hours: Map<number, Hour> };

/** The column of each value, its range, and the least number that the format uses for "missing". */
const FIELDS = {
  temperature_c: { column: 6, least: -90, most: 70, missing: 99.9 },
  humidity_percent: { column: 8, least: 0, most: 110, missing: 999 },
  irradiance_w_m2: { column: 13, least: 0, most: 2000, missing: 9999 },
  wind_m_s: { column: 21, least: 0, most: 120, missing: 999 },
} as const;
const DATE = { month: [1, 12], day: [2, 31], hour: [3, 24] } as const;
/** A missing temperature takes the one before it, for no longer than this. */
const MAX_GAP_HOURS = 6;

const keyOf = (month: number, day: number, hourEnding: number): number => (month * 100 + day) * 100 + hourEnding;

/** A spreadsheet may have saved it with semicolons and decimal commas. No field of an EPW groups its thousands. */
const numberIn = (cell = ''): number | undefined => parseNumber(cell.replace(',', '.'));

/** Throws `InvalidInput`. The years are ignored, since a typical year takes each month from another. */
export function parseEpw(text: string): Epw {
  const [, delimiter] = /^\s*"?LOCATION"? *([,;\t|])/im.exec(text) ?? [];
  const rows = delimiter ? Papa.parse<string[]>(text.replace(/\r\n?/g, '\n'), { delimiter }).data : [];
  const lineOf = (name: string): number => rows.findIndex(([first]) => first?.trim().toUpperCase() === name);
  const [location, periods] = [rows[lineOf('LOCATION')], lineOf('DATA PERIODS')];
  if (!location || periods < 0) throw new InvalidInput('it is no EPW file, which has LOCATION and DATA PERIODS lines');
  const zone = numberIn(location[8]);
  if (zone === undefined || zone < -12 || zone > 14) {
    throw new InvalidInput('the ninth field of its LOCATION line must be its time zone, in hours from -12 to 14');
  }
  const perHour = numberIn(rows[periods]?.[2]) ?? 1;

  const records = new Map<number, Hour[]>();
  for (const [index, row] of rows.entries()) {
    if (index <= periods || row.every((cell) => cell.trim() === '')) continue;
    const [key, hour] = readRow(row, index + 1);
    const same = [...(records.get(key) ?? []), hour];
    if (same.length > perHour) {
      throw new InvalidInput(`line ${index + 1} repeats an earlier hour, and the file may hold only one year`);
    }
    records.set(key, same);
  }
  if (records.size === 0) throw new InvalidInput('it has no weather after its DATA PERIODS line');
  const hours = new Map([...records].map(([key, parts]) => [key, wholeHour(parts)]));
  if ([...hours.values()].every(({ temperature_c }) => temperature_c === undefined)) {
    throw new InvalidInput(`no hour has a temperature, in field ${FIELDS.temperature_c.column + 1}`);
  }
  return { place: location[1]?.trim() ?? '', utcOffsetMs: zone * HOUR, hours };
}

function readRow(row: string[], line: number): [key: number, hour: Hour] {
  const fault = (what: string, column: number): InvalidInput =>
    new InvalidInput(`line ${line}: field ${column + 1} must be ${what}, not "${row[column]?.slice(0, 20) ?? ''}"`);
  const [month = 0, day = 0, hourEnding = 0] = Object.entries(DATE).map(([name, [column, most]]) => {
    const value = numberIn(row[column]) ?? 0;
    if (!Number.isInteger(value) || value < 1 || value > most) throw fault(`the ${name}, from 1 to ${most}`, column);
    return value;
  });
  if (row.length <= FIELDS.wind_m_s.column) throw new InvalidInput(`line ${line} is cut short`);
  const values = Object.entries(FIELDS).flatMap(([name, { column, least, most, missing }]) => {
    const value = row[column]?.trim() === '' ? missing : (numberIn(row[column]) ?? Number.NaN);
    if (value >= missing) return [];
    if (!(value >= least && value <= most)) throw fault(`${name}, from ${least} to ${most}`, column);
    return [[name, value]];
  });
  return [keyOf(month, day, hourEnding), Object.fromEntries(values)];
}

function wholeHour(parts: Hour[]): Hour {
  return { ...parts.at(-1), irradiance_w_m2: meanOf(parts.map((part) => part.irradiance_w_m2)) };
}

function meanOf(values: (number | undefined)[]): number | undefined {
  const known = values.filter((value) => value !== undefined);
  return known.length === 0 ? undefined : mean(known);
}

/** `local` is the file's standard time, counted as if it were UTC. Most files have no 29 February. */
function hourEndingAt({ hours }: Epw, local: number): Hour | undefined {
  const start = new Date(local - HOUR);
  const [month, day, hour] = [start.getUTCMonth() + 1, start.getUTCDate(), start.getUTCHours() + 1];
  return hours.get(keyOf(month, day, hour)) ?? (month === 2 && day === 29 ? hours.get(keyOf(2, 28, hour)) : undefined);
}

/** From the hour before `wall`, for as long as the file goes on. Its standard time is `offsetMs` ahead of `wall`. */
export function epwHours(epw: Epw, wall: number, offsetMs: number): WeatherPoint[] {
  const first = Math.floor((wall + offsetMs) / HOUR) * HOUR;
  const points: WeatherPoint[] = [];
  for (let local = first; local <= first + (FORECAST_HOURS + 1) * HOUR; local += HOUR) {
    const [ending, next] = [hourEndingAt(epw, local), hourEndingAt(epw, local + HOUR)];
    let temperature_c = ending?.temperature_c;
    for (let back = 1; ending && temperature_c === undefined && back <= MAX_GAP_HOURS; back++) {
      temperature_c = hourEndingAt(epw, local - back * HOUR)?.temperature_c;
    }
    if (temperature_c === undefined) break;
    // An hour's mean belongs to its middle, as EnergyPlus also takes it.
    const irradiance_w_m2 = meanOf([ending?.irradiance_w_m2, next?.irradiance_w_m2]);
    points.push({ at: local - offsetMs, ...ending, temperature_c, irradiance_w_m2 });
  }
  return points;
}
