// The hot spot and ageing of an oil-filled transformer, by IEEE C57.91, clause 7.
import { HOUR, MINUTE } from '../../core/duration.ts';
import { job } from '../../core/job.ts';

/** The rises are at rated load: of the top oil over the air, and of the hot spot over the top oil. */
export type Transformer = {
  topOilRiseK: number;
  hotSpotRiseK: number;
  /** Load losses at rated load, over no-load losses. */
  lossRatio: number;
  oilExponent: number;
  windingExponent: number;
  oilTimeConstantMs: number;
  windingTimeConstantMs: number;
};

/** A self-cooled unit with a 65 K winding rise. */
export const TYPICAL_TRANSFORMER: Transformer = {
  topOilRiseK: 55,
  hotSpotRiseK: 25,
  lossRatio: 5,
  oilExponent: 0.8,
  windingExponent: 0.8,
  oilTimeConstantMs: 3 * HOUR,
  windingTimeConstantMs: 5 * MINUTE,
};

export const NORMAL_LIFE_HOURS = 180_000;

export type Rises = { topOilK: number; hotSpotK: number };

/** The load of the step that starts at `at`, per unit of the rating. Its sign does not matter. */
type Loading = { at: number; loadPu: number; ambientC: number };

export type Temperatures = { topOilC: number; hotSpotC: number };

/** `hours` is the time that the loadings cover, and `agedHours` what it took of the normal life. */
type Ageing = { hours: number; agedHours: number; last: Temperatures; peak: Temperatures & Loading };

/** The ageing factor is convex, so a step in which the temperature moves is summed in parts. */
const PARTS = 6;

/** How many times faster than at 110 °C the paper ages. */
export function ageingFactor(hotSpotC: number): number {
  return Math.exp(15_000 / 383 - 15_000 / (hotSpotC + 273));
}

export function steadyRises(transformer: Transformer, loadPu: number): Rises {
  const { topOilRiseK, hotSpotRiseK, lossRatio, oilExponent, windingExponent } = transformer;
  return {
    topOilK: topOilRiseK * ((loadPu ** 2 * lossRatio + 1) / (lossRatio + 1)) ** oilExponent,
    hotSpotK: hotSpotRiseK * Math.abs(loadPu) ** (2 * windingExponent),
  };
}

/** The rises after `ms` at a load. */
export function risesAfter(transformer: Transformer, from: Rises, loadPu: number, ms: number): Rises {
  const { topOilK, hotSpotK } = steadyRises(transformer, loadPu);
  return {
    topOilK: topOilK + (from.topOilK - topOilK) * Math.exp(-ms / transformer.oilTimeConstantMs),
    hotSpotK: hotSpotK + (from.hotSpotK - hotSpotK) * Math.exp(-ms / transformer.windingTimeConstantMs),
  };
}

export function temperaturesOf({ topOilK, hotSpotK }: Rises, ambientC: number): Temperatures {
  return { topOilC: ambientC + topOilK, hotSpotC: ambientC + topOilK + hotSpotK };
}

/** Of one loading or more, oldest first. It starts in the steady state of the first, and a gap adds no hours. */
export function ageing(transformer: Transformer, loadings: readonly Loading[], stepMs: number): Ageing {
  const first = loadings[0]!;
  let rises = steadyRises(transformer, first.loadPu);
  let last = temperaturesOf(rises, first.ambientC);
  let [peak, agedMs, end] = [{ ...first, ...last }, 0, first.at];
  for (const loading of loadings) {
    const { at, loadPu, ambientC } = loading;
    rises = risesAfter(transformer, rises, loadPu, Math.max(0, at - end));
    for (let part = 0; part < PARTS; part++) {
      const midway = risesAfter(transformer, rises, loadPu, ((part + 0.5) * stepMs) / PARTS);
      agedMs += (ageingFactor(temperaturesOf(midway, ambientC).hotSpotC) * stepMs) / PARTS;
    }
    rises = risesAfter(transformer, rises, loadPu, stepMs);
    last = temperaturesOf(rises, ambientC);
    if (last.hotSpotC > peak.hotSpotC) peak = { ...loading, ...last };
    end = at + stepMs;
  }
  return { hours: (loadings.length * stepMs) / HOUR, agedHours: agedMs / HOUR, last, peak };
}
export const ageingJob = job(import.meta.url, { ageing });
