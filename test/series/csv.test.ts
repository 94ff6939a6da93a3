import { expect, test } from 'vitest';
import { HOUR } from '../../src/core/duration.ts';
import { readSeries } from '../../src/series/csv.ts';

const read = (text, column, zone) => readSeries({ name: 'load.csv', bytes: Buffer.from(text), column }, zone);
const AT = Date.parse('2027-07-15T12:00Z');
const CLEAN = new Map([
  [AT, 1234.5],
  [AT + HOUR, -2],
  [AT + 3 * HOUR, 0],
]);

test.for([
  'time,kw\n2027-07-15T12:00:00Z,1234.5\n2027-07-15T13:00:00Z,-2\n2027-07-15T14:00:00Z,\n2027-07-15T15:00:00Z,0\n',
  '2027-07-15 12:00,1234.5\n2027-07-15 13:00,-2\n2027-07-15 14:00,nan\n2027-07-15 15:00,0',
  '\ufeffZähler 7\r\n\r\nDatum;Uhrzeit;kW\r\n15.07.2027;12:00;1.234,5\r\n15.07.2027;13:00;−2\r\n15.07.2027;15:00;0\r\nSumme;;1.232,5',
  'Date,"kW"\n7/15/27 3:00 PM,0\n7/15/27 1:00 PM,-2\n7/15/27 12:00 PM,"1,234.5"\n7/15/27 2:00 PM,N/A\n',
  ',at,kw\n0,2027-07-15 07:00-05:00,1234.5\n1,2027-07-15 08:00:03-05:00,-2\n2,2027-07-15 09:00-05:00,\n3,2027-07-15 10:00-05:00,0',
  'at,kw\n2027-07-15 11:00,n/a\n2027-07-15 12:00,１２３４.５\n2027-07-15 13:00,-2\n2027-07-15 15:00,0',
  `at\tkw\n${AT / 1000}\t1234.5\n${AT / 1000 + 3600}\t-2\n${AT / 1000 + 3600}\t-2\n${AT / 1000 + 10800}\t0`,
])('it reads the same from %j', (text) => {
  expect(read(text)).toMatchObject({ stepMs: HOUR, values: CLEAN });
});

test('the hour that a clock repeats is read twice, where the zone is known', () => {
  const text = 'time,kw\n2027-10-31 01:00,1\n2027-10-31 02:00,2\n2027-10-31 02:00,3\n2027-10-31 03:00,4';
  const { values } = read(text, undefined, 'Europe/Berlin');
  expect([...values].map(([at, kw]) => [new Date(at).getUTCHours(), kw])).toEqual([
    [23, 1],
    [0, 2],
    [1, 3],
    [2, 4],
  ]);
  expect(() => read(text)).toThrow('load.csv:4: line 3 has another value for "2027-10-31 02:00"; if clocks changed');
});

test('between semicolons, a comma in every number marks decimals', () => {
  const { values } = read('Tag;kWh\n15.07.2027;20,956\n16.07.2027;\n17.07.2027;0\n18.07.2027;100,120');
  expect([...values.values()]).toEqual([20.956, 0, 100.12]);
});

test("a time with its zone's letters is a local one", () => {
  const times = ['12:00:00 AM CDT', '1:00:00 AM CDT', '1:00:00 AM CST', '2:00:00 AM CST'];
  const { values } = read(times.map((time, k) => `07-Nov-27 ${time},${k}`).join('\n'), undefined, 'America/Chicago');
  expect([...values.keys()].map((at) => new Date(at).getUTCHours())).toEqual([5, 6, 7, 8]);
});

test('a missing first reading is not taken for the header', () => {
  expect(read('Tag,kWh\n2027-07-15,n/a\n2027-07-16,2\n2027-07-17,3').column).toBe('kWh');
});

test('a column is chosen by its name, and never guessed', () => {
  const text = 'time,Load kW,temp\n2027-07-15,1,20\n2027-07-16,2,21';
  expect([...read(text, 'load kw').values.values()]).toEqual([1, 2]);
  expect(() => read(text)).toThrow('choose a column with --column: Load kW, temp');
  expect(() => read(text, 'tmp')).toThrow('"temp"');
});

test.for([
  ['', 'no row has a time'],
  ['time,load\n2027-01-04 00:00,5 kW\n2027-01-04 01:00,6 kW', ':2: no time has a plain number beside it'],
  ['t,kw\n01/02/2027 00:00,1\n01/02/2027 01:00,2', ':2: "01/02/2027 00:00" may have its day or its month first'],
  ['t\tkw\n2027-07-15\t1,234\n2027-07-16\t2,345', ':2: the comma in "1,234"'],
  ['t;kw\n2027-07-15;1,234\n2027-07-16;987', ':2: the comma in "1,234"'],
  ['t,kw\n2027-07-15,1,5\n2027-07-16,2,5', ':2: this row has more'],
  ['t,kw\n2027-07-15,1\n2027-07-16,broken', ':3: "broken" is no number'],
  ['t,kw\n2027-07-15,about 1\n2027-07-16,2\n2027-07-17,3', ':2: "about 1" is no number'],
  ['t,kw\n46583.5,1\n46583.75,2', "a spreadsheet's day numbers"],
  ['t,kw\n2027-07-15,1\nnoon,2\n2027-07-17,3', ':3: "noon" is no time'],
  ['t,kw\n2027-02-28,1\n2027-02-30,2', ':3: there is no such date'],
  ['t,kw\n2027-07-15,1\n2027-07-16,1\n2027-07-17,1\n2027-07-17 12:00,1', ':5: "2027-07-17 12:00" is out of step'],
  ['t,kw\n2027-07-15,1', 'at least two times'],
])('%j is refused with its line and cause', ([text, cause]) => {
  expect(() => read(text)).toThrow(cause);
});
