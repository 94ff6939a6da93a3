import { z } from 'zod';
import { SECOND } from '../../src/core/duration.ts';
import { durationWithin, endpoint, named } from '../../src/core/schema.ts';
import { holdsBits, MAX_REGISTERS, NUMBER_TYPES, ORDERS, TABLES, widthOf } from './layout.ts';

const LAST_ADDRESS = 65_535;

function wholeNumber(min: number, max: number): z.ZodNumber {
  const error = `expected a whole number from ${min} to ${max}`;
  return z.number({ error }).refine((value) => Number.isInteger(value) && value >= min && value <= max, error);
}

const PATTERN_HINT = 'expected a bit pattern such as 0x8000; put one of 64 bits in quotes, as "0x8000000000000000"';

/** A YAML number past 2^53 has lost its low bits by the time it gets here, hence the quotes. */
const pattern = z.union([z.number(), z.string()], { error: PATTERN_HINT }).transform((typed, context) => {
  if (typeof typed === 'number' ? Number.isSafeInteger(typed) : /^0x[\da-f]{1,16}$/i.test(typed)) return BigInt(typed);
  context.addIssue(PATTERN_HINT);
  return z.NEVER;
});

const typedPoint = z.strictObject({
  table: z.enum(TABLES),
  address: wholeNumber(0, LAST_ADDRESS),
  type: z.enum(['bool', ...NUMBER_TYPES, 'string']).optional(),
  registers: wholeNumber(1, MAX_REGISTERS).optional(),
  order: z.enum(ORDERS).optional(),
  scale: z.number().optional(),
  offset: z.number().optional(),
  unit: z.string().min(1).optional(),
  invalid: z.array(pattern).optional(),
  max_age: durationWithin('100ms', '365d').optional(),
  writable: z.boolean().default(false),
  write_function: z.literal([5, 6, 15, 16], { error: 'expected 5, 6, 15 or 16' }).optional(),
  confirm_within: durationWithin('0s', '1m').optional(),
});

export type PointSettings = z.output<typeof typedPoint> & { type: NonNullable<z.output<typeof typedPoint>['type']> };
type Problem = [key: keyof PointSettings, message: string];

const point = typedPoint.transform((typed, context): PointSettings => {
  const settings = { ...typed, type: typed.type ?? 'bool' };
  const problems: Problem[] =
    typed.type === undefined && !holdsBits(typed.table)
      ? [['type', 'a register needs a type, such as int16, uint32 or float32']]
      : [...layoutProblems(settings), ...patternProblems(settings), ...writeProblems(settings)];
  for (const [key, message] of problems) context.addIssue({ code: 'custom', path: [key], message });
  return settings;
});

const points = named(point).superRefine((all, context) => {
  if (Object.keys(all).length === 0) context.addIssue('a device needs at least one point');
  const writable = Object.entries(all).filter(([, { writable }]) => writable);
  for (const [index, [name, later]] of writable.entries()) {
    const [other] = writable.slice(0, index).find(([, earlier]) => overlap(earlier, later)) ?? [];
    if (other === undefined) continue;
    const message = `overlaps the writable point ${other}, so a write to one would get round the other's limits`;
    context.addIssue({ code: 'custom', path: [name, 'address'], message });
  }
});

export const deviceSettings = z.strictObject({
  tcp: endpoint.refine(({ port }) => port !== 0, 'port 0 cannot be connected to; Modbus TCP is usually on 502'),
  unit_id: wholeNumber(0, 255).default(1),
  every: durationWithin('100ms', '1d').default(SECOND),
  timeout: durationWithin('10ms', '30s').default(SECOND),
  points,
});
export type DeviceSettings = z.output<typeof deviceSettings>;

function* layoutProblems(point: PointSettings): Generator<Problem> {
  const { table, type, order } = point;
  if (holdsBits(table)) {
    if (type !== 'bool') yield ['type', `the ${table} table holds single bits, so the type is bool`];
    yield* needless(point, ['order', 'invalid'], 'a single bit');
  }
  if (type === 'bool' || type === 'string') yield* needless(point, ['scale', 'offset'], `a ${type}`);
  if (point.scale === 0) yield ['scale', 'a scale of 0 would give every reading the same value'];
  if (type === 'string') {
    if (point.registers === undefined) yield ['registers', 'a string needs its length, such as `registers: 8`'];
    if (order === 'CDAB' || order === 'DCBA') yield ['order', 'the order of a string is ABCD or BADC'];
    yield* needless(point, ['invalid'], 'a string');
  } else {
    yield* needless(point, ['registers'], `the type ${type}, whose length is fixed`);
  }
  if (point.address + widthOf(point) - 1 > LAST_ADDRESS) {
    yield ['address', `the ${widthOf(point)} registers of this ${type} would run past address ${LAST_ADDRESS}`];
  }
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
  const { table, type, write_function: chosen } = point;
  if (!point.writable) {
    yield* needless(point, ['write_function', 'confirm_within'], 'a point without `writable: true`');
  } else if (table === 'input' || table === 'discrete') {
    yield ['writable', `the ${table} table is read-only; only holding and coil can be written`];
  } else if (type === 'string') {
    yield ['writable', 'a string cannot be written'];
  } else if (chosen !== undefined) {
    const fitting = table === 'coil' ? [5, 15] : widthOf(point) === 1 ? [6, 16] : [16];
    if (!fitting.includes(chosen)) {
      yield ['write_function', `this ${type} in the ${table} table is written by function ${fitting.join(' or ')}`];
    }
  }
}

function* needless(point: PointSettings, keys: (keyof PointSettings)[], what: string): Generator<Problem> {
  for (const key of keys) if (point[key] !== undefined) yield [key, `${key} does not apply to ${what}`];
}

function overlap(a: PointSettings, b: PointSettings): boolean {
  return a.table === b.table && a.address < b.address + widthOf(b) && b.address < a.address + widthOf(a);
}
