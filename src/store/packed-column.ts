import { ByteReader, ByteWriter } from './bytes.ts';
import type { Cell, Column } from './codec.ts';

/**
 * A column while it is gathered. Its numbers lie outside the heap, in room that serves for one column after another: as
 * arrays, a segment's would outlive the young heap, and the old one would grow by several segments.
 */
export class PackedColumn {
  length = 0;
  /** For each cell, twice the count of holes before it, plus one where it is among `#others`; or else the number. */
  readonly #bytes = new ByteWriter();
  #others: Cell[] = [];

  /** An index that it has passed is left as it is. */
  set(index: number, cell: Cell): void {
    if (index < this.length) return;
    const isNumber = typeof cell === 'number';
    this.#bytes.varint(2 * (index - this.length) + (isNumber ? 0 : 1));
    if (isNumber) this.#bytes.double(cell);
    else this.#others.push(cell);
    this.length = index + 1;
  }

  /** It is empty afterwards. */
  take(): Column {
    const input = new ByteReader(this.#bytes.written);
    const others = this.#others.values();
    const column: Column = Array(this.length);
    for (let index = 0; index < this.length; index++) {
      const code = input.varint();
      index += code >>> 1;
      // One store for both would have V8 box the numbers of every later column.
      if (code % 2 === 0) column[index] = input.double();
      else column[index] = others.next().value;
    }
    [this.length, this.#bytes.length, this.#others] = [0, 0, []];
    return column;
  }
}
