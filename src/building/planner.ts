// The day-ahead plan. Each zone is first run just in time, and the program then moves its work to where it costs least.
import type { LinearProgram } from '../core/linear-program.ts';
import { type Course, hedged, justInTime, type PlannedZone, response } from './course.ts';
import { aim, margin } from './outlook.ts';
import { STEPS_A_DAY } from './thermal.ts';
import { type Setpoints, SIGN, type Side, within } from './zone.ts';

/** A plan is made anew after this many steps. */
export const REPLAN_STEPS = 4;
/** The steps of a plan that are kept: until the next, and for a setpoint to get there in legal moves. */
export const KEPT_STEPS = 8;
/** A kelvin outside the band costs as much as holding the air this many kelvins from its surroundings. */
const DISCOMFORT = 100;
/** A plant that runs longer loses more, through its fans and its outdoor air, than a model of the idle zone can know. */
const RUNNING_LOSS = 1;
/** Efforts are estimates, whose noise shrinks the kW that are learned for them. A peak is too dear to err on that side. */
const PEAK_CAUTION = 2;
/** Less than this is no reason to leave the feedback's setpoint. */
const AHEAD_K = 0.05;

/** Prices are for one step of an effort of 1, and `kw` is what that effort draws. See `learn` for its unit. */
type StepCosts = { price: Record<Side, number>; kw: Record<Side, number>; baseKw: number };

export type Costs = {
  steps: readonly StepCosts[];
  /** The day's mean price of work on the zone itself, without its outdoor air. Comfort is valued by this. */
  usual: Record<Side, number>;
  /** Each kW of the day's peak above `overKw` costs `price`. */
  peaks: readonly { overKw: number; price: number }[];
};

/** The air's temperatures in the first steps, where the plant must work ahead of need. */
export type Plan = Setpoints[];

type Block = { first: number; last: number };

/** Far steps are taken together. A block ends where a need or a price changes, and the step after it stands alone. */
function blocksOf({ outlook }: PlannedZone, costs: Costs): Block[] {
  const blocks: Block[] = [];
  let wasChange = false;
  for (const [step, { inUse, band }] of outlook.entries()) {
    const [open, before] = [blocks.at(-1), outlook[step - 1]];
    const isChange = before?.inUse !== inUse || before.band[0] !== band[0] || before.band[1] !== band[1];
    const [price, priceBefore] = [costs.steps[step]?.price.cooling ?? 0, costs.steps[step - 1]?.price.cooling ?? 0];
    const isRepriced = Math.abs(price - priceBefore) > 0.1 * Math.abs(price);
    const length = open && (open.first < REPLAN_STEPS ? 1 : open.first < 12 ? 2 : open.first < STEPS_A_DAY / 2 ? 4 : 8);
    if (!open || isChange || isRepriced || wasChange || step - open.first === length)
      blocks.push({ first: step, last: step });
    else open.last = step;
    wasChange = isChange && inUse;
  }
  return blocks;
}

/** A block's variable is the effort that is added to each of its steps. */
type Lever = Block & { side: Side; variable: number; effort: number };

/**
 * A thermostat cannot heat air that is above its highest setpoint, which no linear program can say. So each block gets
 * one side: that of the next work to be done, where the air is within that side's reach.
 */
function leversOf(zone: PlannedZone, course: Course, costs: Costs, program: LinearProgram): Lever[] {
  const { model, outlook } = zone;
  const levers: Lever[] = [];
  let side: Side | undefined;
  for (const block of blocksOf(zone, costs).reverse()) {
    const steps = course.slice(block.first, block.last + 1);
    const total = steps.reduce((sum, { effort }) => sum + effort, 0);
    if (total !== 0) side = total > 0 ? 'heating' : 'cooling';
    const bounds = side && outlook[block.last]?.bounds[side];
    if (!side || !bounds) continue;
    const room = SIGN[side] * (within(bounds, SIGN[side] * Infinity) - (steps.at(-1)?.air ?? 0));
    if (total === 0 && room <= 0) continue;
    const own = side;
    const effort = Math.abs(total) / steps.length;
    const cost = costs.steps.slice(block.first, block.last + 1).reduce((sum, { price }) => sum + price[own], 0);
    const max = zone.barred(block.first, side) ? 0 : Math.max(0, model.plant[side].reach - effort);
    levers.unshift({ ...block, side, effort, variable: program.variables.push({ cost, min: -effort, max }) - 1 });
  }
  return levers;
}

/** How each lever up to `step` moves a temperature at that step. */
function influence(levers: readonly Lever[], sums: readonly number[], step: number): LinearProgram['rows'][number] {
  const earlier = levers.filter(({ first }) => first <= step);
  return {
    variables: earlier.map(({ variable }) => variable),
    factors: earlier.map(
      ({ first, last, side }) => SIGN[side] * ((sums[step - first] ?? 0) - (sums[step - last - 1] ?? 0)),
    ),
  };
}

function addZone(zone: PlannedZone, costs: Costs, program: LinearProgram) {
  const { model, outlook } = zone;
  const course = justInTime(zone);
  const levers = leversOf(zone, course, costs, program);
  const sums = levers.length > 0 ? response(zone) : { air: [], felt: [] };
  const inside = margin(model);
  for (const { first, last, side } of levers) {
    const need = outlook[last] ?? outlook[0];
    const { inUse, bounds } = need;
    const { air = 0, felt = 0 } = course[last] ?? {};
    // No row shuts out the course that was run just in time, so the program always has a solution.
    const shift = SIGN[side] * model.plant[side].droop + air;
    const { min = 0, max = 0 } = bounds[side] ?? {};
    const moved = influence(levers, sums.air, last);
    const loss = RUNNING_LOSS * SIGN[side] * (costs.steps[last]?.price[side] ?? 0) * (last - first + 1);
    for (const [index, variable] of moved.variables.entries()) {
      const lever = program.variables[variable];
      if (lever) lever.cost += loss * (moved.factors[index] ?? 0);
    }
    program.rows.push({
      ...moved,
      min: Math.min(0, min - shift),
      max: Math.max(0, max - shift),
    });
    if (!inUse) continue;
    const row = influence(levers, sums.felt, last);
    const [low, high] = [aim(need, 'heating', inside) - felt, aim(need, 'cooling', inside) - felt];
    // Comfort is never traded for cost: the feedback would not go along.
    const outside = Math.max(0, side === 'heating' ? low : -high);
    const cost = DISCOMFORT * costs.usual[side] * (last - first + 1);
    row.variables.push(program.variables.push({ cost, min: 0, max: outside }) - 1);
    row.factors.push(SIGN[side]);
    program.rows.push(
      side === 'heating' ? { ...row, min: low, max: Math.max(0, high) } : { ...row, min: Math.min(0, low), max: high },
    );
  }
  return { zone, course, levers, sums, inside };
}
type Part = ReturnType<typeof addZone>;

/** One row for the highest step of each stretch in which no lever begins or ends. */
function addPeak(parts: readonly Part[], costs: Costs, program: LinearProgram): void {
  if (costs.peaks.length === 0) return;
  const peak = program.variables.push({ cost: 0 }) - 1;
  for (const { overKw, price } of costs.peaks) {
    program.rows.push({
      variables: [peak, program.variables.push({ cost: price, min: 0 }) - 1],
      factors: [1, -1],
      max: overKw,
    });
  }
  const highest = new Map<string, LinearProgram['rows'][number] & { max: number }>();
  for (const [step, { kw, baseKw }] of costs.steps.entries()) {
    const row = { variables: [peak], factors: [-1], max: -baseKw };
    for (const { course, levers } of parts) {
      const effort = course[step]?.effort ?? 0;
      row.max -= Math.abs(effort) * kw[effort > 0 ? 'heating' : 'cooling'];
      const lever = levers.find(({ first, last }) => first <= step && step <= last);
      if (!lever) continue;
      row.variables.push(lever.variable);
      row.factors.push(PEAK_CAUTION * kw[lever.side]);
    }
    const key = row.variables.join();
    if (row.max < (highest.get(key)?.max ?? Infinity)) highest.set(key, row);
  }
  program.rows.push(...highest.values());
}

function planOf({ zone, course, levers, sums, inside }: Part, values: ArrayLike<number>): Plan {
  return zone.outlook.slice(0, KEPT_STEPS).map((need, step) => {
    const lever = levers.find(({ first, last }) => first <= step && step <= last);
    if (!lever || lever.effort + (values[lever.variable] ?? 0) < 0.01) return {};
    const planned = (key: 'air' | 'felt'): number => {
      const { variables, factors } = influence(levers, sums[key], step);
      return variables.reduce(
        (sum, variable, index) => sum + (values[variable] ?? 0) * (factors[index] ?? 0),
        course[step]?.[key] ?? 0,
      );
    };
    const { side } = lever;
    const setback = within(need.bounds[side] ?? { min: 0, max: 0 }, -SIGN[side] * Infinity);
    const leads = [planned('air') - setback, ...(need.inUse ? [planned('felt') - aim(need, side, inside)] : [])];
    return leads.every((lead) => SIGN[side] * lead > AHEAD_K) ? { [side]: planned('air') } : {};
  });
}

/** The program, and how to read each zone's plan from its solution. With no `program`, no zone has work ahead. */
export function planning(
  zones: readonly PlannedZone[],
  costs: Costs,
): { program?: LinearProgram; plans(values: ArrayLike<number>): Plan[] } {
  const program: LinearProgram = { variables: [], rows: [] };
  const parts = zones.map((zone) => addZone(hedged(zone), costs, program));
  const plans = (values: ArrayLike<number>): Plan[] => parts.map((part) => planOf(part, values));
  if (program.variables.length === 0) return { plans };
  addPeak(parts, costs, program);
  return { program, plans };
}
