import { z } from 'zod';
import { SETPOINTS, type Setpoint } from '../../drivers/energyplus/zones.ts';
import { HOUR, parseDuration } from '../core/duration.ts';
import { tariffSchema } from '../core/tariff.ts';
import { scenarioDemandSchema } from './demand.ts';
import { scenarioNotesSchema } from './notes.ts';

export type Range = { min: number; max: number };
type Bounds = Record<Setpoint, Range> & { max_step: number };

const celsius = z.number().min(-50).max(60);
const amount = z.number().nonnegative();

function range(min: number, max: number): z.ZodPrefault<z.ZodType<Range, Partial<Range>>> {
  return z
    .strictObject({ min: celsius.default(min), max: celsius.default(max) })
    .refine((limit) => limit.min <= limit.max, 'min must not be above max')
    .prefault({});
}

/** The values that are allowed whether or not people are in. Fallbacks and protections must keep to them. */
export function alwaysAllowed({ occupied, empty }: Record<'occupied' | 'empty', Bounds>, setpoint: Setpoint): Range {
  const [a, b] = [occupied[setpoint], empty[setpoint]];
  return { min: Math.max(a.min, b.min), max: Math.min(a.max, b.max) };
}

const limitsSchema = z
  .strictObject({
    occupied: z
      .strictObject({ heating: range(19, 22), cooling: range(23, 26), max_step: z.number().positive().default(1) })
      .prefault({}),
    empty: z
      .strictObject({ heating: range(17, 21), cooling: range(24, 29), max_step: z.number().positive().default(2) })
      .prefault({}),
    min_gap: amount.default(2),
    frost_c: celsius.default(8),
    overheat_c: celsius.default(35),
    max_writes_per_day: z.int().min(1).max(10_000).optional(),
    resolution_c: z.number().min(0.01).max(2).optional(),
  })
  .superRefine((limits, context) => {
    const fault = (message: string): void => context.addIssue({ code: 'custom', message });
    const { min_gap, resolution_c, occupied, empty } = limits;
    const [heating, cooling] = [alwaysAllowed(limits, 'heating'), alwaysAllowed(limits, 'cooling')];
    const typed = [occupied, empty].flatMap((bounds) => [
      bounds.max_step,
      ...SETPOINTS.flatMap((setpoint) => Object.values(bounds[setpoint])),
    ]);
    if (heating.min > heating.max || cooling.min > cooling.max) {
      fault('the occupied and the empty range of a setpoint must share a value, for it to fall back to');
    } else if (cooling.max - heating.min < min_gap) {
      fault('no heating and cooling setpoints within these limits are min_gap apart');
    }
    const isHeld = (value: number, step: number): boolean => Math.abs(value / step - Math.round(value / step)) < 1e-6;
    if (resolution_c && ![...typed, min_gap].every((value) => isHeld(value, resolution_c))) {
      fault('every min, max, max_step and min_gap must be a multiple of resolution_c');
    }
    if (limits.frost_c >= limits.overheat_c) fault('frost_c must be below overheat_c');
  });

const setpoints = z.strictObject({ heating: celsius.optional(), cooling: celsius.optional() });

const fixedSchema = z.strictObject({
  occupied: z.strictObject({ heating: celsius.default(21), cooling: celsius.default(24) }).prefault({}),
  /** The widest that the limits allow, unless given. */
  empty: setpoints.prefault({}),
  early_start: z
    .string()
    .refine((text) => (parseDuration(text) ?? Infinity) <= 168 * HOUR, 'expected a duration of up to 7d, such as 90m')
    .default('1h'),
  /** Occupied setpoints for single zones, by device name. */
  zones: z.record(z.string(), setpoints).default({}),
});

/** What a run is held to and scored by, as plain data. The defaults are those of the Eco-Loop experiment. */
export const scenarioSchema = z.strictObject({
  comfort_c: z
    .tuple([z.number().min(0).max(45), z.number().min(0).max(45)])
    .refine(([low, high]) => low < high, 'the lower temperature comes first')
    .default([22, 26]),
  limits: limitsSchema.prefault({}),
  tariff: tariffSchema
    .extend({
      price_per_kwh: amount.default(0.12),
      fuel_price_per_kwh: amount.default(0.04),
      carbon_kg_per_kwh: amount.default(0.7),
      fuel_carbon_kg_per_kwh: amount.default(0.18),
    })
    .prefault({}),
  /** At most eight weeks, so that they never reach a 29 February of the year before. */
  learning_days: z.int().min(0).max(56).default(14),
  sensors: z
    .strictObject({
      operative: z.enum(['always', 'learning', 'never']).default('always'),
      noise_k: amount.max(5).default(0),
      seed: z.int().default(1),
    })
    .prefault({}),
  schedule: fixedSchema.prefault({}),
  demand: scenarioDemandSchema.optional(),
  /** Only `llm` reads them. */
  notes: scenarioNotesSchema.default([]),
  /** Further keys of the energy agent's `config`. */
  agent: z.record(z.string(), z.unknown()).default({}),
});

export type Scenario = z.output<typeof scenarioSchema>;

export const DEFAULT_SCENARIO: Scenario = scenarioSchema.parse({});
