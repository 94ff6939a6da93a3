import { DateTime } from 'luxon';
import { expect, test } from 'vitest';
import { score } from '../../scripts/forecast/score.ts';
import { forecastLoad } from '../../src/forecast/load.ts';
import { readSeries } from '../../src/series/csv.ts';
import { callTool, fileAt, fileOf } from '../support/call-tool.ts';
import { needData } from '../support/needs.ts';
import { csv, HOUR, noise, office, worst } from './series.ts';

const forecast = (data, input = {}) => callTool('load_forecast', input, data);

test('on a real school it beats the mean of the week before, and its intervals hold about 80 %', (context) => {
  const school = readSeries(fileAt(needData(context, 'load/nmecr/school_2018.csv'), 'eload_kwh'));
  const choose = (midnights) => midnights.slice(-120).filter((_, day) => day % 5 === 0);
  const { hourly, coverage } = score(
    { ...school, naiveDays: 7, choose },
    (past, span) => forecastLoad(past, {}, span).estimates,
  );
  expect(hourly).toBeLessThan(0.85);
  expect(Math.abs(coverage - 0.8)).toBeLessThan(0.08);
});

test('no reading from the start on changes a forecast, and neither does the horizon', () => {
  const all = Array.from({ length: 2000 }, (_, step) => [(step * HOUR) / 4, 20 + 9 * noise(step)]);
  const span = { start: all[1900][0], stepMs: HOUR / 4, steps: 8, clock: 'UTC' };
  const { estimates } = forecastLoad(new Map(all.slice(0, 1900)), {}, span);
  expect(forecastLoad(new Map(all), {}, { ...span, steps: 200 }).estimates.slice(0, 8)).toEqual(estimates);
});

test('a week ahead follows working days and weekends, through gaps, a glitch and negative values', async () => {
  const cell = (time, row) =>
    row === 800 ? 6.5e7 : noise(row) > 0.4 || (row > 600 && row < 700) ? '' : office(time) - 30;
  const result = await forecast(csv('time,kw', { rows: 35 * 24 }, cell), { horizon_minutes: 7 * 1440 });
  expect([result.forecast.length, result.forecast[0].time]).toEqual([168, '2027-02-08T00:00:00.000Z']);
  expect(worst(result.forecast, (time) => office(time) - 30)).toBeLessThan(4);
});

test('minutes ahead it starts from the latest reading, and its interval widens', async () => {
  let level = 100;
  const walk = csv('time,kw', { rows: 15 * 288 + 7, minutes: 5 }, (_, row) => (level += 4 * noise(row)));
  const steps = (await forecast(walk, { horizon_minutes: 240 })).forecast;
  expect(steps[0].time).toBe('2027-01-19T00:35:00.000Z');
  expect(Math.abs(steps[0].value - level)).toBeLessThan(1);
  expect(steps[0].high - steps[0].low).toBeLessThan(4.5);
  expect(steps[47].high - steps[47].low).toBeGreaterThan(12);
});

const zone = 'Europe/Berlin';
const format = 'yyyy-MM-dd HH:mm';
test.for([
  ['in the horizon, in spring', { from: '2027-02-20', rows: 35 * 24, format }, { timezone: zone }, zone],
  ['in the horizon, in autumn', { from: '2027-09-25', rows: 35 * 24, format }, { timezone: zone }, zone],
  ['in the history, shown by offsets', { from: '2027-09-27', rows: 35 * 24 }, {}, zone],
  ['in the history, with no zone named', { from: '2027-09-27', rows: 35 * 24, format }, {}, 'UTC'],
])('work starts at 8 by the local clock, with a change of clocks %s', async ([, layout, input, shownIn]) => {
  const data = csv('time,kw', { ...layout, zone }, (time, row) => office(time) + noise(row));
  const steps = (await forecast(data, { ...input, horizon_minutes: 72 * 60 })).forecast;
  expect(worst(steps, (time) => office(time.setZone(shownIn)))).toBeLessThan(3);
  expect(Date.parse(steps[71].time) - Date.parse(steps[0].time)).toBe(71 * HOUR);
});

test('weather in the rows after the load is used, though it is logged by another clock', async () => {
  const air = (row) => 60 + 15 * Math.sin(row / 7) + 10 * Math.sin(row / 29);
  const load = (time, row) => office(time) + air(row - 3);
  const data = csv('time,kw,Outdoor Temp (°F)', { rows: 41 * 24 }, (time, row) => [
    row < 960 ? load(time, row) : '',
    air(row),
  ]);
  const miss = (result) => worst(result.forecast.slice(0, 24), (time, step) => load(time, 960 + step));
  const [used, unused] = [
    await forecast(data, { horizon_minutes: 1800 }),
    await forecast(data, { weather_columns: {} }),
  ];
  expect([used.weather_used, unused.weather_used]).toEqual([['temperature'], []]);
  expect(miss(used)).toBeLessThan(miss(unused) / 2);
  expect(used.warnings).toEqual(['the weather is missing in 6 steps, which are forecast without it']);
});

test.for([
  [3, 60],
  [30, 15],
  [50, 60],
  [200, 1],
  [9, 1440],
])('%d readings %d minutes apart give a forecast that says it is rough', async ([rows, minutes]) => {
  const result = await forecast(
    csv('time,kw', { rows, minutes }, (_, row) => 20 + noise(row)),
    { horizon_minutes: 2880 },
  );
  expect(result.warnings[0]).toContain('rough');
  expect(worst(result.forecast, () => 20)).toBeLessThan(1);
  expect(result.forecast.filter(({ low, value, high }) => !(low <= value && value <= high && low < high))).toEqual([]);
});

test.for([0, 7.3])('a load that is always %d stays so', async (kw) => {
  const { forecast: steps } = await forecast(
    csv('time,kw,temp', { rows: 2000, minutes: 15 }, (_, row) => [row < 1900 ? kw : '', 5]),
  );
  expect(new Set(steps.flatMap(({ low, value, high }) => [low, value, high]))).toEqual(new Set([kw]));
});

test.for([
  [{ rows: 2 }, {}, 'needs 3 recent readings'],
  [{ rows: 9, minutes: 7 }, {}, 'divides a day'],
  [{ rows: 9, minutes: 1 }, { horizon_minutes: 20_000 }, 'over the limit'],
  [{ rows: 9 }, { step_minutes: 15 }, 'keeps the step'],
  [{ rows: 9 }, { point: 'meter.power' }, 'not both'],
  [{ rows: 9 }, { weather_columns: { wind: 'gusts' } }, 'no column of numbers is named "gusts"'],
])('what cannot be forecast is refused: %#', async ([layout, input, message]) => {
  await expect(
    forecast(
      csv('time,kw', layout, () => 1),
      input,
    ),
  ).rejects.toThrow(message);
});

test('a load with units in its cells is refused, and the temperature beside it is not forecast instead', async () => {
  const data = csv('time,load,temp', { rows: 9 }, () => ['5 kW', 12]);
  await expect(forecast(data)).rejects.toThrow('plain numbers only in temp');
});

test("a meter's running total is told from a load", async () => {
  const warnings = async (cell) => (await forecast(csv('time,kwh', { rows: 24 * 20 }, cell))).warnings;
  expect(await warnings((_, row) => 5000 + 10 * row)).toEqual([expect.stringContaining('running total')]);
  expect(await warnings(() => 7)).toEqual([]);
});

test('a mistyped year in the last row shows in the refusal', async () => {
  const { series } = csv('time,kw', { rows: 48 }, office);
  const bytes = Buffer.from(`${series.bytes}\n2072-01-06T00:00:00Z,10`);
  await expect(forecast({ series: { ...series, bytes } })).rejects.toThrow('days before 2072-01-06T01:00');
});

test.each([
  ['in its history', 90],
  ['on its last day', 56],
  ['in the forecast', 52],
])('a daily series stays at midnight, and on its weekdays, when the clocks change %s', async (_, rows) => {
  const zone = 'Europe/Berlin';
  const load = ({ weekday }) => (weekday < 6 ? 50 : 10);
  for (const from of ['2027-02-01', '2027-09-06']) {
    const days = Array.from({ length: rows + 7 }, (_, days) => DateTime.fromISO(from, { zone }).plus({ days }));
    const series = fileOf(
      ['day,kwh', ...days.slice(0, rows).map((day) => `${day.toISODate()},${load(day)}`)].join('\n'),
    );
    const result = await forecast({ series }, { timezone: zone, horizon_minutes: 7 * 1440 });
    expect(result.forecast.map(({ time }) => time)).toEqual(days.slice(rows).map((day) => day.toUTC().toISO()));
    expect(worst(result.forecast, (time) => load(time.setZone(zone)))).toBeLessThan(3);
  }
});
