import fc from 'fast-check';
import { expect, test } from 'vitest';
import { codecFor, nearest } from '../../../drivers/modbus/points/codec.ts';
import { NUMBER_TYPES, ORDERS } from '../../../drivers/modbus/points/layout.ts';
import { hex } from './faulty-server.ts';

const SEEDED = { seed: 502, numRuns: 3000 };
const codec = (layout) => codecFor({ table: 'holding', address: 0, ...layout });

const layouts = fc.record({
  type: fc.constantFrom(...NUMBER_TYPES),
  order: fc.constantFrom(...ORDERS),
  scale: fc.constantFrom(1, -1, 0.1, 0.001, 0.5, 10, 1 / 3, 5 / 9),
  offset: fc.constantFrom(0, -40, -273.15, 0.5),
});

test.for([
  ['ff06', { type: 'int16' }, -250],
  ['ff06', { type: 'uint16' }, 65_286],
  ['06ff', { type: 'int16', order: 'BADC' }, -250],
  ['00d9', { type: 'int16', scale: 0.1 }, 21.7],
  ['6abd', { type: 'uint16', scale: 0.01, offset: -273.15 }, 0.1],
  ['0000', { type: 'int16', scale: -1 }, 0],
  ['86a0 0001', { type: 'uint32', order: 'CDAB' }, 100_000],
  ['c568 ffff', { type: 'int32', order: 'CDAB', scale: 0.1 }, -1500],
  ['41aa 6666', { type: 'float32' }, 21.3],
  ['8000 4366', { type: 'float32', order: 'CDAB' }, 230.5],
  ['6643 0080', { type: 'float32', order: 'BADC' }, 230.5],
  ['0080 6643', { type: 'float32', order: 'DCBA' }, 230.5],
  ['0000 0000', { type: 'float32', invalid: [0x80000000n] }, 0],
  ['0004 0003 0002 0001', { type: 'uint64', order: 'CDAB' }, 0x0001_0002_0003_0004],
  ['ffff ffff ffff fffe', { type: 'int64' }, -2],
  ['ffff', { type: 'int16', values: { '-1': 'fault', 0: 'off' } }, 'fault'],
  ['4035 4ccc cccc cccd', { type: 'float64' }, 21.3],
  ['0001', { type: 'bool' }, true],
  ['0000', { type: 'bool' }, false],
])('%s as %o stands for %j, in both directions', ([words, layout, value]) => {
  expect(codec(layout).decode(hex(`1234 ${words}`), 1)).toBe(value);
  expect(codec(layout).encode(value)).toEqual(hex(words));
});

test.for([
  ['8000 0000', { type: 'int32', scale: 0.1, invalid: [0x80000000n] }],
  ['0000 8000', { type: 'int32', order: 'CDAB', invalid: [0x80000000n] }],
  ['8000', { type: 'int16', invalid: [-32_768n] }],
  ['ffff', { type: 'bool', invalid: [0xffffn] }],
  ['ffff ffff ffff ffff', { type: 'int64', invalid: [0xffff_ffff_ffff_ffffn] }],
  ['0020 0000 0000 0001', { type: 'uint64' }],
  ['0002', { type: 'uint16', values: { 0: 'off', 1: 'heat' } }],
  ['ffff', { type: 'bool', bit: 0, invalid: [0xffffn] }],
  ['0001 2710', { type: 'mod10k' }],
  ['ffff 0001', { type: 'mod10k' }],
  ['7fff 0000 0000 0000', { type: 'mod10k', registers: 4 }],
  ['4020 0000', { type: 'four_quadrant_pf' }],
  ['ffc0 0000', { type: 'four_quadrant_pf' }],
  ['0064 8000', { type: 'int16', scale_factor_address: 1 }],
  ['0000 000b', { type: 'int16', scale_factor_address: 1 }],
  ['8000 0000', { type: 'int16', scale_factor_address: 1, invalid: [0x8000n] }],
  ['0064 0000', { type: 'int16', divisor_address: 1 }],
  ['0064 ffff', { type: 'int16', divisor_address: 1 }],
  ['7fc0 0000', { type: 'float32' }],
  ['ff80 0000', { type: 'float32', scale: 0.1 }],
  ['7fef ffff ffff ffff', { type: 'float64', scale: 10 }],
  ['ffff', { type: 'string', registers: 1 }],
  ['411b', { type: 'string', registers: 1 }],
  ['0000', { type: 'string', registers: 1 }],
])('%s as %o is no value', ([words, layout]) => {
  expect(codec(layout).decode(hex(words), 0)).toBeUndefined();
});

test.for([
  ['0008', { type: 'bool', bit: 3 }, true],
  ['fff7', { type: 'bool', bit: 3 }, false],
  ['0080', { type: 'bool', bit: 15, order: 'BADC' }, true],
  ['04d2 162e', { type: 'mod10k' }, 12_345_678],
  ['162e 04d2', { type: 'mod10k', order: 'CDAB' }, 12_345_678],
  ['fb2e e9d2', { type: 'mod10k' }, -12_345_678],
  ['0003 0002 0001', { type: 'mod10k', registers: 3, order: 'CDAB', scale: 0.001 }, 100_020.003],
  ['3f66 6666', { type: 'four_quadrant_pf' }, 0.9],
  ['3f8c cccd', { type: 'four_quadrant_pf' }, 0.9],
  ['bf8c cccd', { type: 'four_quadrant_pf' }, -0.9],
  ['3f80 0000', { type: 'four_quadrant_pf' }, 1],
  ['7918 fffe', { type: 'int16', scale_factor_address: 1 }, 310],
  ['0007 0002', { type: 'int16', scale_factor_address: 1, scale: 0.001 }, 0.7],
  ['41aa 6666 ffff', { type: 'float32', scale_factor_address: 2 }, 2.13],
  ['00d9 000a', { type: 'int16', divisor_address: 1 }, 21.7],
])('%s as %o reads as %j, and cannot be written', ([words, layout, value]) => {
  expect(codec(layout).decode(hex(`1234 ${words}`), 1)).toBe(value);
  expect(codec(layout).encode(value)).toBeUndefined();
});

test('a number under a scale factor reads as the decimal that it is on paper', () => {
  const property = fc.property(fc.integer(), fc.integer({ min: -10, max: 4 }), fc.nat(3), (raw, exponent, n) => {
    const data = Buffer.alloc(6);
    data.writeInt16BE(exponent);
    data.writeInt32BE(raw, 2);
    const layout = { address: 8, type: 'int32', scale_factor_address: 7, scale: Number(`1e-${n}`) };
    expect(codec(layout).decode(data, 1)).toBe(Number(`${raw}e${exponent - n}`));
  });
  fc.assert(property, SEEDED);
});

test('a string ends at its first NUL and loses its padding', () => {
  expect(codec({ type: 'string', registers: 3 }).decode(hex('454d 3220 00ff'), 0)).toBe('EM2');
  expect(codec({ type: 'string', registers: 2, order: 'BADC' }).decode(hex('4d45 3432'), 0)).toBe('EM24');
});

test('nearest rounds to the register, and refuses what the register cannot hold', () => {
  const tenths = codec({ type: 'int16', scale: 0.1, invalid: [0x8000n] });
  expect([21.74, 21.76, -0.01, 3276.7].map((value) => nearest(tenths, value))).toEqual([21.7, 21.8, 0, 3276.7]);
  for (const value of [3276.8, -3276.8, Number.NaN, Infinity]) expect(nearest(tenths, value)).toBeUndefined();
  expect(nearest(codec({ type: 'uint16' }), -1)).toBeUndefined();
  expect(nearest(codec({ type: 'float32' }), 1e39)).toBeUndefined();
});

test('a scaled integer reads as the decimal that it is on paper', () => {
  const property = fc.property(fc.integer(), fc.nat(6), fc.integer({ min: -99_999, max: 99_999 }), (raw, n, shift) => {
    const data = Buffer.alloc(4);
    data.writeInt32BE(raw);
    const layout = { type: 'int32', scale: Number(`1e-${n}`), offset: Number(`${shift}e-${n}`) };
    expect(codec(layout).decode(data, 0)).toBe(Number(`${raw + shift}e-${n}`));
  });
  fc.assert(property, SEEDED);
});

test('a float32 reads as a decimal that stands for the same bits, and a short decimal as itself', () => {
  const float = codec({ type: 'float32' });
  const anyFloat = fc.float({ noNaN: true, noDefaultInfinity: true });
  const short = fc.tuple(fc.nat(999_999), fc.integer({ min: -30, max: 30 })).map(([m, e]) => Number(`${m}e${e}`));
  const property = fc.property(anyFloat, short, (exact, decimal) => {
    expect(Math.fround(nearest(float, exact)) === exact).toBe(true);
    expect(nearest(float, decimal)).toBe(decimal);
  });
  fc.assert(property, SEEDED);
});

test('nearest is within half a step of the value, and is exactly what its write reads back as', () => {
  const property = fc.property(layouts, fc.integer({ min: 0, max: 30_000_000 }), (layout, thousandths) => {
    const value = (thousandths / 1000) * layout.scale + layout.offset;
    const held = nearest(codec(layout), value);
    expect(Math.abs(held - value)).toBeLessThanOrEqual(Math.abs(layout.scale) / 2 + 1e-9);
    expect(codec(layout).decode(codec(layout).encode(held), 0)).toBe(held);
  });
  fc.assert(property, SEEDED);
});

test('any bytes and any number give a finite number or nothing', () => {
  const property = fc.property(layouts, fc.uint8Array({ minLength: 8 }), fc.double(), (layout, bytes, number) => {
    for (const value of [codec(layout).decode(Buffer.from(bytes), 0), nearest(codec(layout), number)]) {
      expect(value === undefined || Number.isFinite(value)).toBe(true);
    }
  });
  fc.assert(property, SEEDED);
});
