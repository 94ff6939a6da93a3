import { EPSILON } from '../core/point.ts';
import type { Bounds as Latitude } from '../core/proposal.ts';
import type { Side } from './zone.ts';

/** How far inside the comfort band each strategy aims, in kelvin. */
export const MARGINS = { eco: 0.2, balanced: 0.5, comfort: 1 } as const;
export type Strategy = keyof typeof MARGINS;

/** How far a zone is taken to wander, with its plant off, before the next decision. */
const DRIFT_K = 1;
/** Nearer than this to the edge of the band, a sensor's error may put people outside it. */
const DOUBT_K = 0.5;
/** A kelvin of possible discomfort scores as this many kelvins of heating or cooling. */
const DISCOMFORT_WEIGHT = 2;

export type Setpoints = Partial<Record<Side, number>>;

/** Temperatures are in °C. */
export type ZoneCondition = {
  air: number;
  /** The mean radiant temperature expected until the next decision, where an operative sensor gives it. */
  radiant?: number;
  /** Whether people are in, or about to be. */
  inUse: boolean;
  band: readonly [low: number, high: number];
  /** The least distance between the two setpoints. */
  gap: number;
  sides: Partial<Record<Side, Latitude & { current: number }>>;
};

/** What people feel: the mean of the air's and the surfaces' temperature. */
export function felt({ radiant }: ZoneCondition, air: number): number {
  return radiant === undefined ? air : (air + radiant) / 2;
}

/** The setpoints nearest to a strategy's aim that range, step and gap allow, in multiples of `resolution`. */
export function setpointsFor(zone: ZoneCondition, strategy: Strategy, resolution: number): Setpoints {
  const { radiant, inUse, band, gap, sides, air } = zone;
  const margin = Math.min(MARGINS[strategy], (band[1] - band[0]) / 2);
  const airFor = (aim: number): number => (radiant === undefined ? aim : 2 * aim - radiant);
  const up = (value: number): number => tidy(Math.ceil(value / resolution - EPSILON) * resolution);
  const down = (value: number): number => -up(-value);

  // An empty zone goes as far back as its limits allow.
  let heating = sides.heating && within(sides.heating, inUse ? up(airFor(band[0] + margin)) : -Infinity);
  let cooling = sides.cooling && within(sides.cooling, inUse ? down(airFor(band[1] - margin)) : Infinity);
  if (sides.heating && sides.cooling && heating !== undefined && cooling !== undefined && cooling - heating < gap) {
    // The side that has no work to do gives way first.
    if (felt(zone, air) < (band[0] + band[1]) / 2) cooling = within(sides.cooling, up(heating + gap));
    heating = within(sides.heating, Math.min(heating, down(cooling - gap)));
    cooling = within(sides.cooling, Math.max(cooling, up(heating + gap)));
  }
  return { heating, cooling };
}

function within({ current, min, max, maxStep = Infinity }: Latitude & { current: number }, wish: number): number {
  const stepped = Math.min(current + maxStep, Math.max(current - maxStep, wish));
  return tidy(Math.min(max, Math.max(min, stepped)));
}

function tidy(value: number): number {
  return Math.round(value * 1e6) / 1e6;
}

/** Lower is better. It weighs the drift that the plant must hold back against the risk of leaving the band. */
export function score(zone: ZoneCondition, { heating, cooling }: Setpoints): number {
  const { air, band, inUse } = zone;
  const over = (value: number): number => Math.max(0, value);
  let total = 0;
  if (heating !== undefined) {
    const risk = over(band[0] + DOUBT_K - felt(zone, Math.max(heating, air - DRIFT_K)));
    total += over(heating - (air - DRIFT_K)) + (inUse ? weigh(zone, risk) : 0);
  }
  if (cooling !== undefined) {
    const risk = over(felt(zone, Math.min(cooling, air + DRIFT_K)) - (band[1] - DOUBT_K));
    total += over(air + DRIFT_K - cooling) + (inUse ? weigh(zone, risk) : 0);
  }
  return total;
}

/** Where surfaces count, a kelvin that people feel takes two of air. */
function weigh({ radiant }: ZoneCondition, risk: number): number {
  return DISCOMFORT_WEIGHT * risk * (radiant === undefined ? 1 : 2);
}
