// A chunk: what one point gave in a run of readings, without loss. This is a stored format.
import { deflateSync, inflateSync } from 'node:zlib';
import type { Value } from '../core/point.ts';
import type { ReadFault } from '../core/sample.ts';
import { ByteReader, ByteWriter, unzigzag, zigzag } from './bytes.ts';

/** A plain value is a good one. */
export type Cell = Value | { bad: ReadFault } | { stale: Value };

/** One entry for each reading, and a hole where the reading did not hold the point. */
export type Column = (Cell | undefined)[];

/** `decimal` is an integer over a power of ten, and `single` is the float32 that is nearest to such a number. */
const KIND = { absent: 0, false: 1, true: 2, decimal: 3, single: 4, double: 5, json: 6 };
export const POWERS = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12];
/** The difference of two such integers, doubled, is still exact. */
const MAX_INTEGER = 2 ** 50;
const PROBES = 32;
const HEADER_BYTES = 13;

/** Deflated: a header, a kind for each entry, the integers' differences as varints, the doubles, and the rest as JSON. */
export function encode(column: Column): Buffer {
  const places = decimalPlaces(column);
  const power = POWERS[places] ?? 1;
  const kinds = Buffer.alloc(column.length);
  const [varints, doubles] = [new ByteWriter(), new ByteWriter()];
  const rest: Cell[] = [];
  let previous = 0;
  let usual = KIND.decimal;
  for (let index = 0; index < column.length; index++) {
    const cell = column[index];
    if (typeof cell === 'number') {
      const kind = kindOf(cell, power, usual);
      kinds[index] = kind;
      if (kind === KIND.double) {
        doubles.double(cell);
        continue;
      }
      const integer = Math.round(cell * power);
      varints.varint(zigzag(integer - previous));
      previous = integer;
      usual = kind;
    } else if (typeof cell === 'boolean') {
      kinds[index] = cell ? KIND.true : KIND.false;
    } else if (cell !== undefined) {
      kinds[index] = KIND.json;
      rest.push(cell);
    }
  }
  const header = Buffer.alloc(HEADER_BYTES, places);
  for (const [index, { length }] of [kinds, varints, doubles].entries()) header.writeUInt32LE(length, 1 + 4 * index);
  return deflateSync(
    Buffer.concat([header, kinds, varints.written, doubles.written, Buffer.from(JSON.stringify(rest))]),
  );
}

export function decode(chunk: Buffer): Column {
  const bytes = inflateSync(chunk);
  const power = POWERS[bytes.readUInt8(0)] ?? 1;
  const varints = new ByteReader(bytes, HEADER_BYTES + bytes.readUInt32LE(1));
  const doubles = new ByteReader(bytes, varints.at + bytes.readUInt32LE(5));
  const rest = (JSON.parse(bytes.toString('utf8', doubles.at + bytes.readUInt32LE(9))) as Cell[]).values();
  let integer = 0;

  function nextDecimal(): number {
    integer += unzigzag(varints.varint());
    return integer / power;
  }

  return Array.from(bytes.subarray(HEADER_BYTES, varints.at), (kind): Cell | undefined => {
    if (kind === KIND.decimal) return nextDecimal();
    if (kind === KIND.single) return Math.fround(nextDecimal());
    if (kind === KIND.json) return rest.next().value;
    if (kind === KIND.double) return doubles.double();
    return kind === KIND.absent ? undefined : kind === KIND.true;
  });
}

/** Where both kinds would do, keeping to the `usual` one leaves a run that deflates to nothing. */
function kindOf(value: number, power: number, usual: number): number {
  const integer = Math.round(value * power);
  if (Math.abs(integer) > MAX_INTEGER) return KIND.double;
  const isDecimal = integer / power === value;
  const isSingle = Math.fround(integer / power) === value;
  if (isDecimal && isSingle) return usual;
  return isDecimal ? KIND.decimal : isSingle ? KIND.single : KIND.double;
}

/** Enough for nine in ten of a sample of the numbers. A poor guess costs only space. */
function decimalPlaces(column: Column): number {
  const numbers = column.filter((cell) => typeof cell === 'number');
  const stride = Math.ceil(numbers.length / PROBES);
  const needs = numbers
    .filter((_, index) => index % stride === 0)
    .map((value) => POWERS.findIndex((power) => kindOf(value, power, KIND.decimal) !== KIND.double))
    .filter((places) => places >= 0)
    .sort((a, b) => a - b);
  return needs[Math.floor(needs.length * 0.9)] ?? 0;
}
