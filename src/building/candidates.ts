import { HOUR } from '../core/duration.ts';
import { EPSILON } from '../core/point.ts';
import type { Bounds, Latitude } from '../core/proposal.ts';
import { doubt, type ZoneModel } from './learn.ts';
import { aim, margin, type Outlook, type Step } from './outlook.ts';
import type { Plan } from './planner.ts';
import { feltPerAir, STEP_MS } from './thermal.ts';
import { type Setpoints, SIDES, SIGN, type Side, within } from './zone.ts';

/** How much of the zone's learned margin each strategy keeps. */
export const MARGINS = { balanced: 1, eco: 0.6, comfort: 1.6 } as const;
export type Strategy = keyof typeof MARGINS;

/** With a write budget, a setpoint goes at once to where the next hour needs it. */
const PACED_STEPS = 4;

/** Near the site's peak, a zone that lacks little is brought in by small steps, as a jump would set a new one. */
const GENTLE = { lackK: 0.75, riseK: 0.15 };

/** A lapse's margin is built up by this much a step. The plant may be off by then, which no plan knows. */
const LAPSE_RISE_K = 0.15;

/** Temperatures are in °C. */
export type ZoneCondition = {
  model: ZoneModel;
  outlook: Outlook;
  air: number;
  /** What people feel now; and at the end of the coming step, if the air stays as it is. */
  felt: number;
  feltNext: number;
  /** The steps that a setpoint must last. */
  span: number;
  /** The least distance between the heating and the cooling setpoint. */
  gap: number;
  sides: Partial<Record<Side, Pick<Latitude, 'budget'> & { current: number }>>;
  /** What has it work ahead of need: a plan that starts now, or the rule's rates of recovery in kelvin an hour. */
  ahead: { plan: Plan } | { rates: Record<Side, number> };
  isNearPeak?: boolean;
};

/** The kelvins of the next step's need that may be left for that step. */
function leftFor(next: Step | undefined, { inUse, band }: Step, side: Side, ahead: ZoneCondition['ahead']): number {
  // The air is to be ready when people come, and not a step later.
  if (!inUse && next?.inUse) return 0;
  if ('rates' in ahead) return (ahead.rates[side] * STEP_MS) / HOUR;
  return inUse && next?.band[0] === band[0] && next.band[1] === band[1] ? LAPSE_RISE_K : Infinity;
}

/**
 * The setpoint that each coming step asks for, times the side's sign, so that more is more work. It is worked out from
 * the last step back, since a later need may take several moves, or some hours, to meet.
 */
function wishes(zone: ZoneCondition, side: Side, inside: number): number[] {
  const { model, outlook, air, feltNext, ahead } = zone;
  const [sign, slope, { droop }] = [SIGN[side], feltPerAir(model), model.plant[side]];
  const found: number[] = [];
  let [recovering, moving] = [-Infinity, -Infinity];
  for (let step = outlook.length - 1; step >= 0; step--) {
    const need = outlook[step] ?? outlook[0];
    const { inUse, bounds } = need;
    const needed = inUse ? sign * (air + (aim(need, side, inside) - feltNext) / slope) : -Infinity;
    const planned = 'plan' in ahead ? ahead.plan[step]?.[side] : undefined;
    recovering = Math.max(needed, recovering - leftFor(outlook[step + 1], need, side, ahead));
    // A setpoint that the air is already past would cost a write, and do nothing.
    const working = inUse || recovering > sign * air ? recovering : -Infinity;
    const wish = Math.max(working + droop, planned === undefined ? -Infinity : sign * planned + droop, moving);
    const allowed = bounds[side] ?? { min: -Infinity, max: Infinity };
    const value = sign * within(allowed, sign * wish);
    found[step] = value;
    moving = value - (allowed.maxStep ?? Infinity);
  }
  // A warm-up that has begun is not broken off, only to begin again within the hour.
  const [now = 0, ...soon] = found.slice(0, 1 + PACED_STEPS);
  const current = sign * (zone.sides[side]?.current ?? 0);
  if (!outlook[0].inUse) found[0] = Math.max(now, Math.min(current, Math.max(...soon)));
  const isGentle = zone.isNearPeak && outlook[0].inUse;
  const lack = sign * (outlook[0].band[side === 'heating' ? 0 : 1] - zone.felt);
  if (isGentle && lack < GENTLE.lackK) found[0] = Math.min(now, Math.max(current, sign * air + droop + GENTLE.riseK));
  return found;
}

/**
 * More work is asked for at once, and less only where that is worth a write: the fewer are left, the more it must save.
 * So a spent budget leaves a setpoint on the side of comfort.
 */
function paced(zone: ZoneCondition, side: Side, coming: readonly number[], resolution: number): number {
  const up = (steps: number): number =>
    Math.ceil(Math.max(...coming.slice(0, steps)) / resolution - EPSILON) * resolution;
  const { current = 0, budget } = zone.sides[side] ?? {};
  const [now, wish] = [SIGN[side] * current, up(zone.span)];
  if (!budget || budget.left > 48) return wish;
  const lasting = up(Math.max(zone.span, PACED_STEPS));
  if (wish > now + EPSILON) return budget.left > budget.perDay / 2 ? wish : lasting;
  const spare = budget.left - Math.min(5, Math.floor(budget.perDay / 4));
  return spare > 0 && now - lasting >= 2 / spare ? lasting : now;
}

/** Setpoints on the device's own steps, which keep to range, step and gap. */
export function setpointsFor(zone: ZoneCondition, strategy: Strategy, resolution: number): Setpoints {
  const { sides, gap, outlook, model } = zone;
  const legal = (side: Side, wish: number): number => {
    const current = sides[side]?.current ?? wish;
    const bounds: Bounds = outlook[0].bounds[side] ?? { min: current, max: current };
    const { maxStep = Infinity } = bounds;
    const allowed = { min: within(bounds, current - maxStep), max: within(bounds, current + maxStep) };
    const onSteps = {
      min: Math.ceil(allowed.min / resolution - EPSILON) * resolution,
      max: Math.floor(allowed.max / resolution + EPSILON) * resolution,
    };
    const value =
      Math.abs(wish - current) < EPSILON || onSteps.min > onSteps.max ? within(allowed, wish) : within(onSteps, wish);
    return Math.round(value * 1e6) / 1e6;
  };
  // On a thermostat with coarse steps, more comfort is one step more.
  const least = strategy === 'comfort' ? margin(model) + resolution * feltPerAir(model) : 0;
  const inside = Math.max(least, MARGINS[strategy] * margin(model));
  let [heating, cooling] = SIDES.map(
    (side) => sides[side] && legal(side, SIGN[side] * paced(zone, side, wishes(zone, side, inside), resolution)),
  );
  if (heating !== undefined && cooling !== undefined && cooling - heating < gap - EPSILON) {
    const apart = Math.ceil(gap / resolution - EPSILON) * resolution;
    const [low, high] = outlook[0].band;
    // The side that has no work to do gives way first.
    if (zone.felt < (low + high) / 2) cooling = legal('cooling', heating + apart);
    heating = legal('heating', Math.min(heating, cooling - apart));
    cooling = legal('cooling', Math.max(cooling, heating + apart));
  }
  return { heating, cooling };
}

/** The side, if any, that works now for a need that is yet to come. */
export function startingSide({ outlook, air }: ZoneCondition, setpoints: Setpoints): Side | undefined {
  if (outlook[0].inUse || !outlook.some(({ inUse }) => inUse)) return undefined;
  return SIDES.find((side) => {
    const [value, bounds] = [setpoints[side], outlook[0].bounds[side]];
    return (
      value !== undefined &&
      bounds &&
      value !== within(bounds, -SIGN[side] * Infinity) &&
      SIGN[side] * (value - air) > 0
    );
  });
}

/** How far a zone is taken to wander, with its plant off, before the next decision. */
const DRIFT_K = 1;

/**
 * Lower is better: the kelvins that the plant must hold back, and the expected kelvins outside the band. Those weigh so
 * much that the two balance at the zone's learned margin.
 */
export function score({ model, outlook: [need], air, feltNext }: ZoneCondition, setpoints: Setpoints): number {
  const slope = feltPerAir(model);
  const width = doubt(model) / 1.7;
  const weight = 1 + Math.exp(margin(model) / width);
  let total = 0;
  for (const side of SIDES) {
    const setpoint = setpoints[side];
    if (setpoint === undefined) continue;
    const work = Math.max(0, SIGN[side] * (setpoint - air) - model.plant[side].droop + DRIFT_K);
    const outside = (SIGN[side] * (aim(need, side, 0) - feltNext) - (work - DRIFT_K) * slope) / width;
    const expected = width * (Math.max(0, outside) + Math.log1p(Math.exp(-Math.abs(outside))));
    total += work + (need.inUse ? (weight * expected) / slope : 0);
  }
  return total;
}
