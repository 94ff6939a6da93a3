import { expect, test } from 'vitest';
import { importProfile } from '../../src/importing/profile.ts';
import { imported, refusal, saved } from './importing.ts';

const FLAGS = { addressBase: '0', table: 'holding', order: 'ABCD' };

test('one run names every missing flag, each with its line and value', async (context) => {
  const rows = ['Name;Address;Type;Gain', 'a;3000;U16;0,1', 'b;3001;Float;1', 'c;3003;U16;10', 'd;3004;U16;1.000'];
  expect((await refusal(context, rows)).split('\n')).toEqual([
    expect.stringMatching(/^map.csv:2: .*"3000".*--address-base 0 if it is wire address 3000.*-base 1 .* 2999$/),
    expect.stringMatching(/^map.csv:2: .*"a".*--table holding/),
    expect.stringMatching(/^map.csv:3: .*"Float".*--order/),
    expect.stringMatching(/^map.csv:4: "Gain" is 10.*--scale multiply.*--scale divide/),
    expect.stringMatching(/^map.csv:5: "1.000".*--decimal point or --decimal comma/),
  ]);
});

test.for([
  ['Address', '40001', 'addressBase', '40001', { address: 0 }],
  ['Address', '40001', 'addressBase', '1', { address: 40_000 }],
  ['Address', '0x0BB8', 'addressBase', '1', { address: 2999 }],
  ['Address', '3.000', 'decimal', 'comma', { address: 3000 }],
  ['Type', 'U16', 'table', 'input', { table: 'input' }],
  ['Type', 'U32', 'order', 'CDAB', { order: 'CDAB' }],
  ['Scale', '10', 'scale', 'divide', { scale: 0.1 }],
  ['Scale', 'x10', 'scale', 'multiply', { scale: 10 }],
  ['Divisor', '1,000', 'decimal', 'point', { scale: 0.001 }],
  ['Multiplier', '2,500', 'decimal', 'comma', { scale: 2.5 }],
])('%s %s waits for %s, even with --skip-bad-rows', async ([heading, text, key, answer, expected], context) => {
  const row = { Name: 'a', Address: '100', Type: 'U16', [heading]: text };
  const lines = [Object.keys(row).join(';'), Object.values(row).join(';')];
  const message = await refusal(context, lines, { ...FLAGS, [key]: undefined, skipBadRows: true });
  expect(message).toMatch(new RegExp(`^map.csv:2: .*--${key.replace('B', '-b')} `));
  expect((await imported(context, lines, { ...FLAGS, [key]: answer })).points.a).toMatchObject(expected);
});

test.for([
  ['Address', ['8', '0'], 8],
  ['Address', ['400009', '400010'], 8],
  ['Wire address', ['8', '9'], 8],
  ['Address (1-based)', ['9', '10'], 8],
  ['Register,Address', ['3000,2999', '3002,3001'], 2999],
  ['Register,Hex', ['40009,0008', '40011,000A'], 8],
])('%s with %j settles the base', async ([headings, [first, second], address], context) => {
  const rows = [`Name,Type,${headings}`, `a,U16,${first}`, `b,U16,${second}`];
  expect((await imported(context, rows, { table: 'holding' })).points.a.address).toBe(address);
});

test.for([
  ['Address', ['40001', '400021']],
  ['Dec,Hex', ['16,10', '17,11']],
  ['Dec,Hex', ['16,10', '18,11']],
])('%s with %j does not settle the base', async ([headings, [first, second]], context) => {
  const rows = [`Name,Type,${headings}`, `a,U16,${first}`, `b,U16,${second}`];
  expect(await refusal(context, rows, { table: 'holding', skipBadRows: true })).toContain('--address-base');
});

test.for([
  ['b,5,BCD', /type "BCD"/],
  ['b,5,U8', /type "U8"/],
  ['b,5,INT', /how many bits/],
  ['b,5,String', /length of "String"/],
  ['b,5,bit', /needs its number/],
  ['b,5.0,bool', /needs its number/],
  ['b,5,', /no type/],
  ['b,,U16', /no address/],
  [',5,U16', /no name/],
  ['b,5.5,U16', /not a whole number/],
  ['b,70000,U16', /out of range/],
  ['b,65535,U32', /run past/],
  ['b,5-7,U32', /takes 2/],
  ['b,5,U16,CT ratio', /scale "CT ratio"/],
  ['b,5,U16,10%', /scale "10%"/],
  ['b,5,U16,,V*10', /seems to hold a scale/],
  ['b,5,U16,0.1,0.1 V', /more than one/],
  ['b,5,U16,,,W', /write-only/],
  ['b,5,U16,,,RW,4', /read-only/],
  ['b,5,U16,,,,23', /function "23"/],
  ['b,5,U16,,,,1', /single bits/],
  ['b,0,U32,,,RW', /both are writable/],
  ['b,5,U16,1,5,V,R,3', /8 cells stand under 7 headings/],
])('the row %s is an error, or is left out and listed', async ([row, message], context) => {
  const rows = ['Name,Address,Type,Scale,Unit,Access,FC', 'a,1,U16,1,V,RW,3', '', row];
  expect(await refusal(context, rows, FLAGS)).toMatch(/^map.csv:4: .*\n.*--skip-bad-rows$/);
  const { points, leftOut, text } = await imported(context, rows, { ...FLAGS, skipBadRows: true });
  expect(Object.keys(points)).toEqual(['a']);
  expect(leftOut).toEqual([expect.stringMatching(message)]);
  expect(text).toContain(`# ${leftOut[0]}`);
});

test.for(['Digital inputs', 'Coil temperatures', 'Input and holding registers', 'Totals (function code 4)'])(
  'the title "%s" ends the section of a table, and names no other',
  async (title, context) => {
    const rows = ['Name,Address,Type', 'Holding register map', 'Voltages', 'a,0,U16', title, 'b,1,U16'];
    expect(await refusal(context, rows)).toMatch(/^map.csv:6: .*--table/);
  },
);

test('a prefix that contradicts the function code is an error', async (context) => {
  const rows = ['Name,Address,Type,FC', 'a,30001,U16,3'];
  expect(await refusal(context, rows, { addressBase: '40001' })).toMatch(/holding table.*input table/);
});

test('"little endian" is either of two orders', async (context) => {
  const rows = ['Name,Address,Type,Endianness', 'a,1,U32,Little Endian'];
  expect(await refusal(context, rows, { ...FLAGS, order: undefined })).toContain('--order');
  expect(await refusal(context, rows, FLAGS)).toContain('is CDAB or DCBA');
});

test.for([
  [['Name,Address,Type', 'a,10,U16', 'b,1A,U16'], /:3: .*"Address \(hex\)"/],
  [['Name,Address,Type', 'a,0034,U16'], /:2: .*may be hexadecimal/],
  [['Name,Address,Type,SF', 'a,1,U16,1', 'b,2,U16,-2'], /:3: .*may be an exponent/],
  [['Name,Address,Type,Bit', 'a,1,bool,1', 'b,1,bool,16'], /:3: .*from 0 to 15/],
  [['Name,Address,Type,Decimals', 'a,1,U16,1'], /:1: .*"Decimals" may change the values/],
  [['Name,Address,Type,Scale (10^n)', 'a,1,U16,1'], /:1: .*may change the values/],
  [['Name,Address,Type,Format', 'a,1,U16,FIX2'], /:1: .*both give the type/],
  [['Name,Address,Type,Gain,Divisor', 'a,1,U16,1,10'], /:1: .*both give the scale/],
  [['Name,Address,Type', 'a,1,U16', 'Address,Name,Type', '2,b,U16'], /:3: a table with other columns/],
  [['Name,Address,Type', '"a,1,U16', 'b,2,U16'], /:2: a quotation mark/],
  [['Name,Address,Type,Notes', 'a,1,U16,"', 'b,2,U16,"'], /:2: a quotation mark/],
  [['Name,Address,Type'], /:1: no registers/],
  [['Volttron Point Name,Modbus Register,Point Address', 'a,>f,1'], /"Writable" is missing/],
  [['a,1,U16'], /found no header/],
  [[], /found no header/],
  [Buffer.from('Name,Address,Type,Unit\na,1,U16,°C', 'latin1'), /not UTF-8/],
])('what puts other rows in doubt stops the import: %j', async ([rows, message], context) => {
  expect(await refusal(context, rows, { ...FLAGS, skipBadRows: true })).toMatch(message);
});

test('overlapping rows and a flag that changed nothing are noted', async (context) => {
  const { notes } = await imported(context, ['Name,Address,Type,FC', 'a,1,Float,4', 'b,2,Float,4'], FLAGS);
  expect(notes).toEqual([expect.stringMatching(/:3: "b" overlaps "a"/), expect.stringMatching(/^--table changed/)]);
});

test('a scale that only the prose gives, or that a merged cell may have lost, is noted', async (context) => {
  const rows = ['Name,Address,Type,Scale,Notes', 'a,1,U16,0.1,', 'b,2,U16,,in 0.1 V', 'c,3,Float,,'];
  expect((await imported(context, rows, FLAGS)).notes).toEqual([
    expect.stringMatching(/:3: "b" has no scale, but its text says "0.1"/),
    expect.stringMatching(/unscaled: b$/),
  ]);
});

test('10,000 rows are imported, and more rows or bytes are refused', async (context) => {
  const rows = (length) => ['Name,Address,Type', ...Array.from({ length }, (_, index) => `same,${index},U16`)];
  const { profile } = await importProfile(saved(context, rows(10_000)), FLAGS);
  expect(profile.points.same_10000.address).toBe(9999);
  expect(await refusal(context, rows(10_001), FLAGS)).toContain('limit of 10000 rows');
  expect(await refusal(context, Buffer.alloc(4 * 2 ** 20 + 1, 'a'))).toContain('limit of 4 MiB');
});

test.for(['#REF!', '#N/A', '#DIV/0!', '#NAME?'])(
  'an address of %s is refused, and not taken for a comment',
  async (cell, context) => {
    const rows = ['Address,Name,Type', `${cell},Voltage,U16`, '0,Power,U16'];
    expect(await refusal(context, rows, FLAGS)).toContain(`map.csv:2: Voltage: the address "${cell}"`);
  },
);
