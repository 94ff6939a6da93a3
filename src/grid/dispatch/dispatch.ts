import { sum } from '../../core/arithmetic.ts';
import { hourlyCost, meritOrder, type Sharing, type Unit } from './merit-order.ts';
import { firstOutOfReach, rampedOptimum, type SolveNow } from './ramps.ts';

export type DispatchProblem = { units: readonly Unit[]; loadsMw: readonly number[]; stepMinutes: number };

/** A cost is for the length of its period. */
export type Dispatch =
  { feasible: true; totalCost: number; periods: (Sharing & { cost: number })[] } | { feasible: false; why: string };

/** What rounding may add to a sum of outputs. */
const SLACK_MW = 1e-9;

const shown = (mw: number): number => Number(mw.toPrecision(7));

/** The cheapest outputs that meet each period's load. `solve` is called only where a ramp between periods binds. */
export function economicDispatch({ units, loadsMw, stepMinutes }: DispatchProblem, solve: SolveNow): Dispatch {
  const periods = loadsMw.map((_, period) => units.map((unit) => within(unit, (period + 1) * stepMinutes)));
  const stuck = units[periods[0]!.findIndex(({ pMinMw, pMaxMw }) => pMinMw > pMaxMw)];
  if (stuck) {
    const { name, initialMw, pMinMw, pMaxMw } = stuck;
    return { feasible: false, why: `${name} cannot ramp from ${initialMw} MW to ${pMinMw}-${pMaxMw} MW in one step` };
  }

  function unmet(period: number, [least = 0, most = 0]: number[], cause: string): Dispatch {
    const loadMw = loadsMw[period]!;
    const reach = loadMw > most ? `can give ${shown(most)} MW at most` : `cannot give less than ${shown(least)} MW`;
    const which = loadsMw.length > 1 ? ` of period ${period + 1}` : '';
    return { feasible: false, why: `the load${which} is ${shown(loadMw)} MW, and ${cause}the generators ${reach}` };
  }
  for (const [period, loadMw] of loadsMw.entries()) {
    for (const own of [units, periods[period]!]) {
      const [least, most] = [sum(own.map(({ pMinMw }) => pMinMw)), sum(own.map(({ pMaxMw }) => pMaxMw))];
      if (loadMw >= least - SLACK_MW && loadMw <= most + SLACK_MW) continue;
      return unmet(period, [least, most], own === units ? '' : 'within their ramps ');
    }
  }

  const apart = loadsMw.map((loadMw, period) => meritOrder(periods[period]!, loadMw));
  const horizon = { periods, loadsMw, stepMinutes };
  const best = keepsRamps(units, apart, stepMinutes) ? apart : rampedOptimum(horizon, apart, solve);
  if (!best) {
    const { period, reachMw } = firstOutOfReach(horizon, solve);
    return unmet(period, reachMw, 'within their ramps ');
  }
  const costed = best.map((sharing) => ({
    ...sharing,
    cost: (sum(units.map((unit, index) => hourlyCost(unit, sharing.outputsMw[index]!))) * stepMinutes) / 60,
  }));
  return { feasible: true, totalCost: sum(costed.map(({ cost }) => cost)), periods: costed };
}

/** The unit with the limits that it can reach from its present output. */
function within(unit: Unit, minutes: number): Unit {
  const { initialMw, rampMwPerMin, pMinMw, pMaxMw } = unit;
  if (initialMw === undefined || rampMwPerMin === undefined) return unit;
  const reach = rampMwPerMin * minutes;
  return { ...unit, pMinMw: Math.max(pMinMw, initialMw - reach), pMaxMw: Math.min(pMaxMw, initialMw + reach) };
}

function keepsRamps(units: readonly Unit[], periods: Sharing[], stepMinutes: number): boolean {
  return periods
    .slice(1)
    .every(({ outputsMw }, before) =>
      units.every(
        ({ rampMwPerMin = Infinity }, index) =>
          Math.abs(outputsMw[index]! - periods[before]!.outputsMw[index]!) <= rampMwPerMin * stepMinutes + SLACK_MW,
      ),
    );
}
