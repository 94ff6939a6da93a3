import { open } from 'node:fs/promises';

const LENGTH_BYTES = 8;

type Entry = { dtype: string; shape: number[]; data_offsets: [number, number] };

/** `shape` has the outermost dimension first. `read` gives the BF16 values as they are stored. */
export type StoredTensor = { name: string; shape: number[]; read(): Promise<Buffer> };

/** Reads only the header, so that the caller need hold no more than one tensor at a time. */
export async function listTensors(file: string): Promise<StoredTensor[]> {
  const headerBytes = Number((await readRange(file, 0, LENGTH_BYTES)).readBigUInt64LE());
  const header: Record<string, Entry> = JSON.parse(String(await readRange(file, LENGTH_BYTES, headerBytes)));
  return Object.entries(header)
    .filter(([name]) => name !== '__metadata__')
    .map(([name, { dtype, shape, data_offsets }]) => {
      if (dtype !== 'BF16') throw new Error(`${name} is ${dtype}, and only BF16 is supported`);
      const [start, end] = data_offsets;
      return { name, shape, read: () => readRange(file, LENGTH_BYTES + headerBytes + start, end - start) };
    });
}

async function readRange(file: string, position: number, length: number): Promise<Buffer> {
  const handle = await open(file);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(length), 0, length, position);
    if (bytesRead < length) throw new Error(`${file} is cut short`);
    return buffer;
  } finally {
    await handle.close();
  }
}
