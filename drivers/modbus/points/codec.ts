import { isUtf8 } from 'node:buffer';
import type { Value } from '../../../src/core/point.ts';
import { roundToPlaces, scaled, timesPowerOfTen } from './decimal.ts';
import { type Format, formatOf } from './formats.ts';
import { factorAddress, holdsBits, type Layout, type Order, widthOf } from './layout.ts';

export type Codec = {
  /** The value that starts `index` registers or bits into a reply's data; undefined where those hold none. */
  decode(data: Buffer, index: number): Value | undefined;
  /** The data that a read would return after a write of this value; undefined where the device cannot hold it. */
  encode(value: Value): Buffer | undefined;
};

/** SunSpec's range. It leaves out 0x8000, which marks a factor that the device does not have. */
const MAX_EXPONENT = 10;

export function codecFor(layout: Layout): Codec {
  if (holdsBits(layout.table)) return BIT;
  if (layout.type === 'string') return textCodec(layout);
  if (layout.type === 'bool') return flagCodec(layout);
  const number = numberCodec(formatOf(layout.type, widthOf(layout)), layout);
  return layout.values ? enumCodec(number, layout.values) : number;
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
  const { order = 'ABCD', scale = 1, offset = 0, decimals, invalid = [] } = layout;
  const applyFactor = factorOf(layout);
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
    const exact = scaled(applyFactor ? applyFactor(raw, data, index) : raw, scale, offset);
    const value = decimals === undefined ? exact : roundToPlaces(exact, decimals);
    return Number.isFinite(value) ? unsignedZero(value) : undefined;
  }

  function encode(value: Value): Buffer | undefined {
    if (typeof value !== 'number' || applyFactor) return undefined;
    const raw = format.fit((value - offset) / scale);
    if (!Number.isFinite(raw)) return undefined;
    format.write(scratch, unsignedZero(raw));
    const data = reorder(scratch, 0, order, Buffer.alloc(size));
    return decode(data, 0) === undefined ? undefined : data;
  }

  return { decode, encode };
}

/** Scales a raw number by another register of the same reply; NaN where that register holds no factor. */
function factorOf(layout: Layout): ((raw: number, data: Buffer, index: number) => number) | undefined {
  const address = factorAddress(layout);
  if (address === undefined) return undefined;
  const distance = address - layout.address;
  const divides = layout.divisor_address !== undefined;
  return (raw, data, index) => {
    const factor = data.readInt16BE(2 * (index + distance));
    if (divides) return factor > 0 ? raw / factor : Number.NaN;
    return Math.abs(factor) <= MAX_EXPONENT ? timesPowerOfTen(raw, factor) : Number.NaN;
  };
}

function enumCodec(number: Codec, values: Record<string, string>): Codec {
  const pairs = Object.entries(values).map(([code, text]): [number, string] => [Number(code), text]);
  const texts = new Map<Value | undefined, string>(pairs);
  const codes = new Map<Value, number>(pairs.map(([code, text]) => [text, code]));
  return {
    decode: (data, index) => texts.get(number.decode(data, index)),
    encode: (value) => number.encode(codes.get(value) ?? Number.NaN),
  };
}

function flagCodec(layout: Layout): Codec {
  const word = numberCodec(formatOf('uint16', 1), layout);
  const mask = layout.bit === undefined ? 0xffff : 1 << layout.bit;
  return {
    decode(data, index) {
      const raw = word.decode(data, index);
      return typeof raw === 'number' ? (raw & mask) !== 0 : undefined;
    },
    encode: (value) =>
      typeof value === 'boolean' && layout.bit === undefined ? word.encode(Number(value)) : undefined,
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

function unsignedZero(value: number): number {
  return value === 0 ? 0 : value;
}
