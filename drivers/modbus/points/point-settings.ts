import { z } from 'zod';
import { parseBoolean } from '../../../src/core/point.ts';
import { durationWithin } from '../../../src/core/schema.ts';
import { holdsBits, LAST_ADDRESS, MAX_REGISTERS, NUMBER_TYPES, ORDERS, TABLES, VENDOR_TYPES } from './layout.ts';
import { pointProblems } from './point-problems.ts';

export function wholeNumber(min: number, max: number): z.ZodNumber {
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

const address = wholeNumber(0, LAST_ADDRESS);
const label = z.string().trim().min(1);

const COUNTER_HINT = 'expected true, or the raw count at which it wraps to 0, such as 8388608';
const counter = z.preprocess(
  (typed) => (typeof typed === 'string' ? (parseBoolean(typed) ?? Number(typed)) : typed),
  z.union([z.boolean(), z.number().gt(1, COUNTER_HINT)], { error: COUNTER_HINT }),
);

const typedPoint = z.strictObject({
  table: z.enum(TABLES),
  address,
  type: z.enum(['bool', ...NUMBER_TYPES, ...VENDOR_TYPES, 'string']).optional(),
  registers: wholeNumber(1, MAX_REGISTERS).optional(),
  bit: wholeNumber(0, 15).optional(),
  order: z.enum(ORDERS).optional(),
  values: z.record(z.string().regex(/^(0|-?[1-9]\d*)$/, 'a code is a whole number, as in `0: off`'), label).optional(),
  scale: z.number().optional(),
  offset: z.number().optional(),
  scale_factor_address: address.optional(),
  divisor_address: address.optional(),
  unit: z.string().min(1).optional(),
  device_unit: z.string().min(1).optional(),
  ct: z.boolean().optional(),
  directional: z.boolean().optional(),
  counter: counter.optional(),
  invalid: z.array(pattern).optional(),
  every: durationWithin('100ms', '1d').optional(),
  max_age: durationWithin('100ms', '365d').optional(),
  writable: z.boolean().optional(),
  write_address: address.optional(),
  write_function: z.literal([5, 6, 15, 16], { error: 'expected 5, 6, 15 or 16' }).optional(),
  confirm_within: durationWithin('0s', '1m').optional(),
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
    expect: matches,
    /** What the register holds in kindred devices, by the name of the profile that those need. */
    others: z.record(z.string(), matches).optional(),
    /** Someone can change it while the device runs, and it says nothing of the model. */
    setting: z.boolean().optional(),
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
