import { minimumDegree } from './ordering.ts';

/**
 * A sparse square matrix of 2×2 blocks with a symmetric pattern, which is factored in place. Node `n` has the rows and
 * columns `2n` and `2n + 1`. The order of pivots is fixed with the pattern, so that factoring again allocates nothing.
 */
export class BlockMatrix {
  /** Four to a block, row by row. */
  readonly values: Float64Array;
  readonly #order: Int32Array;
  readonly #rank: Int32Array;
  readonly #starts: Int32Array;
  readonly #diagonals: Int32Array;
  readonly #columns: Int32Array;
  readonly #offsets: Int32Array;

  /** `links` holds the pairs of nodes whose blocks may be other than zero. */
  constructor(size: number, links: ArrayLike<number>) {
    const { order, later } = minimumDegree(size, links);
    const rank = new Int32Array(size);
    const starts = new Int32Array(size + 1);
    for (let row = 0; row < size; row++) rank[order[row]!] = row;
    for (let node = 0; node < size; node++) {
      starts[rank[node]! + 1]! += later[node]!.length + 1;
      for (const other of later[node]!) starts[rank[other]! + 1]!++;
    }
    for (let row = 0; row < size; row++) starts[row + 1]! += starts[row]!;

    // Filling column by column leaves each row in order.
    const columns = new Int32Array(starts[size]!);
    const next = starts.slice();
    const diagonals = new Int32Array(size);
    for (let column = 0; column < size; column++) {
      diagonals[column] = next[column]!++;
      columns[diagonals[column]!] = column;
      for (const other of later[order[column]!]!) columns[next[rank[other]!]!++] = column;
    }
    for (let row = 0; row < size; row++)
      for (let at = starts[row]!; at < diagonals[row]!; at++) columns[next[columns[at]!]!++] = row;

    this.values = new Float64Array(4 * columns.length);
    this.#order = Int32Array.from(order);
    this.#rank = rank;
    this.#starts = starts;
    this.#diagonals = diagonals;
    this.#columns = columns;
    this.#offsets = new Int32Array(size);
  }

  /** Where in `values` the block of two linked nodes starts. */
  block(rowNode: number, columnNode: number): number {
    return this.#find(this.#rank[rowNode]!, this.#rank[columnNode]!);
  }

  /** Where in `values` one entry is. */
  entry(row: number, column: number): number {
    return this.block(row >> 1, column >> 1) + 2 * (row & 1) + (column & 1);
  }

  /** Turns `values` into L, U and, on the diagonal, the inverse of each pivot. False where a pivot is singular. */
  factor(): boolean {
    const { values } = this;
    const starts = this.#starts;
    const diagonals = this.#diagonals;
    const columns = this.#columns;
    const offsets = this.#offsets;
    for (let row = 0; row < diagonals.length; row++) {
      const diagonal = diagonals[row]!;
      for (let at = starts[row]!, end = starts[row + 1]!; at < end; at++) offsets[columns[at]!] = 4 * at;
      for (let at = starts[row]!; at < diagonal; at++) {
        const above = columns[at]!;
        const l = 4 * at;
        const p = 4 * diagonals[above]!;
        const a = values[l]! * values[p]! + values[l + 1]! * values[p + 2]!;
        const b = values[l]! * values[p + 1]! + values[l + 1]! * values[p + 3]!;
        const c = values[l + 2]! * values[p]! + values[l + 3]! * values[p + 2]!;
        const d = values[l + 2]! * values[p + 1]! + values[l + 3]! * values[p + 3]!;
        values[l] = a;
        values[l + 1] = b;
        values[l + 2] = c;
        values[l + 3] = d;
        for (let from = diagonals[above]! + 1, end = starts[above + 1]!; from < end; from++) {
          const to = offsets[columns[from]!]!;
          const u0 = values[4 * from]!;
          const u1 = values[4 * from + 1]!;
          const u2 = values[4 * from + 2]!;
          const u3 = values[4 * from + 3]!;
          values[to]! -= a * u0 + b * u2;
          values[to + 1]! -= a * u1 + b * u3;
          values[to + 2]! -= c * u0 + d * u2;
          values[to + 3]! -= c * u1 + d * u3;
        }
      }
      const p = 4 * diagonal;
      const first = values[p]!;
      const scale = 1 / (first * values[p + 3]! - values[p + 1]! * values[p + 2]!);
      if (!Number.isFinite(scale) || scale === 0) return false;
      values[p] = values[p + 3]! * scale;
      values[p + 1]! *= -scale;
      values[p + 2]! *= -scale;
      values[p + 3] = first * scale;
    }
    return true;
  }

  /** After `factor`, the number of negative eigenvalues of a symmetric matrix. */
  negatives(): number {
    const { values } = this;
    let count = 0;
    for (const diagonal of this.#diagonals) {
      const p = 4 * diagonal;
      if (values[p]! * values[p + 3]! < values[p + 1]! * values[p + 2]!) count += 1;
      else if (values[p]! < 0) count += 2;
    }
    return count;
  }

  /** Takes from `target` the product with `vector` of the matrix that has this pattern and these values. */
  subtractProduct(values: Float64Array, vector: Float64Array, target: Float64Array): void {
    const order = this.#order;
    for (let row = 0; row < order.length; row++) {
      const own = 2 * order[row]!;
      for (let at = this.#starts[row]!, end = this.#starts[row + 1]!; at < end; at++) {
        const other = 2 * order[this.#columns[at]!]!;
        target[own]! -= values[4 * at]! * vector[other]! + values[4 * at + 1]! * vector[other + 1]!;
        target[own + 1]! -= values[4 * at + 2]! * vector[other]! + values[4 * at + 3]! * vector[other + 1]!;
      }
    }
  }

  /** After `factor`, turns a right-hand side into the solution. */
  solve(vector: Float64Array): void {
    const order = this.#order;
    const { values } = this;
    const starts = this.#starts;
    const diagonals = this.#diagonals;
    const columns = this.#columns;
    for (let row = 0; row < order.length; row++) {
      const own = 2 * order[row]!;
      for (let at = starts[row]!, end = diagonals[row]!; at < end; at++) {
        const other = 2 * order[columns[at]!]!;
        vector[own]! -= values[4 * at]! * vector[other]! + values[4 * at + 1]! * vector[other + 1]!;
        vector[own + 1]! -= values[4 * at + 2]! * vector[other]! + values[4 * at + 3]! * vector[other + 1]!;
      }
    }
    for (let row = order.length - 1; row >= 0; row--) {
      const own = 2 * order[row]!;
      let x = vector[own]!;
      let y = vector[own + 1]!;
      for (let at = diagonals[row]! + 1, end = starts[row + 1]!; at < end; at++) {
        const other = 2 * order[columns[at]!]!;
        x -= values[4 * at]! * vector[other]! + values[4 * at + 1]! * vector[other + 1]!;
        y -= values[4 * at + 2]! * vector[other]! + values[4 * at + 3]! * vector[other + 1]!;
      }
      const p = 4 * diagonals[row]!;
      vector[own] = values[p]! * x + values[p + 1]! * y;
      vector[own + 1] = values[p + 2]! * x + values[p + 3]! * y;
    }
  }

  /** After `factor`, the inverse of a symmetric matrix wherever it has a block, by Takahashi's recurrence. */
  inverse(): Float64Array {
    const { values } = this;
    const inverse = new Float64Array(values.length);
    for (let row = this.#order.length - 1; row >= 0; row--) {
      const [diagonal, end] = [this.#diagonals[row]!, this.#starts[row + 1]!];
      const p = 4 * diagonal;
      for (let at = end - 1; at >= diagonal; at--) {
        const column = this.#columns[at]!;
        let [a, b, c, d] = at === diagonal ? [1, 0, 0, 1] : [0, 0, 0, 0];
        for (let from = diagonal + 1; from < end; from++) {
          const [u, z] = [4 * from, this.#find(this.#columns[from]!, column)];
          a -= values[u]! * inverse[z]! + values[u + 1]! * inverse[z + 2]!;
          b -= values[u]! * inverse[z + 1]! + values[u + 1]! * inverse[z + 3]!;
          c -= values[u + 2]! * inverse[z]! + values[u + 3]! * inverse[z + 2]!;
          d -= values[u + 2]! * inverse[z + 1]! + values[u + 3]! * inverse[z + 3]!;
        }
        const [own, mirror] = [4 * at, this.#find(column, row)];
        inverse[own] = inverse[mirror] = values[p]! * a + values[p + 1]! * c;
        inverse[own + 1] = inverse[mirror + 2] = values[p]! * b + values[p + 1]! * d;
        inverse[own + 2] = inverse[mirror + 1] = values[p + 2]! * a + values[p + 3]! * c;
        inverse[own + 3] = inverse[mirror + 3] = values[p + 2]! * b + values[p + 3]! * d;
      }
    }
    return inverse;
  }

  #find(row: number, column: number): number {
    if (row === column) return 4 * this.#diagonals[row]!;
    for (let low = this.#starts[row]!, high = this.#starts[row + 1]!; low < high; ) {
      const middle = (low + high) >> 1;
      if (this.#columns[middle] === column) return 4 * middle;
      if (this.#columns[middle]! < column) low = middle + 1;
      else high = middle;
    }
    throw new Error(`the nodes ${this.#order[row]} and ${this.#order[column]} are not linked`);
  }
}
