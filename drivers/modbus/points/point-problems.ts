import { conversion } from '../../../src/core/units.ts';
import { codecFor } from './codec.ts';
import { factorAddress, holdsBits, isInteger, LAST_ADDRESS, widthOf } from './layout.ts';
import type { PointSettings } from './point-settings.ts';

type Key = keyof PointSettings;
type Problem = [key: Key, message: string];

const NUMBER_KEYS: Key[] = [
  'scale',
  'offset',
  'scale_factor_address',
  'divisor_address',
  'device_unit',
  'ct',
  'directional',
  'counter',
];

/** What is wrong between the keys of one point, each with the key at fault. */
export function pointProblems(point: PointSettings): Problem[] {
  const checks = [layoutProblems, enumProblems, numberProblems, patternProblems, writeProblems];
  return checks.flatMap((check) => [...check(point)]);
}

function* layoutProblems(point: PointSettings): Generator<Problem> {
  const { table, type, order } = point;
  if (holdsBits(table)) {
    if (type !== 'bool') yield ['type', `the ${table} table holds single bits, so the type is bool`];
    yield* needless(point, ['order', 'invalid', 'bit'], 'a single bit');
  } else if (point.bit !== undefined && type !== 'bool') {
    yield ['type', 'one bit of a register is a bool; leave the type out'];
  }
  if (type === 'string') {
    if (point.registers === undefined) yield ['registers', 'a string needs its length, such as `registers: 8`'];
    if (order === 'CDAB' || order === 'DCBA') yield ['order', 'the order of a string is ABCD or BADC'];
    yield* needless(point, ['invalid'], 'a string');
  } else if (type === 'mod10k') {
    if (widthOf(point) < 2 || widthOf(point) > 4) yield ['registers', 'a mod10k has 2, 3 or 4 registers'];
  } else {
    yield* needless(point, ['registers'], `the type ${type}, whose length is fixed`);
  }
  if (point.address + widthOf(point) - 1 > LAST_ADDRESS) yield ['address', runsPast(point)];
}

function* enumProblems(point: PointSettings): Generator<Problem> {
  const { type, values } = point;
  if (values === undefined) return;
  if (!isInteger(type))
    return yield ['values', `values name the codes of an integer, such as a uint16, not of a ${type}`];
  const texts = Object.values(values);
  if (texts.length === 0) yield ['values', 'list at least one code, such as `{ 0: off, 1: heat }`'];
  const plain = codecFor({ table: 'holding', address: 0, type });
  for (const code of Object.keys(values)) {
    if (plain.encode(Number(code)) === undefined) yield ['values', `the code ${code} does not fit this ${type}`];
  }
  const twice = texts.find((text, index) => texts.indexOf(text) < index);
  if (point.writable && twice !== undefined) yield ['values', `"${twice}" has two codes, so a write could mean either`];
}

function* numberProblems(point: PointSettings): Generator<Problem> {
  const { type, address, unit, device_unit: from, counter } = point;
  if (type === 'bool' || type === 'string') return yield* needless(point, NUMBER_KEYS, `a ${type}`);
  if (point.values) return yield* needless(point, NUMBER_KEYS, 'a point with values');
  if (point.scale === 0) yield ['scale', 'a scale of 0 would give every reading the same value'];
  if (from !== undefined && unit === undefined) yield ['device_unit', 'say what to convert it to, with `unit`'];
  else if (from !== undefined && unit !== undefined && !conversion(from, unit)) {
    yield ['device_unit', `there is no known conversion from ${from} to ${unit}; use scale and offset`];
  }
  if (counter && (point.scale ?? 1) < 0) yield ['counter', 'a counter only rises, so its scale cannot be negative'];

  const factor = factorAddress(point);
  if (factor === undefined) return;
  const key = point.scale_factor_address === undefined ? 'divisor_address' : 'scale_factor_address';
  if (key === 'scale_factor_address') yield* needless(point, ['divisor_address'], 'a point with a scale factor');
  if (factor >= address && factor < address + widthOf(point))
    yield [key, `${factor} is a register of the value itself`];
  if (typeof counter === 'number') yield ['counter', `where it wraps would change with ${key}; use \`counter: true\``];
}

function* patternProblems(point: PointSettings): Generator<Problem> {
  const { type, invalid = [] } = point;
  const bits = 16 * widthOf(point);
  for (const typed of invalid) {
    if (BigInt.asUintN(bits, typed) !== typed && BigInt.asIntN(bits, typed) !== typed) {
      yield ['invalid', `${typed} does not fit the ${bits} bits of this ${type}`];
    }
    // No device marks a gap with a subnormal float, so such a pattern is a value that was typed for its bits.
    const leastNormal = type === 'float32' ? 2n ** 23n : 2n ** 52n;
    if (type.startsWith('float') && typed !== 0n && typed < leastNormal) {
      const bytes = Buffer.alloc(bits / 8);
      if (type === 'float32') bytes.writeFloatBE(Number(typed));
      else bytes.writeDoubleBE(Number(typed));
      yield ['invalid', `list bit patterns, not values: the ${type} ${typed} is "0x${bytes.toString('hex')}"`];
    }
  }
}

function* writeProblems(point: PointSettings): Generator<Problem> {
  if (!point.writable) {
    const keys: Key[] = ['write_address', 'write_function', 'confirm_within'];
    return yield* needless(point, keys, 'a point without `writable: true`');
  }
  const obstacle = whyReadOnly(point);
  if (obstacle !== undefined) return yield ['writable', obstacle];
  const { table, type, write_address: address = 0, write_function: chosen } = point;
  if (address + widthOf(point) - 1 > LAST_ADDRESS) yield ['write_address', runsPast(point)];
  const fitting = holdsBits(table) ? [5, 15] : widthOf(point) === 1 ? [6, 16] : [16];
  if (chosen !== undefined && !fitting.includes(chosen)) {
    yield ['write_function', `this ${type} in the ${table} table is written by function ${fitting.join(' or ')}`];
  }
}

function whyReadOnly(point: PointSettings): string | undefined {
  const { table, type } = point;
  if ((table === 'input' || table === 'discrete') && point.write_address === undefined) {
    return `the ${table} table is read-only; only holding and coil can be written, or give a write_address`;
  }
  if (type === 'string' || type === 'mod10k' || type === 'four_quadrant_pf') return `a ${type} cannot be written`;
  if (point.bit !== undefined) return 'one bit cannot be written without undoing changes to the rest of its register';
  if (factorAddress(point) !== undefined) return 'its factor could change under a write; give it a fixed scale instead';
  return point.counter ? 'a counter cannot be written' : undefined;
}

function runsPast(point: PointSettings): string {
  return `the ${widthOf(point)} registers of this ${point.type} would run past address ${LAST_ADDRESS}`;
}

function* needless(point: PointSettings, keys: Key[], what: string): Generator<Problem> {
  for (const key of keys) {
    if (point[key] !== undefined && point[key] !== false) yield [key, `${key} does not apply to ${what}`];
  }
}
