// The load of each hour of a day ahead: the recent daily profile, corrected by other profiles and by the weather.
import {
  type Calendar,
  dayOf,
  departureOf,
  fading,
  LIKE_DAYS,
  medianOf,
  minus,
  type Profile,
  profileOf,
  RECENT,
  YESTERDAY,
} from './profiles.ts';
import { rollingForecasts, type Trial } from './rolling.ts';
import { rootMeanSquare } from './statistics.ts';

const OTHER_PROFILES: (Profile & { prior?: number })[] = [
  YESTERDAY,
  { ...LIKE_DAYS, prior: 0.5 },
  { keeps: 0.3, days: 14, of: 'kind' },
  { keeps: 0.95, days: 42, of: 'weekday' },
  { keeps: 0.5, days: 7, of: 'weekday' },
  { keeps: 0.96, days: 42, of: 'all' },
];
const BLOCKS = 8;
const HALF_LIFE_DAYS = 90;

type Feature = { values: Float64Array; prior?: number | undefined };

/** Gives the replayed forecasts of the day that lies `ahead` days after each origin's. The last is the real one. */
export function hourlyModel(
  load: Float64Array,
  drivers: Float64Array[],
  calendar: Calendar,
): (ahead: number) => Float64Array[] {
  const { perDay, pastDays } = calendar;
  const origins = Array.from({ length: pastDays }, (_, day) => day + 1);
  const changeOf = (series: Float64Array): number => rootMeanSquare(minus(series.subarray(perDay), series)) || 0;
  const varying = drivers.filter((driver) => changeOf(driver) > 1e-6 * rootMeanSquare(driver));
  const [loadSize, ...driverSizes] = [load, ...varying].map((series) => 0.6 * changeOf(series));
  const departures = origins.map((origin) => ({
    recent: departureOf(load, calendar, RECENT, origin),
    like: departureOf(load, calendar, LIKE_DAYS, origin),
    weather: varying.map((driver) => departureOf(driver, calendar, RECENT, origin)),
  }));

  return (ahead) => {
    const lately = (own: ReturnType<typeof departureOf>, priors: number[] = []): Feature[] => [
      { values: fading(own.last, perDay, 2.5), prior: priors[0] },
      { values: fading(own.last, perDay, 12), prior: priors[1] },
      { values: fading(own.late, perDay, Infinity) },
      { values: fading(own.whole, perDay, Infinity) },
    ];
    let [priors, sizes]: number[][] = [];
    const trials = origins.map((origin, index): Trial => {
      const { recent, like, weather } = departures[index]!;
      const base = filled(profileOf(load, calendar, RECENT, origin, ahead), load, origin * perDay);
      const ofLoad: Feature[] = [
        ...OTHER_PROFILES.map((own) => ({
          values: minus(profileOf(load, calendar, own, origin, ahead), base),
          prior: own.prior,
        })),
        { values: minus(medianOf(load, calendar, origin, ahead), base) },
        { values: like.cells },
        ...lately(recent),
        ...lately(like, ahead === 0 ? [0.4, 0.4] : []),
      ];
      const ofWeather = varying.map((driver, k) => {
        const usual = profileOf(driver, calendar, RECENT, origin, ahead);
        const { cells, last } = weather[k]!;
        return [minus(dayOf(driver, calendar, origin + ahead), usual), cells, fading(last, perDay, 12)];
      });
      priors ??= [...ofLoad.map(({ prior = 0 }) => prior), ...ofWeather.flat().map(() => 0)];
      sizes ??= [...ofLoad.map(() => loadSize!), ...ofWeather.flatMap((own, k) => own.map(() => driverSizes[k]!))];
      const features = [...ofLoad.map(({ values }) => values), ...ofWeather.flat()];
      return { base, features, actual: dayOf(load, calendar, origin + ahead) };
    });
    const design = { priors: priors!, sizes: sizes!, blocks: Math.min(BLOCKS, perDay), halfLifeDays: HALF_LIFE_DAYS };
    return rollingForecasts(trials, design, ahead + 1);
  };
}

/** A time of day that has not been seen takes the latest reading. */
function filled(profile: Float64Array, load: Float64Array, before: number): Float64Array {
  if (!profile.some(Number.isNaN)) return profile;
  const latest = load.subarray(0, before).findLast((value) => !Number.isNaN(value)) ?? Number.NaN;
  return profile.map((value) => (Number.isNaN(value) ? latest : value));
}
