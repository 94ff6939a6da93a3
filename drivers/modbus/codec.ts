import { isUtf8 } from 'node:buffer';
import type { Value } from '../../src/core/point.ts';
import { scaled, shortestDecimal } from './decimal.ts';
import { holdsBits, type Layout, type NumberType, type Order, widthOf } from './layout.ts';

export type Codec = {
  /** The value that starts `index` registers or bits into a reply's data; undefined where those hold none. */
  decode(data: Buffer, index: number): Value | undefined;
  /** The data that a read would return after a write of this value; undefined where the device cannot hold it. */
  encode(value: Value): Buffer | undefined;
};

/** A number in bytes that come highest first. */
type Format = {
  read(bytes: Buffer, at: number): number;
  write(bytes: Buffer, raw: number): void;
  /** The closest number that the format holds; not finite where it holds none that is close. */
  fit(raw: number): number;
};

const MAX_EXACT = Number.MAX_SAFE_INTEGER;

const FORMATS: Record<NumberType, Format> = {
  int16: integer(2, true),
  uint16: integer(2, false),
  int32: integer(4, true),
  uint32: integer(4, false),
  int64: {
    read: (bytes, at) => exactly(bytes.readBigInt64BE(at)),
    write: (bytes, raw) => bytes.writeBigInt64BE(BigInt(raw)),
    fit: roundWithin(-MAX_EXACT, MAX_EXACT),
  },
  uint64: {
    read: (bytes, at) => exactly(bytes.readBigUInt64BE(at)),
    write: (bytes, raw) => bytes.writeBigUInt64BE(BigInt(raw)),
    fit: roundWithin(0, MAX_EXACT),
  },
  float32: {
    read: (bytes, at) => shortestDecimal(bytes.readFloatBE(at)),
    write: (bytes, raw) => bytes.writeFloatBE(raw),
    fit: Math.fround,
  },
  float64: {
    read: (bytes, at) => bytes.readDoubleBE(at),
    write: (bytes, raw) => bytes.writeDoubleBE(raw),
    fit: (raw) => raw,
  },
};

export function codecFor(layout: Layout): Codec {
  if (holdsBits(layout.table)) return BIT;
  if (layout.type === 'string') return textCodec(layout);
  if (layout.type === 'bool') return flagCodec(layout);
  return numberCodec(FORMATS[layout.type], layout);
}

/** What a read gives after a write of `value`; undefined where the device cannot hold it. */
export function nearest(codec: Codec, value: number): number | undefined {
  const readBack = (written: number): Value | undefined => {
    const data = codec.encode(written);
    return data && codec.decode(data, 0);
  };
  const held = readBack(value);
  // It is `held` that gets judged and then written, so it must itself come back unchanged.
  return typeof held === 'number' && readBack(held) === held ? held : undefined;
}

const BIT: Codec = {
  decode: (data, index) => ((data.readUInt8(index >> 3) >> (index & 7)) & 1) === 1,
  encode: (value) => (typeof value === 'boolean' ? Buffer.of(Number(value)) : undefined),
};

function numberCodec(format: Format, layout: Layout): Codec {
  const { order = 'ABCD', scale = 1, offset = 0, invalid = [] } = layout;
  const size = 2 * widthOf(layout);
  const scratch = Buffer.alloc(size);
  const sentinels = invalid.map((pattern) => {
    const hex = BigInt.asUintN(8 * size, pattern).toString(16);
    return format.read(Buffer.from(hex.padStart(2 * size, '0'), 'hex'), 0);
  });

  function decode(data: Buffer, index: number): number | undefined {
    const raw =
      order === 'ABCD' ? format.read(data, 2 * index) : format.read(reorder(data, 2 * index, order, scratch), 0);
    // The pattern 0x80000000 is a float's −0, which `===` would take for a true zero.
    for (const sentinel of sentinels) if (Object.is(raw, sentinel)) return undefined;
    const value = scaled(raw, scale, offset);
    return Number.isFinite(value) ? unsignedZero(value) : undefined;
  }

  function encode(value: Value): Buffer | undefined {
    if (typeof value !== 'number') return undefined;
    const raw = format.fit((value - offset) / scale);
    if (!Number.isFinite(raw)) return undefined;
    format.write(scratch, unsignedZero(raw));
    const data = reorder(scratch, 0, order, Buffer.alloc(size));
    return decode(data, 0) === undefined ? undefined : data;
  }

  return { decode, encode };
}

function flagCodec(layout: Layout): Codec {
  const word = numberCodec(FORMATS.uint16, layout);
  return {
    decode(data, index) {
      const raw = word.decode(data, index);
      return raw === undefined ? undefined : raw !== 0;
    },
    encode: (value) => (typeof value === 'boolean' ? word.encode(Number(value)) : undefined),
  };
}

function textCodec(layout: Layout): Codec {
  const scratch = Buffer.alloc(2 * widthOf(layout));
  return {
    decode(data, index) {
      const end = reorder(data, 2 * index, layout.order ?? 'ABCD', scratch).indexOf(0);
      const bytes = end < 0 ? scratch : scratch.subarray(0, end);
      const text = bytes.toString().trim();
      return text !== '' && isUtf8(bytes) && !/\p{Cc}/u.test(text) ? text : undefined;
    },
    encode: () => undefined,
  };
}

/** Fills `target` from `source`. Each order is its own inverse, so this serves both to and from the wire. */
function reorder(source: Buffer, at: number, order: Order, target: Buffer): Buffer {
  const wordsReversed = order === 'CDAB' || order === 'DCBA';
  const bytesSwapped = order === 'BADC' || order === 'DCBA';
  for (let i = 0; i < target.length; i += 2) {
    const from = at + (wordsReversed ? target.length - 2 - i : i);
    target.writeUInt16BE(bytesSwapped ? source.readUInt16LE(from) : source.readUInt16BE(from), i);
  }
  return target;
}

function integer(size: number, signed: boolean): Format {
  const count = 2 ** (8 * size);
  return {
    read: (bytes, at) => (signed ? bytes.readIntBE(at, size) : bytes.readUIntBE(at, size)),
    write: (bytes, raw) => bytes.writeUIntBE(raw < 0 ? raw + count : raw, 0, size),
    fit: signed ? roundWithin(-count / 2, count / 2 - 1) : roundWithin(0, count - 1),
  };
}

function roundWithin(min: number, max: number): Format['fit'] {
  return (raw) => {
    const rounded = Math.round(raw);
    return rounded >= min && rounded <= max ? rounded : Number.NaN;
  };
}

/** A 64-bit integer that a double would round is no reading, and in practice is a sentinel. */
function exactly(raw: bigint): number {
  const value = Number(raw);
  return Number.isSafeInteger(value) ? value : Number.NaN;
}

function unsignedZero(value: number): number {
  return value === 0 ? 0 : value;
}
