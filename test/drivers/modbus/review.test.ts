import { expect, test } from 'vitest';
import { modbusDriver } from '../../../drivers/modbus/driver.ts';
import { complaints } from '../bench.ts';

const register = (address, more) => ({ table: 'holding', address, type: 'uint16', ...more });
const points = { level: register(0) };
const path = '/dev/ttyRS485';
const tcp = 'gateway.test:502';

function review(entries) {
  const devices = Object.entries(entries).map(([id, entry]) => [id, modbusDriver.schema.parse({ points, ...entry })]);
  const { errors, warnings } = modbusDriver.review(new Map(devices));
  const lines = (problems) => problems.map(({ path, message }) => `${path.join('.')}: ${message}`);
  return { errors: lines(errors), warnings: lines(warnings) };
}

test.for([
  [{}, /^tcp: .*needs one of/],
  [{ tcp, serial: { path } }, /^serial: .*one way/],
  [{ serial: { path }, unit_id: 0 }, /^unit_id: .*broadcast/],
  [{ rtu_over_tcp: tcp, unit_id: 0 }, /^unit_id: .*broadcast/],
  [{ serial: { path: 'ttyUSB0' } }, /^serial.path: .*full path/],
  [{ serial: { path, baud: 0 } }, /^serial.baud: /],
])('%j is refused', ([entry, complaint]) => {
  expect(complaints(modbusDriver, { points, ...entry })).toEqual([expect.stringMatching(complaint)]);
});

test('a line has a second stop bit only where it has no parity', () => {
  const stopBits = (line) => modbusDriver.schema.parse({ points, serial: { path, ...line } }).serial.stop_bits;
  expect([{}, { parity: 'even' }, { stop_bits: 1 }].map(stopBits)).toEqual([2, 1, 1]);
});

test('the devices of one port must agree on its settings', () => {
  const b = { serial: { path: '/dev//ttyRS485', baud: 19_200, parity: 'even' } };
  expect(review({ a: { serial: { path } }, b, c: { serial: { path: '/dev/ttyRS232', baud: 1200 } } }).errors).toEqual([
    expect.stringContaining('b.serial: a uses /dev/ttyRS485 as 9600 8N2, and b as 19200 8E1'),
  ]);
});

test('one host and port has one framing', () => {
  expect(review({ a: { tcp }, b: { rtu_over_tcp: tcp.toUpperCase() } }).errors).toEqual([
    expect.stringMatching(/^b.rtu_over_tcp: .*one framing/),
  ]);
});

test('two devices may not write the same register of one unit', () => {
  const a = { tcp, points: { wide: register(10, { type: 'float32', writable: true }) } };
  const errors = (point, more) => review({ a, b: { tcp, points: { point }, ...more } }).errors;
  const clash = [expect.stringContaining('b.points.point: a.wide writes holding register 11 of unit 1 too')];
  expect(errors(register(11, { writable: true }))).toEqual(clash);
  expect(errors(register(50, { writable: true, write_address: 11 }))).toEqual(clash);
  expect(errors(register(11))).toEqual([]);
  expect(errors(register(12, { writable: true }))).toEqual([]);
  expect(errors(register(11, { writable: true }), { unit_id: 2 })).toEqual([]);
  expect(errors({ table: 'coil', address: 11, writable: true })).toEqual([]);
});

test('polls that cannot fit the baud rate are warned of, with the numbers', () => {
  const many = Object.fromEntries([...Array(100).keys()].map((i) => [`p${i}`, register(i)]));
  const meters = (baud) =>
    [1, 2, 3, 4].map((unit_id) => [`m${unit_id}`, { serial: { path, baud }, unit_id, points: many }]);
  // Each poll is 213 characters of 11 bits, two silences and 10 ms to turn round: 262.1 ms.
  expect(review(Object.fromEntries(meters(9600))).warnings).toEqual([
    expect.stringMatching(/at 9600 8N2 need 1049ms of every second \(m1 262ms, .*1\.1 times/),
  ]);
  expect(review(Object.fromEntries(meters(19_200))).warnings).toEqual([]);
});

test("a max_age shorter than the point's period is warned of", () => {
  const warnings = (more) => review({ a: { tcp, every: '10s', points: { level: register(0, more) } } }).warnings;
  expect(warnings({ max_age: '5s' })).toEqual([expect.stringMatching(/^a.points.level.max_age: 5s is shorter .*10s/)]);
  expect(warnings({ max_age: '5s', every: '1s' })).toEqual([]);
  expect(warnings({ max_age: '10s' })).toEqual([]);
});

test("an input address that looks like a manual's number is warned of, once for each device", () => {
  const warnings = (table, ...addresses) => {
    const points = Object.fromEntries(addresses.map((address) => [`p${address}`, register(address, { table })]));
    return review({ a: { tcp, points } }).warnings;
  };
  expect(warnings('input', 30_001, 30_003)).toEqual([expect.stringMatching(/^a.points.p30001.address: .*address 0;/)]);
  expect(warnings('input', 39_999)).toEqual([expect.stringContaining('address 9998;')]);
  expect(warnings('input', 30_000, 40_000)).toEqual([]);
  expect(warnings('holding', 30_001, 40_001)).toEqual([]);
});
