import { expect, test } from 'vitest';
import { imported } from './importing.ts';

const FLAGS = { addressBase: '0', table: 'holding', order: 'ABCD' };

/** The point of a table with one row, which has these cells besides a name and, unless they give them, the rest. */
async function point(context, cells, options = FLAGS) {
  const row = { Name: 'a', Address: '100', Type: 'U16', ...cells };
  const lines = [Object.keys(row).join(';'), Object.values(row).join(';')];
  return (await imported(context, lines, options)).points.a;
}

test.for(
  Object.entries({
    uint16: ['U16', 'UINT16', 'INT16U', 'Word', 'unsigned short', '16-bit unsigned', 'Unsigned 16', 'uint16_t', '>H'],
    int16: ['S16', 'I16', 'sint16', 'Short', 'Signed 16 bit', '16-bit integer', '>h'],
    uint32: ['U32', 'DWORD', 'UDINT', 'INT32U', 'ulong'],
    int32: ['INT32', 'DINT', 'long', '>l'],
    uint64: ['U64', 'ULINT'],
    int64: ['Int64', 'LINT'],
    float32: ['Float', 'REAL', 'FLOAT32', 'F32', 'IEEE 754', '32-bit float', '>f'],
    float64: ['Double', 'LREAL', 'float64'],
    bool: ['BOOL', 'Boolean'],
  }),
)('%s is known by its spellings', async ([type, spellings], context) => {
  for (const Type of spellings) expect(await point(context, { Type }), Type).toMatchObject({ type });
});

test.for([
  [{ Address: '0x0BB7' }, { address: 2999 }],
  [{ Address: '0BB7h' }, { address: 2999 }],
  [{ Address: '2999.0' }, { address: 2999 }],
  [{ Address: '2.999E+03' }, { address: 2999 }],
  [
    { Address: '２９９９', Unit: 'Amps.' },
    { address: 2999, unit: 'A' },
  ],
  [{ Address: '2,999' }, { address: 2999 }],
  [
    { Address: '100 – 101', Type: 'signed' },
    { address: 100, type: 'int32' },
  ],
  [
    { Address: '0x10..0x17', Type: 'ASCII' },
    { address: 16, type: 'string', registers: 8 },
  ],
  [{ Type: 'UINT', Words: '2' }, { type: 'uint32' }],
  [{ Type: 'String', 'Length (bytes)': '20' }, { registers: 10 }],
  [{ Type: 'Float (CDAB)' }, { order: 'CDAB' }],
  [{ Type: 'U32', 'Word order': 'low word first' }, { order: 'CDAB' }],
  [
    { Type: '', Bit: '3' },
    { type: 'bool', bit: 3 },
  ],
  [{ Scale: '0.1' }, { scale: 0.1 }],
  [{ Scale: '0,001' }, { scale: 0.001 }],
  [{ Factor: 'x0.1' }, { scale: 0.1 }],
  [{ Scaling: '/10' }, { scale: 0.1 }],
  [{ Scale: '1/100' }, { scale: 0.01 }],
  [{ Scale: '10^-2' }, { scale: 0.01 }],
  [{ Gain: '1E-03' }, { scale: 0.001 }],
  [{ Divisor: '100' }, { scale: 0.01 }],
  [{ Multiplier: '10' }, { scale: 10 }],
  [
    { Resolution: '0.1 V', Unit: 'Volts' },
    { scale: 0.1, unit: 'V' },
  ],
  [{ Unit: '0.01 KWH' }, { scale: 0.01, unit: 'kWh' }],
  [
    { Unit: '°C', Offset: '−40' },
    { unit: 'degC', offset: -40 },
  ],
  [{ Unit: 'm3/h' }, { unit: 'm3/h' }],
  [{ 'Invalid value': '0xFFFF' }, { invalid: ['0xFFFF'] }],
  [{ 'R/W': 'Read/Write' }, { writable: true }],
  [{ 'Function code': 'FC04' }, { table: 'input' }],
  [{ FC: '03H/10H' }, { table: 'holding', writable: true, write_function: 16 }],
  [
    { FC: '1, 5', Type: '' },
    { table: 'coil', type: 'bool', write_function: 5 },
  ],
  [{ 'Register type': '3x' }, { table: 'input' }],
  [
    { Type: 'Input Register', Format: 'S16' },
    { table: 'input', type: 'int16' },
  ],
])('%j gives %j', async ([cells, expected], context) => {
  expect(await point(context, cells)).toMatchObject(expected);
});

test.for([
  ['30001', 'U16', 'input', 0],
  ['40,108', 'U16', 'holding', 107],
  ['410001', 'U16', 'holding', 10_000],
  ['10005', 'bool', 'discrete', 4],
  ['00017', 'bool', 'coil', 16],
])('the number %s names its table', async ([Address, Type, table, address], context) => {
  expect(await point(context, { Address, Type }, { addressBase: '40001' })).toMatchObject({ table, address });
});

test.for([',', ';', '\t', '|'])(
  'a page from a manual is read with %j between its cells',
  async (separator, context) => {
    const rows = [
      ['\uFEFFAcme PM-1 register list'],
      [],
      ['', 'UNIT', 'parameter', 'DATA TYPE', 'Start Address (hex)', 'Range', ''],
      ['', '---', '---', '---', '---', '---', ''],
      ['', 'Input registers (FC04)', '', '', '', '', ''],
      ['', 'v', '"Voltage,\nL1"', 'u16', '0000', '0-500', ''],
      ['', '', 'Reserved', '', '0001', '', ''],
      ['', '', '', '', '', '', ''],
      ['', 'UNIT', 'parameter', 'DATA TYPE', 'Start Address (hex)', 'Range', ''],
      ['Holding Registers'],
      ['', ' hz ', 'Frequency', 's16', '0010'],
    ];
    const { points, notes } = await imported(context, rows.map((row) => row.join(separator)).join('\r\n'));
    expect(points).toEqual({
      voltage_l1: { table: 'input', address: 0, type: 'uint16', unit: 'V' },
      frequency: { table: 'holding', address: 16, type: 'int16', unit: 'Hz' },
    });
    expect(notes.join('\n')).toMatch(/columns not imported: "Range"[\s\S]*:8: not a register: "Reserved"/);
  },
);

test('an Offset that rises with the address is not added to the value', async (context) => {
  const rows = ['Name,Address,Offset,Type', 'a,72,2,U16', 'b,73,3,U16'];
  expect((await imported(context, rows, FLAGS)).points.b).toEqual({ table: 'holding', address: 73, type: 'uint16' });
});

test('names become valid and unique', async (context) => {
  const names = ['Power', 'power', 'Power 2', 'ReturnAirCO2', 'kWh', '__proto__', 'constructor', 'Wärme/°C', '电压'];
  const rows = [...names, 'x'.repeat(99), 'x'.repeat(98)].map((name, index) => `${name},${index},U16`);
  const { points } = await imported(context, ['Name,Address,Type', ...rows], FLAGS);
  expect(Object.keys(points)).toEqual([
    ...['power', 'power_3', 'power_2', 'return_air_co2', 'kwh', 'proto', 'constructor', 'wärme_c', '电压'],
    ...['x'.repeat(58), `${'x'.repeat(58)}_2`],
  ]);
});

test('text from the file stays text', async (context) => {
  const rows = [
    'Name,Address,Type,Unit,Notes',
    'true,1,U16,"m, writable: true }","one\nevil: { table: coil, address: 1 }\u2028\u001b[2J"',
    '1e3,2,U16,*alias #c,',
    '"b\nc: d",3,"odd\ne: f",,',
  ];
  const { loaded, text } = await imported(context, rows, { ...FLAGS, skipBadRows: true });
  expect(loaded).toEqual({
    true: { table: 'holding', address: 1, type: 'uint16', unit: 'm, writable: true }' },
    '1e3': { table: 'holding', address: 2, type: 'uint16', unit: '*alias #c' },
  });
  expect(text).not.toMatch(/[^\P{Cc}\n]|\u2028/u);
});
