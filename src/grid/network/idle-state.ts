import { NormalEquations } from '../sparse/normal-equations.ts';
import { linear } from '../sparse/terms.ts';
import { RADIANS, reactance } from './ends.ts';
import type { Island } from './islands.ts';
import type { Network } from './network.ts';

/** How strongly a voltage is drawn to the middle of its limits, as an admittance in per unit. */
const PULL = 10;

/**
 * The angle and the voltage of each bus in turn, such that the branches carry little. Across a tap or a phase shift,
 * equal voltages drive a current far beyond any rating, and a search that starts there may never recover.
 */
export function idleState({ buses, branches }: Network, islands: Island[]): Float64Array {
  const state = new Float64Array(2 * buses.length);
  const held = new Set(state.keys());
  const springs = [];
  for (const { buses: members, references } of islands) {
    const [first] = references;
    if (first === undefined) continue;
    for (const bus of members) {
      const { vmMinPu, vmMaxPu } = buses[bus]!;
      state[2 * bus] = buses[first]!.vaDeg * RADIANS;
      state[2 * bus + 1] = vmMinPu > 0.5 && vmMaxPu < 1.5 ? (vmMinPu + vmMaxPu) / 2 : 1;
      if (bus !== first) held.delete(2 * bus);
      held.delete(2 * bus + 1);
      springs.push({ term: linear([2 * bus + 1], [1], -state[2 * bus + 1]!), weight: PULL });
    }
  }
  for (const branch of branches) {
    const { from, to, r, tap, shiftDeg, closed } = branch;
    if (!closed || state[2 * from + 1] === 0 || state[2 * to + 1] === 0) continue;
    const weight = 1 / Math.hypot(r, reactance(branch));
    springs.push(
      { term: linear([2 * from, 2 * to], [1, -1], -shiftDeg * RADIANS), weight },
      { term: linear([2 * from + 1, 2 * to + 1], [1 / tap, -1]), weight },
    );
  }
  const equations = new NormalEquations(
    buses.length,
    springs.map(({ term }) => term),
    held,
  );
  const move = new Float64Array(state.length);
  for (const { term, weight } of springs)
    for (const [k, variable] of term.variables.entries())
      move[variable]! -= weight * term.at(state) * term.gradient[k]!;
  if (!equations.factor(springs.map(({ weight }) => weight))) return state;
  equations.solve(move);
  return state.map((value, k) => value + move[k]!);
}
