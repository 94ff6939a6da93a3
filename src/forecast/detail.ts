// Spreads hourly forecasts over shorter steps, by the usual shape within each hour and by the latest readings.
import { type Calendar, dayOf, fading, type Profile, profileOf } from './profiles.ts';
import { rollingForecasts, type Trial } from './rolling.ts';
import { coarsened, meanOf, rootMeanSquare } from './statistics.ts';

const SHAPES: Profile[] = [
  { keeps: 0.9, days: 21, of: 'all' },
  { keeps: 0.8, days: 14, of: 'kind' },
];

/** Takes and gives the replayed forecasts of the day that lies `ahead` days after each origin's. */
export function detailModel(
  load: Float64Array,
  calendar: Calendar,
  perBin: number,
): (coarse: Float64Array[], ahead: number) => Float64Array[] {
  const { perDay, pastDays } = calendar;
  const means = coarsened(load, perBin);
  const within = load.map((value, cell) => value - means[Math.floor(cell / perBin)]!);
  const size = 0.2 * rootMeanSquare(within) || 0;

  return (coarse, ahead) => {
    const trials = coarse.map((bins, index): Trial => {
      const origin = pastDays - coarse.length + 1 + index;
      const base = new Float64Array(perDay).map((_, cell) => bins[Math.floor(cell / perBin)]!);
      const slope = base.map((_, cell) => {
        const bin = Math.floor(cell / perBin);
        const rise = ((bins[bin + 1] ?? bins[bin]!) - (bins[bin - 1] ?? bins[bin]!)) / 2;
        return rise * (((cell % perBin) + 0.5) / perBin - 0.5);
      });
      const shapes = SHAPES.map((shape) => profileOf(within, calendar, shape, origin, ahead));
      const now = origin * perDay;
      const gaps = [load[now - 1]!, meanOf(load, now - perBin, now)].map((value) => value - bins[0]!);
      const lately = [
        fading(gaps[0]!, perDay, 0.25),
        fading(gaps[0]!, perDay, 1),
        fading(gaps[0]!, perDay, 24 / perDay),
        fading(gaps[1]!, perDay, 0.25),
      ];
      const features = [slope, ...shapes, ...(ahead === 0 ? lately : [])];
      return { base, features, actual: dayOf(load, calendar, origin + ahead) };
    });
    const priors = [0.3, 0.4, 0.3, ...(ahead === 0 ? [0.7, 0, 0, 0] : [])];
    // The latest readings matter in only a few cells of a day, but they are large there.
    const sizes = priors.map((_, k) => (k < 3 ? size : (10 * size) / Math.sqrt(perDay)));
    return rollingForecasts(trials, { priors, sizes, blocks: 1, halfLifeDays: 60 }, ahead + 1);
  };
}
