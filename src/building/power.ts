// What the zones' work draws from the grid, learned from the site's own meter, and what that costs.

import { z } from 'zod';
import { clamp, mean } from '../core/arithmetic.ts';
import { DAY, HOUR } from '../core/duration.ts';
import { localTime } from '../core/local-time.ts';
import { priceAt, type Tariff } from '../core/tariff.ts';
import type { Costs } from './planner.ts';
import { absorb, age, type Design, newRegression, regressionSchema, unexplained, weightsOf } from './regression.ts';
import { STEP_MS } from './thermal.ts';
import type { Side } from './zone.ts';

/** In shares of the site's usual peak, for an effort of 1 in every zone, so that one prior fits sites of any size. */
const DRAW: Design = {
  priors: [
    { mean: 0.02, spread: 0.05, min: 0 },
    { mean: 0.05, spread: 0.05, min: 0.005 },
    { mean: 0, spread: 0.1, min: 0 },
  ],
  keeps: [0.9, 0],
  wanders: [0.02, 0],
  drift: 0.005,
};
const PEAK_DAYS = 30;

const LOADS = ['heating', 'cooling', 'airing'] as const;
const hourSchema = z.object({
  count: z.int(),
  kw: z.number(),
  heating: z.number(),
  cooling: z.number(),
  airing: z.number(),
});
const noHour = (): z.output<typeof hourSchema> => ({ count: 0, kw: 0, heating: 0, cooling: 0, airing: 0 });

/** This is a stored format. */
export const powerModelSchema = z.object({
  draw: regressionSchema(DRAW),
  scale_kw: z.number(),
  /** Running means for each hour of the day: with the site empty, and then with it in use. */
  hours: z.array(hourSchema).length(48),
  /** The highest reading of each recent day, by local days since 1970. */
  peaks: z.array(z.object({ day: z.int(), kw: z.number() })).max(PEAK_DAYS + 1),
});
export type PowerModel = z.output<typeof powerModelSchema>;

/** One step of the whole site. `wall` is its middle. */
export type SiteStep = { wall: number; isInUse: boolean; outdoor: number };

/** A compressor works harder for the same heat the hotter it is outside. */
const lift = (outdoor: number): number => Math.exp(0.025 * (clamp(outdoor, 10, 45) - 25));

/** While people are in, a plant that runs may also have outdoor air to heat, which no zone's model sees. */
const airingOf = ({ isInUse, outdoor }: SiteStep): number => (isInUse ? Math.max(0, 20 - outdoor) / 20 : 0);

function hourOf({ hours }: PowerModel, timezone: string, { wall, isInUse }: SiteStep): z.output<typeof hourSchema> {
  const hour = Math.floor((localTime(timezone, wall) % DAY) / HOUR);
  return hours[hour + (isInUse ? 24 : 0)] ?? noHour();
}

export function newPowerModel(): PowerModel {
  return { draw: newRegression(DRAW), scale_kw: 0, hours: Array.from({ length: 48 }, noHour), peaks: [] };
}

/** `efforts` are means over the zones. Each is set against the usual one for the hour, which takes out lights and plugs. */
export function learnPower(
  model: PowerModel,
  timezone: string,
  step: SiteStep,
  kw: number,
  efforts: Record<Side, number>,
): void {
  const day = Math.floor(localTime(timezone, step.wall) / DAY);
  const today = model.peaks.find((peak) => peak.day === day)?.kw ?? kw;
  model.peaks = [
    ...model.peaks.filter((peak) => peak.day < day && peak.day >= day - PEAK_DAYS),
    { day, kw: Math.max(today, kw) },
  ];
  model.scale_kw = Math.max(model.scale_kw, Math.abs(kw));

  const now = {
    kw,
    heating: efforts.heating,
    cooling: efforts.cooling * lift(step.outdoor),
    airing: efforts.heating * airingOf(step),
  };
  const usual = hourOf(model, timezone, step);
  age(DRAW, model.draw);
  if (usual.count >= 4 && model.scale_kw > 0) {
    absorb(
      DRAW,
      model.draw,
      LOADS.map((load) => now[load] - usual[load]),
      (kw - usual.kw) / model.scale_kw,
      0.02 ** 2,
    );
  }
  usual.count = Math.min(16, usual.count + 1);
  for (const key of ['kw', ...LOADS] as const) usual[key] += (now[key] - usual[key]) / usual.count;
}

/** The first days of a month would otherwise each seem to set its peak. */
const LIKELY_PEAK = 0.9;
/** Heat and cold are never quite free, whatever the price. */
const LEAST_PRICE = 0.001;

const highest = (peaks: PowerModel['peaks']): number => Math.max(0, ...peaks.map(({ kw }) => kw));

export function isNearPeak(model: PowerModel, kw: number): boolean {
  return kw > LIKELY_PEAK * highest(model.peaks);
}

export type Billing = { tariff: Tariff | undefined; timezone: string; zones: number; isHeatElectric: boolean };

/** With no `model` there is no meter, and a kW is whatever one zone draws for an effort of 1. */
export function costsOf(model: PowerModel | undefined, billing: Billing, steps: readonly SiteStep[]): Costs {
  const { tariff, timezone, zones } = billing;
  const [heating = 0, cooling = 0, airing = 0] = model
    ? weightsOf(model.draw).map((weight) => weight * model.scale_kw)
    : [billing.isHeatElectric ? zones : 0, zones];
  const carbon = (kg = 0): number => kg * (tariff?.carbon_price_per_kg ?? 0);
  const prices = steps.map(({ wall }) =>
    tariff ? priceAt(tariff, timezone, wall) + carbon(tariff.carbon_kg_per_kwh) : 1,
  );
  const usualPrice = Math.max(LEAST_PRICE, mean(prices));
  // Heat that the meter does not see is from a fuel, of which it takes about three kWh to do the work of one.
  const fuelPrice = (tariff?.fuel_price_per_kwh ?? usualPrice / 3) + carbon(tariff?.fuel_carbon_kg_per_kwh);
  const fuel = 3 * Math.max(0, cooling - heating) * Math.max(LEAST_PRICE, fuelPrice);

  const hours = STEP_MS / HOUR;
  return {
    steps: steps.map((step, index) => {
      const price = Math.max(LEAST_PRICE, prices[index] ?? 0);
      const kw = {
        heating: (heating + airing * airingOf(step)) / zones,
        cooling: (cooling * lift(step.outdoor)) / zones,
      };
      const usual = model && hourOf(model, timezone, step);
      const baseKw = usual
        ? usual.kw -
          heating * usual.heating -
          cooling * usual.cooling -
          airing * usual.airing +
          unexplained(DRAW, model.draw, index + 1) * model.scale_kw
        : 0;
      return {
        kw,
        baseKw,
        price: { heating: (kw.heating * price + fuel / zones) * hours, cooling: kw.cooling * price * hours },
      };
    }),
    usual: {
      heating: ((heating * usualPrice + fuel) / zones) * hours,
      cooling: ((cooling * mean(steps.map(({ outdoor }) => lift(outdoor))) * usualPrice) / zones) * hours,
    },
    peaks: peakPrices(model, tariff?.demand_per_kw ?? 0),
  };
}

function peakPrices(model: PowerModel | undefined, charge: number): Costs['peaks'] {
  if (charge === 0) return [];
  // With no meter, any day may be the one that sets the month's peak.
  if (!model) return [{ overKw: 0, price: charge / PEAK_DAYS }];
  const month = (day: number): number => new Date(day * DAY).getUTCMonth();
  const today = model.peaks.at(-1)?.day ?? 0;
  const likely = LIKELY_PEAK * highest(model.peaks);
  const billed = highest(model.peaks.filter(({ day }) => month(day) === month(today)));
  // A peak that is shaved today saves its charge only if no other day of the month goes higher.
  return [
    { overKw: likely, price: charge / 16 },
    { overKw: Math.max(likely, billed), price: charge / 4 },
  ];
}
