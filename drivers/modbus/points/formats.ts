import { scaled, shortestDecimal } from './decimal.ts';
import type { NumberType, VendorType } from './layout.ts';

/** A number in bytes that come highest first. */
export type Format = {
  /** Not finite where the bytes hold no number. */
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

export function formatOf(type: NumberType | VendorType, registers: number): Format {
  if (type === 'mod10k') return readOnly((bytes, at) => mod10k(bytes, at, registers));
  if (type === 'four_quadrant_pf') return readOnly((bytes, at) => powerFactor(FORMATS.float32.read(bytes, at)));
  return FORMATS[type];
}

/** Each register holds four decimal digits and the sign of the whole; only the highest may hold a fifth digit. */
function mod10k(bytes: Buffer, at: number, registers: number): number {
  let total = 0;
  for (let i = 0; i < registers; i++) {
    const digits = bytes.readInt16BE(at + 2 * i);
    if ((i > 0 && Math.abs(digits) > 9999) || total * digits < 0) return Number.NaN;
    total = total * 10_000 + digits;
  }
  return Number.isSafeInteger(total) ? total : Number.NaN;
}

/** Schneider tells a leading load from a lagging one by folding the factor out past ±1. */
function powerFactor(folded: number): number {
  if (Math.abs(folded) > 2) return Number.NaN;
  return Math.abs(folded) > 1 ? scaled(folded, -1, 2 * Math.sign(folded)) : folded;
}

function readOnly(read: Format['read']): Format {
  return { read, write: () => undefined, fit: () => Number.NaN };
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
