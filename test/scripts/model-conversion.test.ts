import { mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { readGgufFileInfo } from 'node-llama-cpp';
import { afterAll, expect, test } from 'vitest';
import { field, writeGguf } from '../../scripts/model/gguf.ts';
import { llamaTensor } from '../../scripts/model/llama.ts';
import { F32, Q4_0, Q8_0 } from '../../scripts/model/quantise.ts';
import { listTensors } from '../../scripts/model/safetensors.ts';

const folder = mkdtempSync(join(tmpdir(), 'gridwarden-conversion-'));
afterAll(() => rmSync(folder, { recursive: true }));

const bf16 = (values) => Buffer.from(new Uint16Array(Float32Array.from(values).buffer).filter((_, i) => i % 2).buffer);
const stored = (name, shape, values = []) => ({ name, shape, read: async () => bf16(values) });

function safetensors(header, data) {
  const json = Buffer.from(JSON.stringify(header));
  const file = join(folder, 'model.safetensors');
  writeFileSync(file, Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, data]));
  return file;
}

test('a tensor is read from its own place in a safetensors file, and never in part', async () => {
  const header = { __metadata__: { format: 'pt' }, a: { dtype: 'BF16', shape: [1, 2], data_offsets: [2, 6] } };
  const file = safetensors(header, bf16([1, 2, 3]));
  const tensors = await listTensors(file);
  expect(tensors).toMatchObject([{ name: 'a', shape: [1, 2] }]);
  expect(await tensors[0].read()).toEqual(bf16([2, 3]));

  truncateSync(file, readFileSync(file).length - 1);
  await expect(tensors[0].read()).rejects.toThrow('is cut short');
});

test('weights of another type are refused', async () => {
  const file = safetensors({ a: { dtype: 'F16', shape: [1], data_offsets: [0, 2] } }, Buffer.alloc(2));
  await expect(listTensors(file)).rejects.toThrow('a is F16');
});

test('Q8_0 keeps each value to about half a step of its own block', () => {
  const weights = fc.array(fc.integer({ min: -255, max: 255 }), { minLength: 64, maxLength: 64 });
  fc.assert(
    fc.property(weights, (integers) => {
      const values = integers.map((value, index) => (index < 32 ? value : value / 64));
      const encoded = new DataView(Q8_0.encode(bf16(values)).buffer);
      for (const [index, value] of values.entries()) {
        const block = index >> 5;
        const step = Math.max(...values.slice(block * 32, block * 32 + 32).map(Math.abs)) / 127;
        const decoded = encoded.getFloat16(block * 34, true) * encoded.getInt8(block * 34 + 2 + (index % 32));
        expect(Math.abs(decoded - value)).toBeLessThanOrEqual(0.57 * step);
      }
    }),
  );
});

test('Q4_0 makes the greatest value -8 steps, and pairs values 16 apart', () => {
  const values = Object.assign(Array(32).fill(0), { 0: 4, 1: -4, 16: 1, 17: -0.5 });
  const encoded = Q4_0.encode(bf16(values));
  expect(new DataView(encoded.buffer).getFloat16(0, true)).toBe(-0.5);
  expect([...encoded.subarray(2)]).toEqual([0x60, 0x9f, ...Array(14).fill(0x88)]);
});

test('Q8_0 stores a block of zeros as zeros, and refuses part of a block', () => {
  expect(Q8_0.encode(bf16(Array(32).fill(0)))).toEqual(Buffer.alloc(34));
  expect(() => Q8_0.encode(bf16([1]))).toThrow('multiple of 32');
});

test.for([
  ['q_proj', 'attn_q', [0, 2, 1, 3, 4, 6, 5, 7]],
  ['k_proj', 'attn_k', [0, 2, 1, 3, 4, 6, 5, 7]],
  ['v_proj', 'attn_v', [0, 1, 2, 3, 4, 5, 6, 7]],
])('%s becomes %s, with its rows in the order %j', async ([from, to, order]) => {
  const matrix = (rows) => rows.flatMap((row) => [row, row + 0.5]);
  const tensor = llamaTensor(stored(`model.layers.12.self_attn.${from}.weight`, [8, 2], matrix(order.toSorted())), 4);
  expect(tensor).toMatchObject({ name: `blk.12.${to}.weight`, encoding: Q8_0 });
  expect(await tensor.read()).toEqual(bf16(matrix(order)));
});

test('a norm stays F32, and an unknown tensor is refused', () => {
  expect(llamaTensor(stored('model.norm.weight', [8]), 4)).toMatchObject({ name: 'output_norm.weight', encoding: F32 });
  expect(() => llamaTensor(stored('lm_head.weight', [8, 2]), 4)).toThrow('lm_head.weight has no place');
});

test('node-llama-cpp finds what was written to a GGUF', async () => {
  const file = join(folder, 'model.gguf');
  const metadata = {
    'general.architecture': field.string('llama'),
    'x.count': field.uint32(7),
    'x.ratio': field.float32(0.25),
    'x.flag': field.bool(true),
    'x.words': field.strings(['Ġé', '']),
    'x.numbers': field.int32s([-1, 3]),
  };
  await writeGguf(file, metadata, [
    { ...stored('matrix', [2, 32], Array(64).fill(1)), encoding: Q8_0 },
    { ...stored('norm', [2], [1.5, -2]), encoding: F32 },
  ]);
  const info = await readGgufFileInfo(file);
  expect(info.metadata.x).toEqual({ count: 7, ratio: 0.25, flag: true, words: ['Ġé', ''], numbers: [-1, 3] });
  expect(info.tensorInfo).toMatchObject([
    { name: 'matrix', dimensions: [32, 2], ggmlType: 8, offset: 0 },
    { name: 'norm', dimensions: [2], ggmlType: 0, offset: 96 },
  ]);
  const norm = readFileSync(file).subarray(Number(info.tensorInfo[1].fileOffset));
  expect([norm.readFloatLE(0), norm.readFloatLE(4)]).toEqual([1.5, -2]);
});
