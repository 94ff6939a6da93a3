import { expect, test } from 'vitest';
import { score } from '../../scripts/forecast/score.ts';
import { forecastGeneration } from '../../src/forecast/generation.ts';
import { solarOutput } from '../../src/forecast/plants.ts';
import { readSeries } from '../../src/series/csv.ts';
import { callTool, fileAt } from '../support/call-tool.ts';
import { needData } from '../support/needs.ts';
import { csv, noise, worst } from './series.ts';

const forecast = (input, data) => callTool('generation_forecast', input, data);
const values = ({ forecast }) => forecast.map(({ value }) => value);

test("on SERF East, given the irradiance, it halves the hourly error of yesterday's curve", (context) => {
  const output = readSeries(fileAt(needData(context, 'pv/serf_east_15min_ac_power.csv')));
  const irradiance = readSeries(fileAt(needData(context, 'pv/serf_east_psm3_data.csv'), 'ghi')).values;
  const choose = (midnights) => midnights.filter((_, day) => day % 3 === 0);
  const run = (past, span) => forecastGeneration(past, { irradiance }, span).estimates;
  expect(score({ ...output, naiveDays: 1, choose }, run).hourly).toBeLessThan(0.55);
});

test('a described plant follows the sun: east in the morning, and nothing at night', () => {
  const plant = { kind: 'pv', capacity: 10, latitude: 40, longitude: -105, tiltDeg: 40, azimuthDeg: 180 };
  const at = (hour, more) => solarOutput({ ...plant, ...more }, Date.UTC(2027, 2, 21, hour + 7), undefined);
  expect(at(12)).toBeGreaterThan(7.5);
  expect(at(12)).toBeLessThan(9);
  expect(at(8, { azimuthDeg: 90 })).toBeGreaterThan(4 * at(8, { azimuthDeg: 270 }));
  expect(at(23)).toBe(0);
});

const sun = ({ hour }) => Math.max(0, 900 * Math.sin(((hour - 6) * Math.PI) / 12 - 1e-9));
const ghi = (time) => sun(time) * (0.6 + 0.7 * noise(time.ordinal));
/** A wall shades it from 3 in the afternoon. */
const shaded = (time) => ghi(time) * (time.hour < 15 ? 0.005 : 0.001);

test('its history teaches the shade, and steps past the irradiance follow the history alone', async () => {
  const data = csv('time,kw,ghi', { rows: 21 * 24 }, (time, row) => [row < 480 ? shaded(time) : '', ghi(time)]);
  const result = await forecast({ horizon_minutes: 2880 }, data);
  expect(result.basis).toBe('history and weather');
  expect(worst(result.forecast.slice(0, 24), shaded)).toBeLessThan(0.1);
  expect(result.warnings[0]).toContain('no irradiance for 24 of the 48 steps');
  expect(values(result)[36]).toBeGreaterThan(1);
  expect([values(result)[2], values(result)[26]]).toEqual([0, 0]);
});

const power_curve = [
  { wind_m_s: 3, power: 0 },
  { wind_m_s: 13, power: 2000 },
  { wind_m_s: 25, power: 2000 },
];

test('a turbine follows its curve from cut-in to cut-out, in the wind at its hub', async () => {
  const speeds = [2, 8, 20, 26];
  const data = csv('time,wind_speed', { rows: 4 }, (_, row) => speeds[row]);
  const result = await forecast({ wind: { power_curve } }, data);
  expect(values(result)).toEqual([0, 1000, 2000, 0]);
  expect(result).toMatchObject({ basis: 'plant and weather', forecast: { 0: { low: null, high: null } } });
  const weather = [{ time: '2027-01-04T00:00:00Z', wind_m_s: 5 }];
  const [high] = values(await forecast({ wind: { power_curve, hub_height_m: 100 }, weather, horizon_minutes: 15 }));
  expect(high).toBeCloseTo((5 * 10 ** (1 / 7) - 3) * 200, 2);
});

test('a turbine that gives less than its curve is forecast to', async () => {
  const speed = (row) => 8 + 4 * Math.sin(row / 5);
  const power = (row) => 0.7 * 200 * (speed(row) - 3);
  const data = csv('time,kw,wind_speed', { rows: 264 }, (_, row) => [row < 240 ? power(row) : '', speed(row)]);
  expect(
    worst((await forecast({ wind: { power_curve } }, data)).forecast, (_, step) => power(240 + step)),
  ).toBeLessThan(5);
});

test('with no weather and no history it assumes a clear sky and says so, and gives no wind', async () => {
  const weather = [{ time: '2027-06-21T00:00:00Z', temperature_c: 20 }];
  const result = await forecast({ pv: { capacity: 5, latitude: 51, longitude: 0 }, weather });
  expect([result.basis, Math.round(values(result)[48]), values(result)[0]]).toEqual(['clear sky', 4, 0]);
  await expect(forecast({ wind: { power_curve }, weather })).rejects.toThrow('there is no wind for 96 of the 96 steps');
});

test('irradiance that is logged by another clock is moved to fit the output', async () => {
  const early = (time) => ghi(time.plus({ hours: 2 }));
  const data = csv('time,kw,ghi', { rows: 22 * 24 }, (time, row) => [row < 480 ? shaded(time) : '', early(time)]);
  expect(worst((await forecast({}, data)).forecast, shaded)).toBeLessThan(0.2);
});
