// Learns from a plant's history what it gives for a driver: the irradiance, or what its description expects.
import type { Replay } from './intervals.ts';
import { type Calendar, dayOf, fading, minus, type Profile, profileOf } from './profiles.ts';
import { rollingForecasts, type Trial } from './rolling.ts';
import { meanOf, movingMean, rootMeanSquare } from './statistics.ts';

/** Shade and the sun's path change with the season, so old days soon stop counting. */
const LATELY: Profile = { keeps: 0.96, days: 35, of: 'all' };
/** As a share of the mean driver: below this, a time of day has too little to set a ratio of its own. */
const FAINT = 0.02;

export type Observed = {
  output: Float64Array;
  driver: Float64Array;
  temperature: Float64Array | undefined;
  isSolar: boolean;
};

/** Gives the replays of the day that lies `ahead` days after each origin's. A cell with no driver is NaN. */
export function yieldModel(
  { output, driver, temperature, isSolar }: Observed,
  calendar: Calendar,
): (ahead: number) => Replay[] {
  const { perDay, pastDays } = calendar;
  const whereBoth = (series: Float64Array): Float64Array =>
    series.map((value, cell) => (Number.isNaN(output[cell]! + driver[cell]!) ? Number.NaN : value));
  const [given, taken] = [whereBoth(output), whereBoth(driver)];
  const reach = Math.round(perDay / 48);
  const around = movingMean(driver, () => reach);
  const size = 0.05 * rootMeanSquare(output);

  const pasts = Array.from({ length: pastDays }, (_, day) => {
    const lately = (series: Float64Array): Float64Array => profileOf(series, calendar, LATELY, day + 1, 0);
    const [outputs, drivers] = [lately(given), lately(taken)];
    const [overall, faint] = [meanOf(outputs) / meanOf(drivers), FAINT * meanOf(drivers)];
    // One cloud that the irradiance missed must not mark its time of day, so a short history is read more broadly.
    const [made, shone] = [outputs, drivers].map((series) =>
      movingMean(series, () => (day < 7 ? Math.floor(perDay / 24) : 0)),
    );
    const ratios = drivers.map((usual, cell) =>
      isSolar && usual >= 0 ? (made![cell]! + faint * overall) / (shone![cell]! + faint) : overall,
    );
    const now = (day + 1) * perDay;
    const gap = output[now - 1]! - ratios.at(-1)! * driver[now - 1]!;
    const warmth = temperature && lately(temperature);
    return { outputs, drivers, ratios, overall, faint, gap, warmth };
  });

  return (ahead) => {
    const trials = pasts.map(({ outputs, drivers, ratios, overall, faint, gap, warmth }, index): Trial => {
      const day = index + 1 + ahead;
      const own = dayOf(driver, calendar, day);
      const scaled = (series: Float64Array): Float64Array => series.map((value, cell) => value * ratios[cell]!);
      const base = scaled(own);
      const near = (by: number): Float64Array =>
        minus(scaled(own.map((_, cell) => driver[day * perDay + cell + by] ?? Number.NaN)), base);
      const earlier = near(-reach);
      const features = [
        fading(ahead === 0 ? gap : 0, perDay, 0.75),
        base,
        minus(outputs, base),
        // Under cloud the light is diffuse, and it matters less which way the plant faces.
        own.map((value, cell) => value * overall - base[cell]!),
        base.map((value, cell) => value * (Math.min(2, own[cell]! / (drivers[cell]! + faint)) - 1)),
        minus(scaled(dayOf(around, calendar, day)), base),
        // Broken cloud.
        near(reach).map((later, cell) => Math.abs(later + earlier[cell]!)),
        ...[-1, 1, -2 * reach, 2 * reach].map(near),
        base.map((value, cell) => (value * ((temperature?.[day * perDay + cell] ?? 0) - (warmth?.[cell] ?? 0))) / 20),
      ];
      return { base, features, actual: dayOf(output, calendar, day) };
    });
    const priors = trials[0]!.features.map((_, k) => (k === 0 ? 0.6 : 0));
    const sizes = priors.map((_, k) => (k === 0 ? (3 * size) / Math.sqrt(perDay) : size));
    const design = { priors, sizes, blocks: isSolar ? Math.min(24, perDay) : 1, halfLifeDays: 45 };
    return rollingForecasts(trials, design, ahead + 1).map((forecast, index, { length }) => {
      const { base, actual } = trials[trials.length - length + index]!;
      // In the dark it gives what it usually does then, which may be the inverter's own draw.
      const { outputs } = pasts[trials.length - length + index]!;
      const own = forecast.map((value, cell) =>
        isSolar && base[cell] === 0 ? Math.min(outputs[cell]! || 0, Math.max(0, value)) : value,
      );
      return { forecast: own, actual, exposure: base.map((value) => Math.sqrt(Math.abs(value) + size)) };
    });
  };
}
