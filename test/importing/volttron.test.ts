import { expect, test } from 'vitest';
import { importProfile } from '../../src/importing/profile.ts';
import { needData } from '../support/needs.ts';
import { imported, importedFile, refusal, saved } from './importing.ts';

const CLASSIC = 'Volttron Point Name,Units,Modbus Register,Writable,Point Address,Mixed Endian';
const MAP = 'Register Name,Address,Type,Units,Writable,Transform,Table,Mixed Endian';
const BIG = { addressBase: '0', order: 'ABCD' };

test('catalyst371 needs no flag, and Writable picks its tables', async (context) => {
  const { points, decode } = await importedFile(context, needData(context, 'modbus/catalyst371.csv'));
  const count = (table) => Object.values(points).filter((point) => point.table === table).length;
  expect(['input', 'holding', 'discrete', 'coil'].map(count)).toEqual([14, 12, 15, 1]);
  expect(points).toMatchObject({
    return_air_co2: { table: 'input', address: 1001, unit: 'ppm' },
    return_air_co2_stpt: { table: 'holding', address: 1011, writable: true },
    discharge_air_temperature: { address: 1009, unit: 'degF' },
    supply_fan_power: { address: 1015, unit: 'kW' },
    cool_call1: { table: 'discrete', address: 1104 },
    esm_mode: { table: 'coil', address: 1110, writable: true },
  });
  expect(decode('discharge_air_temperature', '425E 0000')).toBe(55.5);
  expect(decode('service_switch', '0000 000C')).toBe(12);
});

test('the ION6200 map and registry give named points, scales and reversed mod10k', async (context) => {
  const [map, registry] = ['ion6200_map', 'ion6200'].map((name) => needData(context, `modbus/${name}.csv`));
  await expect(importProfile(map)).rejects.toThrow(/:2: .*"40001".*--address-base 40001.*\n.*:2: .*--order ABCD/);
  await expect(importProfile(registry)).rejects.toThrow('give this one as --registry');

  const { points, decode } = await importedFile(context, map, { registry, addressBase: '40001', order: 'ABCD' });
  expect(Object.values(points).map(({ address }) => address)).toEqual([
    0, 24, 99, 102, 106, 107, 108, 109, 110, 119, 120, 132, 137, 139, 141, 143, 145, 4014, 4015,
  ]);
  expect(points).toMatchObject({ vln_a: { table: 'holding', unit: 'V' }, kvarh_del_plus_rec: { unit: 'kvarh' } });
  expect(decode('vln_a', '0901')).toBe(230.5);
  expect(decode('kw_sum', 'FF06')).toBe(-25);
  // 5678, then 1234.
  expect(decode('kwh_del', '162E 04D2')).toBe(12_345_678);
});

test('the WattsOn map has hexadecimal addresses, with its registry or alone', async (context) => {
  const [map, registry] = ['watts_on_map', 'watts_on'].map((name) => needData(context, `modbus/${name}.csv`));
  const { points, decode } = await importedFile(context, map, { ...BIG, registry });
  expect(Object.values(points).map(({ address }) => address)).toEqual([
    512, 514, 516, 518, 522, 550, 556, 1306, 1537, 1541,
  ]);
  expect(points.serial_commit).toEqual({ table: 'holding', address: 1541, type: 'uint16', writable: true });
  expect(decode('voltage_ab', '43C8 0000')).toBe(400);
  expect((await importedFile(context, map, BIG)).points).toEqual(points);
});

test.for([
  ['>f', '', '4366 8000', 230.5],
  ['>f', 'TRUE', '8000 4366', 230.5],
  ['<f', '', '0080 6643', 230.5],
  ['<f', 'true', '6643 0080', 230.5],
  ['<H', '', '3412', 0x1234],
  ['>h', 'TRUE', 'FF06', -250],
  ['!L', '', 'FFFF FFFE', 4_294_967_294],
  ['>q', 'TRUE', '0004 0003 0002 0001', 0x1_0002_0003_0004],
  ['>d', '', '4059 0000 0000 0000', 100],
  ['>4s', '', '4142 4344', 'ABCD'],
])('the format %s with Mixed Endian "%s" reads %s', async ([format, mixed, words, value], context) => {
  const { decode } = await imported(context, [CLASSIC, `a,,${format},FALSE,7,${mixed}`]);
  expect(decode('a', words)).toBe(value);
});

test('a classic register is written by function 16, as VOLTTRON writes it', async (context) => {
  const { points } = await imported(context, [CLASSIC, 'a,,>H,TRUE,40001,']);
  expect(points.a).toEqual({ table: 'holding', address: 40_001, type: 'uint16', writable: true, write_function: 16 });
});

test.for([
  ['a,,f,FALSE,1,', /"f"/],
  ['a,,=H,FALSE,1,', /depends on the host/],
  ['a,,>2H,FALSE,1,', /not one value/],
  ['a,,>B,FALSE,1,', /not one value/],
  ['a,,>f,yes,1,', /"Writable" is "yes"/],
])('the classic row %s is refused', async ([row, message], context) => {
  expect(await refusal(context, [CLASSIC, row])).toMatch(message);
});

test('a classic file takes no other address base', async (context) => {
  expect(await refusal(context, [CLASSIC, 'a,,>f,FALSE,5,'], { addressBase: '1' })).toMatch(/drop --address-base/);
});

test.for([
  ['uint16', 'scale(1.000)', '', 'ABCD', '0007', 7],
  ['uint16', 'scale_int(10)', '', 'ABCD', '0007', 70],
  ['uint16', '', '', 'DCBA', '0700', 7],
  ['uint32', '', 'True', 'ABCD', '86A0 0001', 100_000],
  ['uint32', '', 'True', 'DCBA', '0100 A086', 100_000],
  ['string[3]', '', '', 'DCBA', '4142 4300', 'ABC'],
  ['int32', 'mod10k(False)', '', 'ABCD', '0001 0002', 10_002],
  ['int32', 'mod10k(True)', '', 'ABCD', '0001 0002', 20_001],
  ['int32', 'mod10k(True)', 'True', 'ABCD', '0001 0002', 10_002],
  ['uint64', 'mod10k64(False)', '', 'ABCD', '0001 0002 0003 0004', 4_0003_0002_0001],
  ['uint64', 'mod10k64(True)', '', 'ABCD', '0001 0002 0003 0004', 1_0002_0003_0004],
  ['uint16', 'scale_reg(sf)', '', 'ABCD', '0064 0000 0000 0000 0004', 25],
  ['uint16', 'scale_reg_pow_10(sf)', '', 'ABCD', '7918 0000 0000 0000 FFFE', 310],
])('modbus_tk: %s, "%s", mixed "%s", %s', async ([type, transform, mixed, order, words, value], context) => {
  const rows = [MAP, `a,0,${type},,TRUE,${transform},,${mixed}`, 'sf,4,int16,,TRUE,,,'];
  expect((await imported(context, rows, { order })).decode('a', words)).toBe(value);
});

test.for([
  ['uint16,,TRUE,scale_int(0.1)', /cuts off the fraction/],
  ['int16,,TRUE,scale_decimal_int_signed(0.001)', /no exact equal/],
  ['uint64,,TRUE,mod10k48(True)', /no exact equal/],
  ['uint16,,TRUE,scale_reg(missing)', /no scale register "missing"/],
  ['uint16,,TRUE,scale_reg(a)', /not a plain int16/],
  ['uint16,,TRUE,scale_reg(far)', /too far/],
  ['uint16,,FALSE,scale_reg(far)', /same table/],
  ['"array(int16, 4)",,TRUE,', /none that can be imported/],
])('modbus_tk: %s is refused', async ([cells, message], context) => {
  expect(await refusal(context, [MAP, `a,0,${cells}`, 'far,500,int16,,TRUE'], BIG)).toMatch(message);
});

test('in a map, Table wins over Writable, and a comment is no register', async (context) => {
  const rows = [MAP, 'a,0,uint16,,TRUE,,analog_input_registers', '#b,1,uint16,,TRUE', 'c,2,bool,,FALSE'];
  const { points, notes } = await imported(context, rows);
  expect(points).toEqual({
    a: { table: 'input', address: 0, type: 'uint16' },
    c: { table: 'discrete', address: 2, type: 'bool' },
  });
  expect(notes.join()).toContain('"#b"');
});

test('a registry selects and names, its cells win, and a name that the map lacks is an error', async (context) => {
  const map = [MAP, 'a,0,uint16,V,FALSE', 'b,1,uint16,V,FALSE'];
  const picks = ['Volttron Point Name,Register Name,Transform', 'Mains,b,scale(0.1)'];
  const { points, notes } = await imported(context, map, { registry: saved(context, picks) });
  expect(points).toEqual({ mains: { table: 'input', address: 1, type: 'uint16', scale: 0.1, unit: 'V' } });
  expect(notes.join()).toContain('does not select a');
  const registry = saved(context, [...picks, 'Other,c,'], 'registry.csv');
  expect(await refusal(context, map, { registry })).toMatch(/^registry.csv:3: Other: the map has no register "c"/);
});
