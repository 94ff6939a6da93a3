import { z } from 'zod';

const celsius = z.number().min(-50).max(60);

type SetpointLimit = { min: number; max: number; max_step: number };

function setpointLimit(min: number, max: number): z.ZodPrefault<z.ZodType<SetpointLimit, Partial<SetpointLimit>>> {
  return z
    .strictObject({ min: celsius.default(min), max: celsius.default(max), max_step: z.number().positive().default(2) })
    .refine((limit) => limit.min <= limit.max, 'min must not be above max')
    .prefault({});
}

/** What a run is held to and scored by. The defaults are those of the Eco-Loop experiment, at its widest limits. */
export const scenarioSchema = z.strictObject({
  comfort_c: z
    .tuple([celsius, celsius])
    .refine(([low, high]) => low < high, 'the lower temperature comes first')
    .default([22, 26]),
  limits: z
    .strictObject({
      heating: setpointLimit(17, 22),
      cooling: setpointLimit(23, 29),
      min_gap: z.number().nonnegative().default(2),
    })
    .refine(
      ({ heating, cooling, min_gap }) => cooling.max - heating.min >= min_gap,
      'no heating and cooling setpoints within these limits are min_gap apart',
    )
    .prefault({}),
  tariff: z.strictObject({ price_per_kwh: z.number().nonnegative().default(0.12) }).prefault({}),
  carbon_kg_per_kwh: z.number().nonnegative().default(0.7),
});

export type Scenario = z.output<typeof scenarioSchema>;

export const DEFAULT_SCENARIO: Scenario = scenarioSchema.parse({});
