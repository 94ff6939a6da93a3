// Scores the day-ahead forecasts on public series: node scripts/forecast/main.ts [load|pv]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { table } from '../../src/cli/output.ts';
import { HOUR } from '../../src/core/duration.ts';
import { forecastGeneration } from '../../src/forecast/generation.ts';
import { forecastLoad } from '../../src/forecast/load.ts';
import type { Plant } from '../../src/forecast/plants.ts';
import type { Weather } from '../../src/forecast/weather.ts';
import { readSeries, type Series } from '../../src/series/csv.ts';
import { type Backtest, type Score, score } from './score.ts';

const DATA = process.env.GRIDWARDEN_TEST_DATA ?? join(import.meta.dirname, '../../../shared/data');
const SERF_EAST: Plant = {
  kind: 'pv',
  capacity: 6000,
  latitude: 39.742,
  longitude: -105.18,
  tiltDeg: 45,
  azimuthDeg: 158,
};

const read = (name: string, column?: string): Series =>
  readSeries({ name, column, bytes: readFileSync(join(DATA, name)) });

function show(title: string, scores: [string, Score][]): void {
  const rows = scores.map(([name, { days, hourly, stepwise, coverage, cpuMs }]) => [
    name,
    ...[
      days.toFixed(0),
      hourly.toFixed(3),
      stepwise.toFixed(3),
      coverage ? (100 * coverage).toFixed(1) : '-',
      cpuMs.toFixed(0),
    ],
  ]);
  console.log(`${table([[title, 'DAYS', 'HOURLY RATIO', 'BY STEP', 'COVERAGE %', 'CPU MS'], ...rows]).join('\n')}\n`);
}

function loads(): void {
  const [school, substation] = ['load/nmecr/school_2018.csv', 'load/openstef/HFDP.csv'];
  const cases: [string, Series, Weather?][] = [
    ['bdg2', read('load/bdg2/Panther_office_Hannah.csv')],
    ['nmecr', read(school, 'eload_kwh'), { temperature: read(school, 'temp_f').values }],
    [
      'lbnl',
      read('load/lbnl-loadshape/test_kw.csv'),
      { temperature: read('load/lbnl-loadshape/test_temp.csv').values },
    ],
    [
      'openstef',
      read(substation, 'total_substation'),
      { irradiance: read(substation, 'radiation').values, wind: read(substation, 'windspeed_100m').values },
    ],
    ['ETTh1', read('load/ett/ETTh1.csv', 'HUFL')],
  ];
  const run = (series: Series, weather: Weather): Score =>
    score({ ...series, naiveDays: 7 }, (past, span) => forecastLoad(past, weather, span).estimates);
  const bare = cases.map(([name, series]): [string, Score] => [name, run(series, {})]);
  const full = cases.map(([name, series, weather], index): [string, Score] => [
    name,
    weather ? run(series, weather) : (bare[index]?.[1] as Score),
  ]);
  for (const [title, scores] of [
    ['WITH WEATHER', full],
    ['WITHOUT', bare],
  ] as const) {
    const mean = (key: keyof Score): number => scores.reduce((sum, [, own]) => sum + own[key], 0) / scores.length;
    const all = {
      days: mean('days'),
      hourly: mean('hourly'),
      stepwise: mean('stepwise'),
      coverage: mean('coverage'),
      cpuMs: mean('cpuMs'),
    };
    show(title, [...scores, ['mean', all]]);
  }
  const [, lbnl, weather] = cases[2] as [string, Series, Weather];
  show('GAPS FILLED', [
    ['lbnl with weather', run(filledHours(lbnl), weather)],
    ['lbnl without', run(filledHours(lbnl), {})],
  ]);
}

/** Hourly means, with straight lines across the gaps. */
function filledHours(series: Series): Series {
  const hours = [...Map.groupBy(series.values, ([at]) => at - (at % HOUR))].map(([at, own]) => ({
    at,
    value: own.reduce((sum, [, value]) => sum + value, 0) / own.length,
  }));
  const values = new Map<number, number>();
  for (const [index, from] of hours.entries()) {
    const to = hours[index + 1] ?? { at: from.at + HOUR, value: from.value };
    for (let at = from.at; at < to.at; at += HOUR)
      values.set(at, from.value + ((to.value - from.value) * (at - from.at)) / (to.at - from.at));
  }
  return { ...series, stepMs: HOUR, values };
}

function pv(): void {
  const [irradiance, temperature] = ['ghi', 'temp_air'].map(
    (column) => read('pv/serf_east_psm3_data.csv', column).values,
  );
  const output = read('pv/serf_east_15min_ac_power.csv');
  const counts = (at: number): boolean => (irradiance?.get(at) ?? 0) > 0;
  const run = (weather: Weather, plant?: Plant, choose?: Backtest['choose']): Score =>
    score(
      { ...output, naiveDays: 1, counts, choose },
      (past, span) => forecastGeneration(past, weather, span, plant).estimates,
    );
  const weather = { irradiance, temperature };
  const unlearnt = score(
    { ...output, naiveDays: 1 },
    (_, span) => forecastGeneration(new Map(), weather, span, SERF_EAST).estimates,
  );
  show('SERF EAST', [
    ['history and weather', run(weather)],
    ['  after the 38 days of tuning', run(weather, undefined, (midnights) => midnights.slice(38))],
    ['with the plant described', run(weather, SERF_EAST)],
    ['the description alone', unlearnt],
    ['history alone', run({})],
  ]);
}

if (process.argv[2] !== 'pv') loads();
if (process.argv[2] !== 'load') pv();
