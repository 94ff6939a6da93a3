// A batch's readings as bytes, without loss. This is a stored format.
//
// A reading is a row of cells, each in a column, and a cell moves on to the next column. An even varint is a cell: the
// step from the column's last number, in units of its last decimal place. An odd one is an `OP`. A batch ends in a CRC-32.
import { crc32 } from 'node:zlib';
import type { Value } from '../core/point.ts';
import type { ReadFault, Reading } from '../core/sample.ts';
import { type Report, type Span, type StoredReading, type Telemetry, telemetryOf } from '../core/telemetry.ts';
import { ByteReader, ByteWriter, unzigzag, zigzag } from './bytes.ts';
import { type Cell, POWERS } from './codec.ts';

/** The points follow these, in the order of the batch's names. */
const COLUMN = { at: 0, number: 1, seq: 2, points: 3 };
const OP = {
  end: 0,
  /** Goes to the column that follows as a varint. */
  column: 1,
  /** The report's `only`: a count, and that many columns. */
  only: 2,
  double: 3,
  false: 4,
  true: 5,
  json: 6,
  /** Plus the count of decimal places that the column has from here on. Its next step is from zero. */
  places: 7,
  /** Plus the index of a `json` cell of this batch, which is given again. */
  again: 7 + POWERS.length,
};
/** The step between two such integers, times four, is still exact. */
const MAX_INTEGER = 2 ** 49;
const CRC_BYTES = 4;

/** Packs one device's readings as they come, so that none has to be kept. It serves for one batch after another. */
export class RowWriter {
  readonly #out = new ByteWriter();
  readonly #names: string[] = [];
  readonly #columns = new Map<string, number>();
  readonly #texts = new Map<string, number>();
  /** By column. */
  readonly #places: number[] = Array(COLUMN.points).fill(0);
  readonly #last: number[] = Array(COLUMN.points).fill(0);
  #namesJson: string | undefined;
  #column = 0;

  /** Of every point that it has seen, as JSON. */
  get names(): string {
    this.#namesJson ??= JSON.stringify(this.#names);
    return this.#namesJson;
  }

  get size(): number {
    return this.#out.length + CRC_BYTES;
  }

  /** It gives the count of samples. */
  add(at: number, { values, bad, stale }: Reading, report?: Report): number {
    let samples = 0;
    this.#column = COLUMN.at;
    this.#number(at);
    if (report) this.#number(report.number);
    if (report && report.seq !== null) this.#number(report.seq);
    for (const name in values) samples += this.#cell(name, values[name] as Value);
    for (const name in bad) samples += this.#cell(name, { bad: bad[name] as ReadFault });
    for (const name in stale) samples += this.#cell(name, { stale: stale[name] as Value });
    if (report?.only) {
      this.#op(OP.only);
      this.#out.varint(report.only.length);
      for (const name of report.only) this.#out.varint(this.#columnOf(name));
    }
    this.#op(OP.end);
    return samples;
  }

  /** Ends the batch, which takes `size` bytes of the target. */
  moveTo(target: Buffer, at: number): void {
    const { written } = this.#out;
    target.set(written, at);
    target.writeUInt32LE(crc32(written), at + written.length);
    this.#out.length = 0;
    this.#texts.clear();
    this.#places.fill(0);
    this.#last.fill(0);
  }

  #cell(name: string, cell: Cell): 1 {
    // Polls give their points in the same order each time.
    if (this.#column < COLUMN.points || this.#names[this.#column - COLUMN.points] !== name) this.#goTo(name);
    if (typeof cell === 'number') this.#number(cell);
    else {
      if (typeof cell === 'boolean') this.#op(cell ? OP.true : OP.false);
      else this.#json(JSON.stringify(cell));
      this.#column++;
    }
    return 1;
  }

  #goTo(name: string): void {
    const column = this.#columnOf(name);
    if (column === this.#column) return;
    this.#op(OP.column);
    this.#out.varint(column);
    this.#column = column;
  }

  #columnOf(name: string): number {
    const known = this.#columns.get(name);
    if (known !== undefined) return known;
    const column = this.#last.length;
    this.#columns.set(name, column);
    this.#names.push(name);
    this.#places.push(0);
    this.#last.push(0);
    this.#namesJson = undefined;
    return column;
  }

  #number(value: number): void {
    const column = this.#column++;
    const had = this.#places[column] as number;
    for (let places = had; places < POWERS.length; places++) {
      const power = POWERS[places] as number;
      const integer = Math.round(value * power);
      if (integer / power !== value || Math.abs(integer) > MAX_INTEGER) continue;
      if (places > had) this.#op(OP.places + places);
      this.#out.varint(2 * zigzag(places > had ? integer : integer - (this.#last[column] as number)));
      this.#places[column] = places;
      this.#last[column] = integer;
      return;
    }
    this.#op(OP.double);
    this.#out.double(value);
  }

  #json(text: string): void {
    const index = this.#texts.get(text);
    this.#op(index === undefined ? OP.json : OP.again + index);
    if (index !== undefined) return;
    this.#texts.set(text, this.#texts.size);
    this.#out.text(text);
  }

  #op(op: number): void {
    this.#out.varint(2 * op + 1);
  }
}

/** A batch as it is read. `names` is JSON. */
export type Rows = { names: string; readings: Buffer };

/** `point` is an index into the batch's names, and `number` that of the row's report. Cells come before their row. */
export type Visitor = {
  cell(point: number, cell: Cell, number: number | undefined): void;
  row(at: number, number: number | undefined, seq: number | null, only: number[] | undefined): void;
};

export function scan(readings: Buffer, visitor: Visitor): void {
  const end = readings.length - CRC_BYTES;
  if (end < 0 || crc32(readings.subarray(0, end)) !== readings.readUInt32LE(end))
    throw Object.assign(new Error('a batch of history fails its checksum'), { code: 'BAD_CHECKSUM' });
  const input = new ByteReader(readings);
  const powers: number[] = [];
  const last: number[] = [];
  const texts: Cell[] = [];
  let head: number[] = [];
  let only: number[] | undefined;
  let column = COLUMN.at;

  function put(cell: Cell): void {
    if (column < COLUMN.points) head[column] = cell as number;
    else visitor.cell(column - COLUMN.points, cell, head[COLUMN.number]);
    column++;
  }

  while (input.at < end) {
    const code = input.varint();
    const op = Math.floor(code / 2);
    if (code === 2 * op) {
      const integer = (last[column] ?? 0) + unzigzag(op);
      last[column] = integer;
      put(integer / (powers[column] ?? 1));
    } else if (op >= OP.again) put(texts[op - OP.again] as Cell);
    else if (op >= OP.places) {
      powers[column] = POWERS[op - OP.places] as number;
      last[column] = 0;
    } else if (op === OP.end) {
      visitor.row(head[COLUMN.at] as number, head[COLUMN.number], head[COLUMN.seq] ?? null, only);
      [head, only, column] = [[], undefined, COLUMN.at];
    } else if (op === OP.column) column = input.varint();
    else if (op === OP.only) only = Array.from({ length: input.varint() }, () => input.varint() - COLUMN.points);
    else if (op === OP.double) put(input.double());
    else if (op === OP.json) put(texts[texts.push(JSON.parse(input.text())) - 1] as Cell);
    else put(op === OP.true);
  }
}

/** The messages to SCADA that a device's batch has of a span. */
export function messagesIn(device: string, { names: json, readings }: Rows, [from, to]: Span): Telemetry[] {
  const names: string[] = JSON.parse(json);
  const isWanted = (number = Number.NaN): boolean => number >= from && number <= to;
  const messages: Telemetry[] = [];
  let cells: Omit<StoredReading, 'at'> = { values: {} };
  scan(readings, {
    cell(point, cell, number) {
      if (!isWanted(number)) return;
      const name = names[point] as string;
      if (typeof cell !== 'object') cells.values[name] = cell;
      else if ('bad' in cell) cells.bad = Object.assign(cells.bad ?? {}, { [name]: cell.bad });
      else cells.stale = Object.assign(cells.stale ?? {}, { [name]: cell.stale });
    },
    row(at, number, seq, points) {
      if (number === undefined || !isWanted(number)) return;
      const only = points?.map((point) => names[point] as string);
      messages.push(telemetryOf(device, { at, ...cells }, { number, seq, only }));
      cells = { values: {} };
    },
  });
  return messages;
}
