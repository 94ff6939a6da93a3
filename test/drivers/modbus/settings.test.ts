import { expect, test } from 'vitest';
import { modbusDriver } from '../../../drivers/modbus/driver.ts';
import { complaints } from '../bench.ts';

const point = { table: 'holding', address: 0, type: 'int16' };
const device = { tcp: '127.0.0.1:502', points: { p: point } };

test.for([
  [{ type: undefined }, /^points.p.type: a register needs a type/],
  [{ table: 'coil' }, /^points.p.type: .*single bits/],
  [{ table: 'coil', type: 'bool', order: 'CDAB' }, /^points.p.order: .*does not apply/],
  [{ table: 'input', writable: true }, /^points.p.writable: .*read-only/],
  [{ scale: 0 }, /^points.p.scale: a scale of 0/],
  [{ type: 'bool', scale: 2 }, /^points.p.scale: .*does not apply/],
  [{ address: 65_536 }, /^points.p.address: .*0 to 65535/],
  [{ address: 1.5 }, /^points.p.address: .*whole number/],
  [{ address: 65_535, type: 'float32' }, /^points.p.address: .*past address 65535/],
  [{ type: 'string' }, /^points.p.registers: a string needs its length/],
  [{ type: 'string', registers: 2, writable: true }, /^points.p.writable: a string/],
  [{ registers: 2 }, /^points.p.registers: .*does not apply/],
  [{ invalid: [0x10000] }, /^points.p.invalid: .*does not fit/],
  [{ type: 'int64', invalid: [2 ** 63] }, /^points.p.invalid.0: .*in quotes/],
  [{ type: 'float32', invalid: [-9999] }, /^points.p.invalid: .*is "0xc61c3c00"/],
  [{ bit: 3 }, /^points.p.type: one bit .* is a bool/],
  [{ type: undefined, bit: 16 }, /^points.p.bit: .*0 to 15/],
  [{ type: undefined, bit: 0, writable: true }, /^points.p.writable: one bit/],
  [{ values: {} }, /^points.p.values: list at least one/],
  [{ values: { 40000: 'on' } }, /^points.p.values: .*does not fit/],
  [{ values: { 0: 'off' }, scale: 2 }, /^points.p.scale: .*does not apply/],
  [{ values: { 0: 'off' }, type: 'float32' }, /^points.p.values: .*an integer/],
  [{ values: { 0: 'off', 1: 'off' }, writable: true }, /^points.p.values: "off" has two codes/],
  [{ type: 'mod10k', registers: 5 }, /^points.p.registers: .*2, 3 or 4/],
  [{ type: 'mod10k', writable: true }, /^points.p.writable: a mod10k/],
  [{ device_unit: 'degF' }, /^points.p.device_unit: .*with `unit`/],
  [{ device_unit: 'kW', unit: 'kWh' }, /^points.p.device_unit: .*no known conversion/],
  [{ scale_factor_address: 0 }, /^points.p.scale_factor_address: .*the value itself/],
  [{ scale_factor_address: 1, divisor_address: 2 }, /^points.p.divisor_address: .*does not apply/],
  [{ scale_factor_address: 1, writable: true }, /^points.p.writable: its factor/],
  [{ scale_factor_address: 1, counter: 65_536 }, /^points.p.counter: where it wraps/],
  [{ scale_factor_address: 125 }, /^points.p: it takes 126 registers/],
  [{ counter: 'often' }, /^points.p.counter: expected true/],
  [{ counter: true, scale: -1 }, /^points.p.counter: .*only rises/],
  [{ counter: true, directional: true }, /^points.p.directional: .*"import" or "export"/],
  [{ write_address: 1 }, /^points.p.write_address: .*writable: true/],
  [{ write_function: 6 }, /^points.p.write_function: .*writable: true/],
  [{ writable: true, write_function: 5 }, /^points.p.write_function: .*6 or 16/],
  [{ writable: true, type: 'int32', write_function: 6 }, /^points.p.write_function: .*function 16/],
])('a point with %j is refused', ([change, complaint]) => {
  const points = { p: { ...point, ...change } };
  expect(complaints(modbusDriver, { ...device, points })).toEqual([expect.stringMatching(complaint)]);
});

test.for([
  [{ every: '99ms' }, /^every: must be from 100ms/],
  [{ every: 'often' }, /^every: expected a duration/],
  [{ unit_id: 256 }, /^unit_id: .*0 to 255/],
  [{ tcp: '127.0.0.1:0' }, /^tcp: port 0/],
  [{ tcp: 'meter' }, /^tcp: expected "host:port"/],
  [{ tcp: undefined }, /^tcp: .*needs one of/],
  [{ ct_ratio: 40 }, /^ct_ratio: no point has `ct: true`/],
  [{ reverse: 'ct' }, /^reverse: no point has `directional: true`/],
  [{ sunspec: 'meter', points: { power: point } }, /^points.power: sunspec already gives/],
  [{ identity: { model: { ...point, expect: [] } } }, /^identity.model.expect: list at least one/],
  [{ identity: { model: { ...point, expect: ['EM24'] } } }, /^identity.model.expect: .*holds numbers/],
  [{ identity: { model: { table: 'coil', address: 0, expect: [1] } } }, /^identity.model.type: .*in a register/],
  [
    {
      points: {
        a: { ...point, writable: true },
        b: { ...point, table: 'input', address: 9, writable: true, write_address: 0 },
      },
    },
    /^points.b.write_address: overlaps/,
  ],
  [{ points: {} }, /^points: .*at least one/],
  [{ points: { p: null } }, /^points.p: /],
  [{ points: { a: { ...point, writable: true }, b: { ...point, writable: true } } }, /^points.b.address: overlaps/],
])('a device with %j is refused', ([change, complaint]) => {
  expect(complaints(modbusDriver, { ...device, ...change })).toEqual([expect.stringMatching(complaint)]);
});

test('a point goes stale after three periods unless it has a max_age', () => {
  const points = { a: point, b: { ...point, type: 'uint64', invalid: ['0xFFFFFFFFFFFFFFFF'], max_age: '1m' } };
  const specs = modbusDriver.points(modbusDriver.schema.parse({ ...device, every: '2s', points }));
  expect([specs.a.maxAgeMs, specs.b.maxAgeMs]).toEqual([6000, 60_000]);
});
