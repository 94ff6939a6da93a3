import { largest } from '../sparse/largest.ts';
import { linear, type Term } from '../sparse/terms.ts';
import { type Equation, KktSystem } from './kkt.ts';

export type Variable = { start: number; min: number; max: number };

/** Minimises the sum of `costs`, with each of `limits` at or below zero. Gradients should be of the order of 1. */
export type Program = { variables: Variable[]; costs: Term[]; equations: Equation[]; limits: Term[] };

/** `multipliers` has what a unit more in each equation would cost, and `pressures` what a unit less of a limit would. */
export type Optimum = { x: Float64Array; multipliers: Float64Array; pressures: Float64Array; iterations: number };

const MAX_ITERATIONS = 300;
const TOLERANCE = 1e-9;
/** What is accepted where rounding keeps `TOLERANCE` out of reach. */
const ACCEPTABLE = 1e-6;
const MAX_MULTIPLIER = 1e10;

/** A primal-dual barrier method. Its optimum is a local one, unless the program is convex. */
export function minimise(program: Program): Optimum | undefined {
  const path = new CentralPath(program);
  let best: (Optimum & { error: number }) | undefined;
  let barrier = 0.1;
  for (let iterations = 0; iterations < MAX_ITERATIONS; iterations++) {
    path.evaluate();
    const error = path.error(0);
    if (error < (best?.error ?? ACCEPTABLE)) best = { ...path.point(), iterations, error };
    if (error < TOLERANCE || (best && iterations > best.iterations + 5)) break;
    if (!(largest(path.pressures) < MAX_MULTIPLIER)) break;
    while (barrier > TOLERANCE / 10 && path.error(barrier) < 10 * barrier)
      barrier = Math.max(TOLERANCE / 10, Math.min(barrier / 5, barrier ** 1.5));
    if (!path.step(barrier)) break;
  }
  return best;
}

class CentralPath {
  readonly pressures: Float64Array;
  readonly #program: Program;
  /** The program's limits, and then the bounds of its variables. */
  readonly #limits: Term[];
  readonly #system: KktSystem;
  readonly #isFixed: boolean[];
  readonly #x: Float64Array;
  readonly #slacks: Float64Array;
  readonly #multipliers: Float64Array;
  readonly #limitValues: Float64Array;
  readonly #imbalances: Float64Array;
  /** The gradient of the Lagrangian. */
  readonly #forces: Float64Array;

  constructor(program: Program) {
    const { variables, costs, equations, limits } = program;
    this.#program = program;
    this.#isFixed = variables.map(({ min, max }) => max - min < 1e-10);
    this.#x = Float64Array.from(variables, ({ start, min, max }) => {
      const margin = Math.min((max - min) / 10, 0.1);
      return Math.min(Math.max(start, min + margin), max - margin);
    });
    const bounds = variables.flatMap(({ min, max }, index) => {
      if (this.#isFixed[index]) return [];
      return [
        ...(min > -Infinity ? [linear([index], [-1], min)] : []),
        ...(max < Infinity ? [linear([index], [1], -max)] : []),
      ];
    });
    this.#limits = [...limits, ...bounds];
    this.#slacks = Float64Array.from(this.#limits, (limit, k) =>
      Math.max(-limit.at(this.#x), k < limits.length ? 0.1 : 0),
    );
    this.pressures = this.#slacks.map((slack) => 0.1 / slack);
    this.#limitValues = new Float64Array(this.#limits.length);
    this.#multipliers = new Float64Array(equations.length);
    this.#imbalances = new Float64Array(equations.length);
    this.#forces = new Float64Array(variables.length);
    const terms = [...this.#limits, ...costs, ...equations.flatMap(({ terms }) => terms)];
    this.#system = new KktSystem(this.#isFixed, terms, equations);
  }

  point(): Omit<Optimum, 'iterations'> {
    return { x: this.#x.slice(), multipliers: this.#multipliers.slice(), pressures: this.pressures.slice() };
  }

  evaluate(): void {
    const forces = this.#forces.fill(0);
    const weighed = (term: Term, weight: number): number => {
      const value = term.at(this.#x);
      for (let k = 0; k < term.variables.length; k++) forces[term.variables[k]!]! += weight * term.gradient[k]!;
      return value;
    };
    for (const cost of this.#program.costs) weighed(cost, 1);
    for (const [k, limit] of this.#limits.entries()) this.#limitValues[k] = weighed(limit, this.pressures[k]!);
    for (const [k, { terms }] of this.#program.equations.entries())
      this.#imbalances[k] = terms.reduce((sum, term) => sum + weighed(term, this.#multipliers[k]!), 0);
    for (const [k, isFixed] of this.#isFixed.entries()) if (isFixed) forces[k] = 0;
  }

  /** How far the point is from the optimum under this barrier. */
  error(barrier: number): number {
    let [primal, gap] = [largest(this.#imbalances), 0];
    for (let k = 0; k < this.#slacks.length; k++) {
      primal = Math.max(primal, Math.abs(this.#limitValues[k]! + this.#slacks[k]!));
      gap = Math.max(gap, Math.abs(this.#slacks[k]! * this.pressures[k]! - barrier));
    }
    const dual = largest(this.#forces) / (10 * (1 + largest(this.#multipliers)));
    return Math.max(primal, gap, dual);
  }

  /** False where no step can be found. */
  step(barrier: number): boolean {
    const { costs, equations } = this.#program;
    const { pressures } = this;
    const [system, slacks, values] = [this.#system, this.#slacks, this.#limitValues];
    const right = new Float64Array(2 * this.#x.length);
    for (const [k, force] of this.#forces.entries()) right[2 * k] = -force;
    system.reset();
    let index = 0;
    for (const [k, limit] of this.#limits.entries()) {
      system.add(index++, limit, pressures[k]!, pressures[k]! / slacks[k]!);
      const push = (barrier + pressures[k]! * values[k]!) / slacks[k]!;
      for (let i = 0; i < limit.variables.length; i++) right[2 * limit.variables[i]!]! -= push * limit.gradient[i]!;
    }
    for (const cost of costs) system.add(index++, cost, 1, 0);
    for (const [k, { pivot, terms }] of equations.entries()) {
      for (const term of terms) system.add(index++, term, this.#multipliers[k]!, 0);
      right[2 * pivot + 1] = -this.#imbalances[k]!;
    }
    if (!system.factor()) return false;
    const move = system.solve(right);

    const slackMoves = slacks.map((slack, k) => {
      const { variables, gradient } = this.#limits[k]!;
      return variables.reduce((sum, variable, i) => sum - gradient[i]! * move[2 * variable]!, -values[k]! - slack);
    });
    const pressureMoves = pressures.map((own, k) => (barrier - own * slackMoves[k]!) / slacks[k]! - own);
    const share = Math.max(0.99, 1 - barrier);
    const [primal, dual] = [stepLength(slacks, slackMoves, share), stepLength(pressures, pressureMoves, share)];
    for (let k = 0; k < this.#x.length; k++) this.#x[k]! += primal * move[2 * k]!;
    for (const [k, { pivot }] of equations.entries()) this.#multipliers[k]! += primal * move[2 * pivot + 1]!;
    for (let k = 0; k < slacks.length; k++) {
      slacks[k]! += primal * slackMoves[k]!;
      pressures[k]! += dual * pressureMoves[k]!;
    }
    return true;
  }
}

/** The longest step, up to a whole one, that takes no more than `share` of any value. */
function stepLength(values: Float64Array, moves: Float64Array, share: number): number {
  let length = 1;
  for (let k = 0; k < values.length; k++)
    if (moves[k]! < 0) length = Math.min(length, (-share * values[k]!) / moves[k]!);
  return length;
}
