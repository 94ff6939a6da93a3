/// <reference lib="esnext.float16" />

const BLOCK_VALUES = 32;
const SCALE_BYTES = 2;
const BF16_BYTES = 2;

/** A way to store weights. `id` is ggml's number for it, and `encode` takes BF16. */
export type Encoding = { id: number; bytes(values: number): number; encode(bf16: Buffer): Buffer };

export const F32: Encoding = {
  id: 0,
  bytes: (values) => values * Float32Array.BYTES_PER_ELEMENT,
  encode: (bf16) => Buffer.from(widen(bf16, 0, new Float32Array(bf16.length / BF16_BYTES)).buffer),
};

/** Blocks of 32 signed bytes, each block under one F16 scale. */
export const Q8_0: Encoding = inBlocks('Q8_0', 8, BLOCK_VALUES, writeBytes);

/** Blocks of 32 half-bytes, each block under one F16 scale. */
export const Q4_0: Encoding = inBlocks('Q4_0', 2, BLOCK_VALUES / 2, writeNibbles);

function inBlocks(name: string, id: number, dataBytes: number, write: typeof writeBytes): Encoding {
  const blockBytes = SCALE_BYTES + dataBytes;
  return {
    id,
    bytes: (values) => (values / BLOCK_VALUES) * blockBytes,
    encode(bf16) {
      const blocks = bf16.length / BF16_BYTES / BLOCK_VALUES;
      if (!Number.isInteger(blocks)) throw new Error(`${name} needs a multiple of ${BLOCK_VALUES} values`);
      const out = new DataView(new ArrayBuffer(blocks * blockBytes));
      const values = new Float32Array(BLOCK_VALUES);
      for (let block = 0; block < blocks; block++) {
        write(widen(bf16, block * BLOCK_VALUES, values), out, block * blockBytes);
      }
      return Buffer.from(out.buffer);
    },
  };
}

/** The value of the greatest size becomes -8, the one level with no opposite. A byte holds values 16 apart. */
function writeNibbles(values: Float32Array, out: DataView, offset: number): void {
  let extreme = 0;
  for (const value of values) if (Math.abs(value) > Math.abs(extreme)) extreme = value;
  const scale = extreme / -8;
  const level = (index: number): number => Math.min(15, 8 + Math.round((values[index] ?? 0) / (scale || 1)));
  out.setFloat16(offset, scale, true);
  const half = BLOCK_VALUES / 2;
  for (let index = 0; index < half; index++) {
    out.setUint8(offset + SCALE_BYTES + index, level(index) | (level(index + half) << 4));
  }
}

function writeBytes(values: Float32Array, out: DataView, offset: number): void {
  let largest = 0;
  for (const value of values) largest = Math.max(largest, Math.abs(value));
  if (largest === 0) return;
  const scale = largest / 127;
  out.setFloat16(offset, scale, true);
  let next = offset + SCALE_BYTES;
  for (const value of values) out.setInt8(next++, Math.round(value / scale));
}

const scratch = new DataView(new ArrayBuffer(4));

/** Fills `into` with the values from `first` on. A BF16 is the upper half of an F32. */
function widen(bf16: Buffer, first: number, into: Float32Array): Float32Array {
  for (let index = 0; index < into.length; index++) {
    scratch.setUint32(0, bf16.readUInt16LE((first + index) * BF16_BYTES) << 16);
    into[index] = scratch.getFloat32(0);
  }
  return into;
}
