import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { Encoding } from './quantise.ts';

const VERSION = 3;
const ALIGNMENT = 32;
const TYPE = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 } as const;

/** Each value is made by a function of `field`. */
export type Metadata = Record<string, Buffer>;

/** `shape` has the outermost dimension first. `read` gives BF16, and is called when the tensor's turn comes. */
export type Tensor = { name: string; shape: number[]; encoding: Encoding; read(): Promise<Buffer> };

/** Metadata values, each behind the number of its type. */
export const field = {
  uint32: (value: number): Buffer => tagged(TYPE.uint32, uint32(value)),
  float32: (value: number): Buffer => tagged(TYPE.float32, Buffer.from(Float32Array.of(value).buffer)),
  bool: (value: boolean): Buffer => tagged(TYPE.bool, Buffer.of(Number(value))),
  string: (value: string): Buffer => tagged(TYPE.string, string(value)),
  strings: (values: string[]): Buffer => array(TYPE.string, values.map(string)),
  int32s: (values: number[]): Buffer => array(TYPE.int32, values.map(int32)),
};

/** Holds one tensor at a time. `onTensor` is told how many are done. */
export async function writeGguf(
  file: string,
  metadata: Metadata,
  tensors: Tensor[],
  onTensor?: (done: number) => void,
): Promise<void> {
  async function* parts(): AsyncGenerator<Buffer> {
    yield* padded(header(metadata, tensors));
    for (const [index, { encoding, read }] of tensors.entries()) {
      yield* padded(encoding.encode(await read()));
      onTensor?.(index + 1);
    }
  }
  // Flushed, or a power cut could leave a file that has its final name and lacks its data.
  await pipeline(parts, createWriteStream(file, { flush: true }));
}

function header(metadata: Metadata, tensors: Tensor[]): Buffer {
  const fields = Object.entries(metadata);
  const parts = [Buffer.from('GGUF'), uint32(VERSION), uint64(tensors.length), uint64(fields.length)];
  for (const [key, value] of fields) parts.push(string(key), value);
  let offset = 0;
  for (const { name, shape, encoding } of tensors) {
    const dimensions = shape.toReversed().map(uint64);
    parts.push(string(name), uint32(shape.length), ...dimensions, uint32(encoding.id), uint64(offset));
    offset += aligned(encoding.bytes(shape.reduce((product, size) => product * size, 1)));
  }
  return Buffer.concat(parts);
}

function aligned(bytes: number): number {
  return Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
}

function padded(data: Buffer): Buffer[] {
  return [data, Buffer.alloc(aligned(data.length) - data.length)];
}

function tagged(type: number, value: Buffer): Buffer {
  return Buffer.concat([uint32(type), value]);
}

function array(type: number, items: Buffer[]): Buffer {
  return tagged(TYPE.array, Buffer.concat([uint32(type), uint64(items.length), ...items]));
}

function string(text: string): Buffer {
  return Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);
}

function int32(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeInt32LE(value);
  return bytes;
}

function uint32(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeUInt32LE(value);
  return bytes;
}

function uint64(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(8);
  bytes.writeBigUInt64LE(BigInt(value));
  return bytes;
}
