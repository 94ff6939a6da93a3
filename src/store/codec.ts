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
/** A kind's byte also has this times the count of zeros that were taken off the end of its step. */
const PER_ZERO = 8;
export const POWERS = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12];
/** The difference of two such integers, doubled, is still exact. */
const MAX_INTEGER = 2 ** 50;
const ROUND_SHARE = 0.2;
const PROBES = 32;
const HEADER_BYTES = 17;
const TREND_AT = 13;
const MAX_TREND = 2 ** 32 - 1;

const scratch = { varints: new ByteWriter(), doubles: new ByteWriter() };

/** Some meters give fewer places for a larger value. Taking the zeros off their steps pays, and elsewhere it can cost. */
export function encode(column: Column): Buffer {
  const plain = encodeAs(column, false);
  if (plain.roundSteps < ROUND_SHARE * column.length) return plain.chunk;
  const { chunk } = encodeAs(column, true);
  return chunk.length < plain.chunk.length ? chunk : plain.chunk;
}

/** Deflated: a header, a kind for each entry, the integers' steps less their trend as varints, the doubles, and the rest as JSON. */
function encodeAs(column: Column, dropsZeros: boolean): { chunk: Buffer; roundSteps: number } {
  const places = decimalPlaces(column);
  const power = POWERS[places] ?? 1;
  const trend = trendOf(column, power);
  const kinds = Buffer.allocUnsafe(column.length).fill(KIND.absent);
  const { varints, doubles } = scratch;
  [varints.length, doubles.length] = [0, 0];
  const rest: Cell[] = [];
  let previous = 0;
  let usual = KIND.decimal;
  let [zeros, zerosBefore, roundSteps] = [0, 0, 0];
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
      const step = integer - previous - trend;
      if (step !== 0) {
        // One round step is chance.
        const own = zerosOf(step);
        if (own > 0 && zerosBefore > 0) roundSteps++;
        if (dropsZeros) zeros = Math.min(own, zerosBefore);
        zerosBefore = own;
      }
      kinds[index] = kind + PER_ZERO * zeros;
      varints.varint(zigzag(step / (POWERS[zeros] as number)));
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
  header.writeUInt32LE(trend, TREND_AT);
  const parts = [header, kinds, varints.written, doubles.written, Buffer.from(JSON.stringify(rest))];
  return { chunk: deflated(Buffer.concat(parts)), roundSteps };
}

export function decode(chunk: Buffer): Column {
  const bytes = inflateSync(chunk);
  const power = POWERS[bytes.readUInt8(0)] ?? 1;
  const varints = new ByteReader(bytes, HEADER_BYTES + bytes.readUInt32LE(1));
  const doubles = new ByteReader(bytes, varints.at + bytes.readUInt32LE(5));
  const rest = (JSON.parse(bytes.toString('utf8', doubles.at + bytes.readUInt32LE(9))) as Cell[]).values();
  const trend = bytes.readUInt32LE(TREND_AT);
  let integer = 0;

  function nextDecimal(zeros: number): number {
    integer += trend + unzigzag(varints.varint()) * (POWERS[zeros] ?? 1);
    return integer / power;
  }

  return Array.from(bytes.subarray(HEADER_BYTES, varints.at), (byte): Cell | undefined => {
    const [kind, zeros] = [byte % PER_ZERO, Math.floor(byte / PER_ZERO)];
    if (kind === KIND.decimal) return nextDecimal(zeros);
    if (kind === KIND.single) return Math.fround(nextDecimal(zeros));
    if (kind === KIND.json) return rest.next().value;
    if (kind === KIND.double) return doubles.double();
    return kind === KIND.absent ? undefined : kind === KIND.true;
  });
}

/** zlib's defaults would take and clear a quarter of a megabyte, however small the chunk. */
function deflated(bytes: Buffer): Buffer {
  const windowBits = Math.min(15, Math.max(10, Math.ceil(Math.log2(bytes.length))));
  return deflateSync(bytes, { windowBits, memLevel: windowBits - 6, chunkSize: bytes.length + 64 });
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

function zerosOf(integer: number): number {
  let zeros = 0;
  while (zeros + 1 < POWERS.length && Number.isInteger(integer / (POWERS[zeros + 1] as number))) zeros++;
  return zeros;
}

/** The usual step of a column that keeps rising, as times and counters do, and otherwise 0. */
function trendOf(column: Column, power: number): number {
  const steps: number[] = [];
  for (let index = 1; index < column.length; index += Math.ceil(column.length / PROBES)) {
    const [before, cell] = [column[index - 1], column[index]];
    if (typeof before === 'number' && typeof cell === 'number') steps.push(Math.round((cell - before) * power));
  }
  const middle = steps.sort((a, b) => a - b)[steps.length >> 1] ?? 0;
  return (steps[steps.length >> 3] ?? 0) > 0 && middle > 0 && middle <= MAX_TREND ? middle : 0;
}

/** Enough for nine in ten of a sample of the numbers. A poor guess costs only space. */
function decimalPlaces(column: Column): number {
  const probes: number[] = [];
  const stride = Math.ceil(column.length / PROBES);
  for (let index = 0; index < column.length; ) {
    const cell = column[index];
    if (typeof cell === 'number') probes.push(cell);
    index += typeof cell === 'number' ? stride : 1;
  }
  const needs = probes
    .map((value) => POWERS.findIndex((power) => kindOf(value, power, KIND.decimal) !== KIND.double))
    .filter((places) => places >= 0)
    .sort((a, b) => a - b);
  return needs[Math.floor(needs.length * 0.9)] ?? 0;
}
