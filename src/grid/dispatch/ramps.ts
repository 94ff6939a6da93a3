// Periods that ramps tie together. HiGHS is unreliable on quadratic costs, so they become chords, finer in each round.
import { sum } from '../../core/arithmetic.ts';
import { Failure } from '../../core/errors.ts';
import type { LinearProgram, Solution } from '../../core/linear-program.ts';
import type { Sharing, Unit } from './merit-order.ts';

export type SolveNow = (program: LinearProgram) => Solution;

/** `periods` has the units of each period, with their limits in it. */
export type Horizon = { periods: Unit[][]; loadsMw: readonly number[]; stepMinutes: number };

/** On each side of the last round's output. */
const CHORDS = 3;
/** As a share of a unit's range. Finer chords differ by less than the solver can tell. */
const FINEST = 1e-7;
const MAX_ROUNDS = 60;

/** Undefined where no schedule follows the loads. `guess` need not keep to the ramps. */
export function rampedOptimum(horizon: Horizon, guess: Sharing[], solve: SolveNow): Sharing[] | undefined {
  const isLinear = horizon.periods[0]!.every(({ costPerMw2h }) => !costPerMw2h);
  let [best, spacing] = [guess, 1 / CHORDS];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const { program, pieces } = programOf(horizon, (unit, period, index) =>
      cornersOf(unit, best[period]!.outputsMw[index]!, spacing),
    );
    const solution = solve(program);
    if (!solution.solved) {
      if (round === 0) return undefined;
      throw new Failure(`the dispatch did not converge: ${solution.why}`);
    }
    let isAtEdge = false;
    best = horizon.periods.map((units, period) => ({
      pricePerMwh: solution.duals[period],
      outputsMw: units.map(({ pMinMw, pMaxMw, costPerMw2h }, index) => {
        const mw = pMinMw + sum(pieces[period]![index]!.map((piece) => solution.values[piece]!));
        const moved = Math.abs(mw - best[period]!.outputsMw[index]!);
        if (costPerMw2h && moved > (CHORDS - 0.5) * spacing * (pMaxMw - pMinMw)) isAtEdge = true;
        return mw;
      }),
    }));
    if (isLinear || spacing < FINEST) return best;
    if (!isAtEdge || round >= MAX_ROUNDS / 2) spacing /= CHORDS;
  }
  return best;
}

/** The first period that cannot be met after those before it, and the outputs that the units can reach in it. */
export function firstOutOfReach(horizon: Horizon, solve: SolveNow): { period: number; reachMw: number[] } {
  const upTo = (period: number): LinearProgram => {
    const periods = horizon.periods.slice(0, period + 1);
    return programOf({ ...horizon, periods }, ({ pMinMw, pMaxMw }) => [pMinMw, pMaxMw]).program;
  };
  let [met, period] = [0, horizon.periods.length - 1];
  while (period - met > 1) {
    const middle = (met + period) >> 1;
    if (solve(upTo(middle)).solved) met = middle;
    else period = middle;
  }
  const { variables, rows } = upTo(period);
  const counted = new Set(rows[period]!.variables);
  const reachMw = [1, -1].map((sign) => {
    const solution = solve({
      variables: variables.map((own, index) => ({ ...own, cost: counted.has(index) ? sign : 0 })),
      rows: rows.toSpliced(period, 1),
    });
    if (!solution.solved) throw new Failure(`the dispatch did not converge: ${solution.why}`);
    return sign * solution.objective + sum(horizon.periods[period]!.map(({ pMinMw }) => pMinMw));
  });
  return { period, reachMw };
}

function cornersOf({ pMinMw, pMaxMw, costPerMw2h }: Unit, aroundMw: number, spacing: number): number[] {
  const width = spacing * (pMaxMw - pMinMw);
  const inner = Array.from({ length: costPerMw2h ? 2 * CHORDS + 1 : 0 }, (_, k) => aroundMw + (k - CHORDS) * width);
  return [pMinMw, ...inner.filter((mw) => mw > pMinMw && mw < pMaxMw), pMaxMw];
}

/** An output is its minimum and the sum of its `pieces`. The first rows are the periods' balances. */
function programOf(
  { periods, loadsMw, stepMinutes }: Horizon,
  corners: (unit: Unit, period: number, index: number) => number[],
): { program: LinearProgram; pieces: number[][][] } {
  const variables: LinearProgram['variables'] = [];
  const pieces = periods.map((units, period) =>
    units.map((unit, index) => {
      const ends = corners(unit, period, index);
      return ends.slice(1).map((to, k) => {
        const cost = unit.costPerMwh + (unit.costPerMw2h ?? 0) * (ends[k]! + to);
        return variables.push({ min: 0, max: to - ends[k]!, cost }) - 1;
      });
    }),
  );
  const balances = periods.map((units, period) => {
    const [all, rest] = [pieces[period]!.flat(), loadsMw[period]! - sum(units.map(({ pMinMw }) => pMinMw))];
    return { variables: all, factors: all.map(() => 1), min: rest, max: rest };
  });
  const ramps = periods.slice(1).flatMap((units, before) =>
    units.flatMap(({ rampMwPerMin, pMinMw }, index) => {
      if (rampMwPerMin === undefined) return [];
      const [now, then] = [pieces[before + 1]![index]!, pieces[before]![index]!];
      const [most, shift] = [rampMwPerMin * stepMinutes, pMinMw - periods[before]![index]!.pMinMw];
      const factors = [...now.map(() => 1), ...then.map(() => -1)];
      return { variables: [...now, ...then], factors, min: -most - shift, max: most - shift };
    }),
  );
  return { program: { variables, rows: [...balances, ...ramps] }, pieces };
}
