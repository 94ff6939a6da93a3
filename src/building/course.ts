// A zone's model run a day ahead, for the planner.
import { conditioned, farDoubt, type ZoneModel } from './learn.ts';
import { aim, margin, type Outlook, type Step } from './outlook.ts';
import { after, felt, feltPerAir, freeAir, leakage, steadyPast } from './thermal.ts';
import { type Setpoints, SIDES, SIGN, type Side, within } from './zone.ts';

/** After this many steps, the newest reading says nothing more. */
const HEDGE_STEPS = 6;

export type PlannedZone = { model: ZoneModel; outlook: Outlook; barred(step: number, side: Side): boolean };

export type Course = { air: number; felt: number; effort: number }[];

/** Feedback corrects the next step, but what is hours away is known only as well as the model knows it with no sensor. */
export function hedged(zone: PlannedZone): PlannedZone {
  const far = farDoubt(zone.model);
  const outlook = zone.outlook.map((need, step) => {
    const more = far * Math.min(1, step / HEDGE_STEPS);
    return {
      ...need,
      lapse: { heating: Math.max(need.lapse.heating, more), cooling: Math.max(need.lapse.cooling, more) },
    };
  });
  return { ...zone, outlook: outlook as [Step, ...Step[]] };
}

/** Where the zone goes if its plant works only when, and as much as, people need it. */
export function justInTime({ model, outlook }: PlannedZone): Course {
  const [inside, slope, leak] = [margin(model), feltPerAir(model), leakage(model)];
  let { past } = model;
  return outlook.map((need, step) => {
    const { inUse, drive, bounds } = need;
    const free = freeAir(model, past, drive, step + 1);
    const feltFree = inUse ? felt(model, after(past, free, drive), drive, step + 1) : 0;
    const setpoints: Setpoints = {};
    for (const side of SIDES) {
      const wish = free + (aim(need, side, inside) - feltFree) / slope + SIGN[side] * model.plant[side].droop;
      if (bounds[side]) setpoints[side] = within(bounds[side], inUse ? wish : -SIGN[side] * Infinity);
    }
    past = after(past, conditioned(model, free, setpoints), drive);
    return { air: past.air, felt: felt(model, past, drive, step + 1), effort: (past.air - free) / leak };
  });
}

/**
 * What an effort of 1 in the first step adds, summed over the steps up to each. The model is linear, so any day will do.
 * The slowest mass is held still: it stands in for the ground too, and would promise a store that is not there.
 */
export function response({ model, outlook }: PlannedZone): Record<'air' | 'felt', number[]> {
  const [{ drive }] = outlook;
  const rest = steadyPast(0, drive);
  const [drift, feel] = [freeAir(model, rest, drive, 0), felt(model, rest, drive, 0)];
  const sums = { air: [] as number[], felt: [] as number[] };
  let past = rest;
  for (const _ of outlook) {
    const next = after(past, freeAir(model, past, drive, 0) - drift + leakage(model), drive);
    past = { ...next, masses: next.masses.with(-1, 0) };
    sums.air.push(past.air);
    sums.felt.push(felt(model, past, drive, 0) - feel);
  }
  return sums;
}
