// The `mpc` controller's part of a run: it keeps the day-ahead plan fresh, and says which zones are left to the rule.
import { z } from 'zod';
import type { PlannedZone } from '../../building/course.ts';
import { flaw, stepsSince } from '../../building/learn.ts';
import { KEPT_STEPS, planning, REPLAN_STEPS } from '../../building/planner.ts';
import { costsOf, type PowerModel } from '../../building/power.ts';
import { STEPS_A_DAY } from '../../building/thermal.ts';
import type { Solve } from '../../core/linear-program.ts';
import { type Future, foresee, middleOf } from './foresee.ts';
import type { SeenZone } from './observe.ts';

const setpoints = z.object({ heating: z.number().optional(), cooling: z.number().optional() });

/** This is a stored format. `basis` is what the plan was made for: when that changes, so must the plan. */
export const dayPlanSchema = z.object({
  at: z.number(),
  basis: z.string(),
  zones: z.array(z.object({ zone: z.string(), steps: z.array(setpoints).max(KEPT_STEPS) })),
  failure: z.string().optional(),
});
export type DayPlan = z.output<typeof dayPlanSchema>;

export type Planner = { future: Future; power: PowerModel | undefined; isHeatElectric: boolean; solve: Solve };

/** The plan for those zones whose models are fit for it. One that failed is tried again when it would have run out. */
export async function dayPlan(planner: Planner, seen: readonly SeenZone[], before?: DayPlan): Promise<DayPlan> {
  const { future, power, isHeatElectric, solve } = planner;
  const { site, wall, goals } = future;
  const fit = seen.filter(({ condition }) => flaw(condition.model) === undefined);
  const basis = JSON.stringify([goals, fit.map(({ id, condition }) => [id, condition.outlook[0].inUse])]);
  const age = before ? stepsSince(before.at, wall) : -1;
  if (before?.basis === basis && age >= 0 && age < REPLAN_STEPS) return before;

  const zones = fit.map((subject): PlannedZone => {
    const outlook = foresee(future, subject, STEPS_A_DAY);
    const [low, high] = subject.zone.comfort_c;
    return {
      model: subject.condition.model,
      outlook,
      // A band that a goal has widened sheds load, and must not be filled with work for later.
      barred: (step, side) => {
        const band = outlook[step]?.band ?? [low, high];
        return side === 'heating' ? band[0] < low : band[1] > high;
      },
    };
  });
  if (zones.length === 0) return { at: wall, basis, zones: [] };
  const steps = Array.from({ length: STEPS_A_DAY }, (_, step) => ({
    wall: middleOf(wall, step),
    isInUse: zones.filter(({ outlook }) => outlook[step]?.drive.people).length > zones.length / 2,
    outdoor: future.sky(step).outdoor,
  }));
  const billing = { tariff: site.tariff, timezone: site.timezone, zones: seen.length, isHeatElectric };
  const { program, plans } = planning(zones, costsOf(power, billing, steps));
  const solution = program && (await solve(program));
  if (solution && !solution.solved) return { at: wall, basis, zones: [], failure: solution.why };
  const planned = plans(solution?.values ?? []);
  return { at: wall, basis, zones: fit.map(({ id }, index) => ({ zone: id, steps: planned[index] ?? [] })) };
}

/** Puts a zone under the plan, or says why the rule keeps it. */
export function follow(
  plan: DayPlan,
  { id, condition }: SeenZone,
  wall: number,
  isNearPeak: boolean,
): string | undefined {
  condition.isNearPeak = isNearPeak;
  const own = plan.zones.find(({ zone }) => zone === id);
  if (!own) return flaw(condition.model) ?? plan.failure;
  condition.ahead = { plan: own.steps.slice(stepsSince(plan.at, wall)) };
  return undefined;
}
