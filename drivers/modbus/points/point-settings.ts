import { z } from 'zod';
import { parseBoolean } from '../../../src/core/point.ts';
import { durationWithin } from '../../../src/core/schema.ts';
import { holdsBits, LAST_ADDRESS, MAX_REGISTERS, NUMBER_TYPES, ORDERS, TABLES, VENDOR_TYPES } from './layout.ts';
import { pointProblems } from './point-problems.ts';

export function wholeNumber(min: number, max: number): z.ZodNumber {
  const error = `expected a whole number from ${min} to ${max}`;
  return z
    .number({ error })
    .refine((value) => Number.isInteger(value) && value >= min && value <= max, error)
    .meta({ type: 'integer', minimum: min, maximum: max });
}

const PATTERN_HINT = 'expected a bit pattern such as 0x8000; put one of 64 bits in quotes, as "0x8000000000000000"';

/** A YAML number past 2^53 has lost its low bits by the time it gets here, hence the quotes. */
const pattern = z.union([z.number(), z.string()], { error: PATTERN_HINT }).transform((typed, context) => {
  if (typeof typed === 'number' ? Number.isSafeInteger(typed) : /^0x[\da-f]{1,16}$/i.test(typed)) return BigInt(typed);
  context.addIssue(PATTERN_HINT);
  return z.NEVER;
});

const address = wholeNumber(0, LAST_ADDRESS);
const label = z.string().trim().min(1);

const COUNTER_HINT = 'expected true, or the raw count at which it wraps to 0, such as 8388608';
const counter = z.preprocess(
  (typed) => (typeof typed === 'string' ? (parseBoolean(typed) ?? Number(typed)) : typed),
  z.union([z.boolean(), z.number().gt(1, COUNTER_HINT)], { error: COUNTER_HINT }),
);

const typedPoint = z.strictObject({
  table: z.enum(TABLES).describe('the Modbus table'),
  address: address.describe("the zero-based wire address: a manual's holding register 40001 is 0"),
  type: z
    .enum(['bool', ...NUMBER_TYPES, ...VENDOR_TYPES, 'string'])
    .optional()
    .describe('required for a register; a coil, a discrete input or a `bit` is a bool'),
  registers: wholeNumber(1, MAX_REGISTERS)
    .optional()
    .describe('the length of a string, which needs it, or of a mod10k: 2 to 4, and by default 2'),
  bit: wholeNumber(0, 15).optional().describe('one bit of a register, from the lowest'),
  order: z
    .enum(ORDERS)
    .optional()
    .describe(
      'ABCD, the default, is highest byte first; CDAB reverses the registers, BADC swaps the bytes in each, and DCBA does both',
    ),
  values: z
    .record(z.string().regex(/^(0|-?[1-9]\d*)$/, 'a code is a whole number, as in `0: off`'), label)
    .optional()
    .describe("texts by an integer's codes; the point is then read and written as text, and any other code is invalid"),
  scale: z.number().optional().describe('the value is raw × `scale` + `offset`; by default 1'),
  offset: z.number().optional().describe('added after the scale'),
  scale_factor_address: address
    .optional()
    .describe('an int16 of the same table that holds a power of ten, from −10 to 10, to multiply the raw number by'),
  divisor_address: address.optional().describe('an int16 of the same table, above 0, to divide the raw number by'),
  unit: z.string().min(1).optional().describe('the unit that is shown, stored and judged'),
  device_unit: z
    .string()
    .min(1)
    .optional()
    .describe("the device's unit after `scale` and `offset`; readings and writes are converted"),
  ct: z.boolean().optional().describe("the device's `ct_ratio` multiplies it"),
  directional: z.boolean().optional().describe("the device's `reverse` acts on it"),
  counter: counter
    .optional()
    .describe('true for a total that only rises, or the raw count at which it wraps to 0, such as 8388608 for 23 bits'),
  invalid: z
    .array(pattern)
    .optional()
    .describe('bit patterns that mean "no value", highest byte first and before scaling; quote those of 64 bits'),
  every: durationWithin('100ms', '1d')
    .optional()
    .describe("by default the device's; the points of each period are a poll of their own"),
  max_age: durationWithin('100ms', '365d').optional().describe('an older reading is stale; by default three periods'),
  writable: z
    .boolean()
    .optional()
    .describe(
      'it can take a write, as a coil, a holding register or by `write_address`; it also needs an entry under `limits`',
    ),
  write_address: address
    .optional()
    .describe(
      'the holding register, or for a bit table the coil, that takes a write; `address` is polled and read back',
    ),
  write_function: z
    .literal([5, 6, 15, 16], { error: 'expected 5, 6, 15 or 16' })
    .optional()
    .describe('by default 5 for a coil, 6 for one register, and otherwise 16'),
  confirm_within: durationWithin('0s', '1m')
    .optional()
    .describe('how long to read a write back, every 100 ms; by default 1s, and 0s reads once'),
});

type TypedPoint = z.output<typeof typedPoint>;
export type PointSettings = TypedPoint & { type: NonNullable<TypedPoint['type']> };

export const pointSettings = typedPoint.transform(checked);

const matches = z
  .array(z.custom<number | string>(isMatch, 'expected a number or text'))
  .min(1, 'list at least one value');

/** A register that says what the device is, or how it is set. */
export const identityCheck = typedPoint
  .pick({ table: true, address: true, type: true, registers: true, order: true, values: true })
  .extend({
    expect: matches.describe('the values that pass; a string passes if it contains one, in any case'),
    others: z
      .record(z.string(), matches)
      .optional()
      .describe('the values of kindred devices, by the profile that those need'),
    setting: z
      .boolean()
      .optional()
      .describe('it can be changed while the device runs, and so is checked before every poll and write'),
  })
  .transform((typed, context) => {
    const check = checked(typed, context);
    const kind = check.type === 'string' || check.values ? 'string' : 'number';
    if (typed.type === 'bool' || holdsBits(typed.table)) {
      context.addIssue({
        code: 'custom',
        path: ['type'],
        message: 'an identity is a number or a string in a register',
      });
    } else if (kind === 'number' && check.expect.some((value) => typeof value !== 'number')) {
      context.addIssue({ code: 'custom', path: ['expect'], message: `this ${check.type} holds numbers, not text` });
    }
    return check;
  });
export type IdentityCheck = z.output<typeof identityCheck>;

function isMatch(typed: unknown): boolean {
  return typeof typed === 'number' || (typeof typed === 'string' && typed.trim() !== '');
}

function checked<Typed extends TypedPoint>(typed: Typed, context: z.RefinementCtx): Typed & PointSettings {
  const settings = { ...typed, type: typed.type ?? 'bool' };
  const lacksType = typed.type === undefined && typed.bit === undefined && !holdsBits(typed.table);
  const problems = lacksType
    ? [['type', 'a register needs a type, such as int16, uint32 or float32'] as const]
    : pointProblems(settings);
  for (const [key, message] of problems) context.addIssue({ code: 'custom', path: [key], message });
  return settings;
}
