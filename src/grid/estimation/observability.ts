import type { End } from '../network/ends.ts';
import { NormalEquations } from '../sparse/normal-equations.ts';
import { linear, sum, type Term } from '../sparse/terms.ts';
import type { Measurement } from './measurement.ts';

const RIDGE = 1e-12;
const ROUNDS = 10;

/** Unrelated numbers from 1 to 2, so that no measurements cancel by chance. */
const scattered = (index: number): number => 1 + ((Math.sqrt(index + 2.1) * 7919) % 1);

/**
 * The buses whose angle or voltage the measurements leave open. It asks which lie where, not what they read: active
 * power ties angles, reactive power ties voltages, and a current, which has no direction, ties nothing.
 */
export function unobservableBuses(measurements: Measurement[], endsAt: End[][], held: Set<number>): number[] {
  const terms = measurements.flatMap(({ quantity, bus, branch }): Term[] => {
    if (quantity === 'i_ka') return [];
    if (quantity === 'vm_pu') return [linear([2 * bus + 1], [1])];
    const side = quantity === 'p_mw' ? 0 : 1;
    const ends = endsAt[bus]!.filter((end) => end.branch === (branch ?? end.branch));
    const flow = ({ far, branch }: End): Term =>
      linear([2 * bus + side, 2 * far + side], [scattered(branch), -scattered(branch)]);
    return [sum(ends.map(flow))];
  });
  const probe = new Float64Array(2 * endsAt.length).map((_, k) => scattered(k));
  for (const term of terms) term.at(probe);
  const equations = new NormalEquations(endsAt.length, terms, held);
  equations.factor(
    terms.map(({ gradient }) => 1 / (1 + Math.hypot(...gradient) ** 2)),
    RIDGE,
  );
  // Inverse iteration: all of the probe dies away but what no measurement sees.
  for (let round = 0; round < ROUNDS; round++) {
    equations.solve(probe);
    for (let k = 0; k < probe.length; k++) probe[k]! *= RIDGE;
  }
  return [...endsAt.keys()].filter((bus) => Math.abs(probe[2 * bus]!) + Math.abs(probe[2 * bus + 1]!) > 1e-7);
}
