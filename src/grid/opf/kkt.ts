import { BlockMatrix } from '../sparse/block-matrix.ts';
import { largest } from '../sparse/largest.ts';
import type { Term } from '../sparse/terms.ts';

/** The terms add up to zero. `pivot` is a variable that moves them strongly, and that no other equation names so. */
export type Equation = { pivot: number; terms: Term[] };

/** Keeps a pivot from vanishing. Refinement takes its effect out again. */
const DUAL_SHIFT = 1e-9;
const MAX_REFINEMENTS = 4;

/**
 * The Newton system of an interior-point step, with the inequalities folded in. Node `n` holds variable `n` and the
 * multiplier of the equation that pivots on it, so that the fixed order of pivots meets no zero.
 */
export class KktSystem {
  readonly #matrix: BlockMatrix;
  readonly #unfactored: Float64Array;
  readonly #equations: Equation[];
  readonly #isFixed: boolean[];
  readonly #isPivot: Uint8Array;
  /** For each of the terms and each pair of its variables, the place in the matrix; -1 with a fixed variable. */
  readonly #places: number[][];
  /** For each variable of each term of each equation, the two places across the diagonal. */
  readonly #borders: number[] = [];
  #shift = 0;

  /** `terms` are all that add curvature, and are known afterwards by their index. */
  constructor(isFixed: boolean[], terms: Term[], equations: Equation[]) {
    const links: number[] = [];
    for (const { variables } of terms)
      for (const a of variables) for (const b of variables) if (a < b) links.push(a, b);
    for (const { pivot, terms } of equations)
      for (const term of terms) for (const a of term.variables) links.push(pivot, a);
    const matrix = new BlockMatrix(isFixed.length, links);
    this.#places = terms.map(({ variables }) =>
      variables.flatMap((a) => variables.map((b) => (isFixed[a] || isFixed[b] ? -1 : matrix.block(a, b)))),
    );
    this.#isPivot = new Uint8Array(isFixed.length);
    for (const { pivot, terms } of equations) {
      this.#isPivot[pivot] = 1;
      for (const a of terms.flatMap(({ variables }) => variables))
        this.#borders.push(isFixed[a] ? -1 : matrix.block(pivot, a) + 2, matrix.block(a, pivot) + 1);
    }
    this.#matrix = matrix;
    this.#unfactored = new Float64Array(matrix.values.length);
    this.#equations = equations;
    this.#isFixed = isFixed;
  }

  /** Starts a new matrix, from the equations' gradients as they stand. */
  reset(): void {
    const values = this.#unfactored.fill(0);
    const borders = this.#borders;
    let at = 0;
    for (const { terms } of this.#equations)
      for (const { gradient } of terms)
        for (let k = 0; k < gradient.length; k++, at += 2) {
          if (borders[at]! < 0) continue;
          values[borders[at]!]! += gradient[k]!;
          values[borders[at + 1]!]! += gradient[k]!;
        }
    for (const [node, isFixed] of this.#isFixed.entries()) {
      if (isFixed) values[this.#matrix.block(node, node)] = 1;
      if (!this.#isPivot[node]) values[this.#matrix.block(node, node) + 3] = 1;
    }
  }

  /** Adds `weight` times a term's Hessian, and `stiffness` times the square of its gradient. */
  add(index: number, { gradient, hessian }: Term, weight: number, stiffness: number): void {
    const places = this.#places[index]!;
    for (let i = 0, at = 0; i < gradient.length; i++)
      for (let j = 0; j < gradient.length; j++, at++) {
        if (places[at]! < 0) continue;
        this.#unfactored[places[at]!]! +=
          stiffness * gradient[i]! * gradient[j]! + (hessian ? weight * hessian[at]! : 0);
      }
  }

  /** Adds to the diagonal, if need be, until the step leads downhill. False where nothing helps. */
  factor(): boolean {
    const matrix = this.#matrix;
    for (let shift = 0, added = 0; shift < 1e12; shift = shift === 0 ? Math.max(this.#shift / 4, 1e-8) : shift * 8) {
      for (let node = 0; node < this.#isPivot.length; node++)
        this.#unfactored[matrix.block(node, node)]! += shift - added;
      added = shift;
      matrix.values.set(this.#unfactored);
      for (const { pivot } of this.#equations) matrix.values[matrix.block(pivot, pivot) + 3] = -DUAL_SHIFT;
      if (!matrix.factor() || matrix.negatives() > this.#equations.length) continue;
      if (shift > 0) this.#shift = shift;
      return true;
    }
    return false;
  }

  /** The right-hand side and the solution have variable `n` at `2n`, and its equation at `2n + 1`. */
  solve(right: Float64Array): Float64Array {
    for (const [node, isFixed] of this.#isFixed.entries()) if (isFixed) right[2 * node] = 0;
    let solution = new Float64Array(right.length);
    let residual = right;
    let size = Infinity;
    for (let round = 0; round <= MAX_REFINEMENTS && size > 1e-12; round++) {
      const next = residual.slice();
      this.#matrix.solve(next);
      for (let k = 0; k < next.length; k++) next[k]! += solution[k]!;
      residual = right.slice();
      this.#matrix.subtractProduct(this.#unfactored, next, residual);
      const before = size;
      size = largest(residual);
      if (round === 0 || size < before) solution = next;
      if (size > before / 2) break;
    }
    return solution;
  }
}
