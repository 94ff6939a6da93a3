import { type End, RADIANS, reactance } from '../network/ends.ts';
import type { Network } from '../network/network.ts';
import { BlockMatrix } from '../sparse/block-matrix.ts';

const TOLERANCE_PU = 1e-9;
const MAX_ITERATIONS = 30;
/** A step is cut down to this, in radians across a branch or as a share of a voltage. */
const MAX_STEP = 0.6;

/** What is given at a bus. A dead bus is `FIXED` at zero. */
export const [POWER, VOLTAGE, FIXED] = [0, 1, 2];

/** In per unit and radians. `p` and `q` are what each bus should inject. */
export type Equations = { network: Network; ends: End[]; kinds: Uint8Array; p: Float64Array; q: Float64Array };
export type Voltages = { vm: Float64Array; va: Float64Array };

/** `worst` is the bus that was furthest from balance when the whole came nearest to it. */
export type Attempt = { converged: boolean; iterations: number; worst: number; mismatch: number };

/** Newton's method in polar form. The pattern covers open branches too, so it serves any state of the switches. */
export class Newton {
  /** What each bus injects, and what flows into each end, at the last voltages: P and Q in turn. */
  readonly injections: Float64Array;
  readonly flows: Float64Array;
  readonly #jacobian: BlockMatrix;
  readonly #diagonals: Int32Array;
  /** Of each branch, the block in its `from` bus's row and that in its `to` bus's. */
  readonly #across: Int32Array;
  readonly #phasors: Float64Array;
  readonly #step: Float64Array;

  constructor({ buses, branches }: Network) {
    const links = new Int32Array(2 * branches.length);
    for (const [index, { from, to }] of branches.entries()) {
      links[2 * index] = from;
      links[2 * index + 1] = to;
    }
    const jacobian = new BlockMatrix(buses.length, links);
    this.#jacobian = jacobian;
    this.#diagonals = new Int32Array(buses.length).map((_, bus) => jacobian.block(bus, bus));
    this.#across = links.map((bus, end) => jacobian.block(bus, links[end ^ 1]!));
    this.injections = new Float64Array(2 * buses.length);
    this.flows = new Float64Array(2 * links.length);
    this.#phasors = new Float64Array(2 * buses.length);
    this.#step = new Float64Array(2 * buses.length);
  }

  /** Moves `voltages` to the solution. */
  solve(equations: Equations, voltages: Voltages): Attempt {
    const { kinds, p, q, ends } = equations;
    const { vm, va } = voltages;
    const { injections } = this;
    const step = this.#step;
    // Rounding alone leaves a bus at a very short branch out of balance by more than the tolerance.
    const allowed = new Float64Array(kinds.length).fill(TOLERANCE_PU);
    for (const { bus, g, b } of ends) allowed[bus]! += 8 * Number.EPSILON * (Math.abs(g) + Math.abs(b));
    const best: Attempt = { converged: false, iterations: 0, worst: 0, mismatch: Infinity };
    for (; ; best.iterations++) {
      this.#linearise(equations, voltages);
      let [worst, mismatch, isBalanced] = [0, 0, true];
      for (let bus = 0; bus < kinds.length; bus++) {
        step[2 * bus] = kinds[bus] === FIXED ? 0 : p[bus]! - injections[2 * bus]!;
        step[2 * bus + 1] = kinds[bus] === POWER ? q[bus]! - injections[2 * bus + 1]! : 0;
        const size = Math.max(Math.abs(step[2 * bus]!), Math.abs(step[2 * bus + 1]!));
        if (Number.isNaN(size)) return best;
        isBalanced &&= size <= allowed[bus]!;
        if (size <= mismatch) continue;
        worst = bus;
        mismatch = size;
      }
      if (mismatch < best.mismatch) Object.assign(best, { worst, mismatch });
      if (isBalanced) return { ...best, converged: true };
      if (best.iterations === MAX_ITERATIONS || !this.#jacobian.factor()) return best;
      this.#jacobian.solve(step);
      let longest = MAX_STEP;
      for (const { bus, far } of ends)
        longest = Math.max(longest, step[2 * bus]! - step[2 * far]!, Math.abs(step[2 * bus + 1]!));
      for (let bus = 0; bus < kinds.length; bus++) {
        va[bus]! += (step[2 * bus]! * MAX_STEP) / longest;
        vm[bus]! *= 1 + (step[2 * bus + 1]! * MAX_STEP) / longest;
      }
    }
  }

  /** Sets the angles to those of a linear flow of `p`, which carries them through phase shifts. */
  guessAngles({ network, ends, kinds }: Equations, p: Float64Array, va: Float64Array): void {
    const { values } = this.#jacobian;
    const angles = this.#step.fill(0);
    values.fill(0);
    for (const [bus, at] of this.#diagonals.entries()) {
      values[at] = kinds[bus] === FIXED ? 1 : 0;
      values[at + 3] = 1;
      angles[2 * bus] = kinds[bus] === FIXED ? va[bus]! : p[bus]!;
    }
    for (const [index, { branch, bus }] of ends.entries()) {
      if (kinds[bus] === FIXED) continue;
      const own = network.branches[branch]!;
      const admittance = (own.x < 0 ? -1 : 1) / Math.hypot(own.r, reactance(own));
      values[this.#diagonals[bus]!]! += admittance;
      values[this.#across[2 * branch + (index & 1)]!]! -= admittance;
      angles[2 * bus]! += admittance * own.shiftDeg * RADIANS * (index & 1 ? -1 : 1);
    }
    if (!this.#jacobian.factor()) return;
    this.#jacobian.solve(angles);
    for (let bus = 0; bus < va.length; bus++) va[bus] = angles[2 * bus]!;
  }

  /** The unknowns are each angle and each voltage's relative change. What is given has a row of the identity. */
  #linearise({ network: { buses, baseMva }, ends, kinds }: Equations, { vm, va }: Voltages): void {
    const { injections, flows } = this;
    const { values } = this.#jacobian;
    const diagonals = this.#diagonals;
    const phasors = this.#phasors;
    values.fill(0);
    for (let bus = 0; bus < kinds.length; bus++) {
      const v = vm[bus]!;
      phasors[2 * bus] = v * Math.cos(va[bus]!);
      phasors[2 * bus + 1] = v * Math.sin(va[bus]!);
      injections[2 * bus] = (v * v * buses[bus]!.shuntMw) / baseMva;
      injections[2 * bus + 1] = (-v * v * buses[bus]!.shuntMvar) / baseMva;
      const at = diagonals[bus]!;
      if (kinds[bus] === FIXED) values[at] = 1;
      else values[at + 1] = 2 * injections[2 * bus]!;
      values[at + 3] = kinds[bus] === POWER ? 2 * injections[2 * bus + 1]! : 1;
    }
    for (let index = 0; index < ends.length; index++) {
      const { branch, bus, far, g, b, gFar, bFar } = ends[index]!;
      const cos = phasors[2 * bus]! * phasors[2 * far]! + phasors[2 * bus + 1]! * phasors[2 * far + 1]!;
      const sin = phasors[2 * bus + 1]! * phasors[2 * far]! - phasors[2 * bus]! * phasors[2 * far + 1]!;
      const square = vm[bus]! * vm[bus]!;
      const pFar = gFar * cos + bFar * sin;
      const qFar = gFar * sin - bFar * cos;
      flows[2 * index] = g * square + pFar;
      flows[2 * index + 1] = qFar - b * square;
      injections[2 * bus]! += flows[2 * index]!;
      injections[2 * bus + 1]! += flows[2 * index + 1]!;
      if (kinds[bus] === FIXED) continue;
      const own = diagonals[bus]!;
      const across = this.#across[2 * branch + (index & 1)]!;
      values[own]! -= qFar;
      values[own + 1]! += 2 * g * square + pFar;
      values[across]! += qFar;
      values[across + 1]! += pFar;
      if (kinds[bus] !== POWER) continue;
      values[own + 2]! += pFar;
      values[own + 3]! += qFar - 2 * b * square;
      values[across + 2]! -= pFar;
      values[across + 3]! += qFar;
    }
  }
}
