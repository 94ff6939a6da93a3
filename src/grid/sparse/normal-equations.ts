import { BlockMatrix } from './block-matrix.ts';
import type { Term } from './terms.ts';

/** The normal equations of a weighted fit of terms, over `2·nodes` variables of which some are held. */
export class NormalEquations {
  readonly #matrix: BlockMatrix;
  readonly #terms: Term[];
  readonly #held: Set<number>;
  readonly #size: number;
  /** For each term and each pair of its variables, the place in the matrix; -1 with a held variable. */
  readonly #places: number[][];

  constructor(nodes: number, terms: Term[], held: Set<number>) {
    const links: number[] = [];
    for (const { variables } of terms) {
      const own = new Set(variables.map((variable) => variable >> 1));
      for (const a of own) for (const b of own) if (a < b) links.push(a, b);
    }
    const matrix = new BlockMatrix(nodes, links);
    this.#places = terms.map(({ variables }) =>
      variables.flatMap((a) => variables.map((b) => (held.has(a) || held.has(b) ? -1 : matrix.entry(a, b)))),
    );
    this.#matrix = matrix;
    this.#terms = terms;
    this.#held = held;
    this.#size = 2 * nodes;
  }

  /** From the terms' gradients as they stand, with `ridge` on the diagonal. False where the matrix is singular. */
  factor(weights: ArrayLike<number>, ridge = 0): boolean {
    const values = this.#matrix.values.fill(0);
    for (let k = 0; k < this.#size; k++) values[this.#matrix.entry(k, k)] = this.#held.has(k) ? 1 : ridge;
    for (const [index, { gradient }] of this.#terms.entries()) {
      const places = this.#places[index]!;
      for (let i = 0, at = 0; i < gradient.length; i++)
        for (let j = 0; j < gradient.length; j++, at++)
          if (places[at]! >= 0) values[places[at]!]! += weights[index]! * gradient[i]! * gradient[j]!;
    }
    return this.#matrix.factor();
  }

  solve(vector: Float64Array): void {
    for (const variable of this.#held) vector[variable] = 0;
    this.#matrix.solve(vector);
  }

  /** The variance of each term's fitted value. */
  variances(): number[] {
    const inverse = this.#matrix.inverse();
    return this.#terms.map(({ gradient }, index) => {
      const places = this.#places[index]!;
      let variance = 0;
      for (let i = 0, at = 0; i < gradient.length; i++)
        for (let j = 0; j < gradient.length; j++, at++)
          if (places[at]! >= 0) variance += gradient[i]! * gradient[j]! * inverse[places[at]!]!;
      return variance;
    });
  }
}
