import { z } from 'zod';

const figure = z.number().nullable();
const counts = z.record(z.string(), z.int());

const comparison = z
  .object({ proposed_c: figure, lowest_proposed_c: figure, highest_proposed_c: figure, actual_c: figure })
  .describe('over the quarter hours that have both a proposal and a reading');

const setpoint = z.object({
  point: z.string(),
  mode: z.enum(['live', 'shadow']),
  in_use: comparison,
  empty: comparison,
  writes_per_day: z.number().describe('in shadow mode, those that would have been sent'),
  most_writes_in_a_day: z.int(),
  max_writes_per_day: figure,
});

const zone = z.object({
  id: z.string(),
  comfort: z.object({
    point: z.string(),
    band_c: z.tuple([z.number(), z.number()]),
    hours_in_use: z.number().describe('those with a reading'),
    percent: figure,
    too_cold_kh: figure,
    too_warm_kh: figure,
  }),
  heating: setpoint.nullable(),
  cooling: setpoint.nullable(),
  decisions: z.int(),
  refusals: counts.describe('by rule: proposals that were refused or clamped, and wishes that the agent held back'),
  gaps: z.array(z.object({ point: z.string(), missing_percent: z.number(), longest_minutes: z.number() })),
  model_error_k: z.object({ latest: z.number(), mean: z.number() }).nullable(),
});

export const reportSchema = z.object({
  site: z.string(),
  mode: z.enum(['live', 'shadow']),
  simulated: z.boolean(),
  from: z.string().describe('no earlier than the first reading'),
  to: z.string(),
  agents: z.array(z.object({ id: z.string(), decisions: z.int(), choices: counts })),
  zones: z.array(zone),
  concerns: z.array(z.string()),
});

export type Report = z.output<typeof reportSchema>;
export type ZoneReport = z.output<typeof zone>;
export type SetpointReport = z.output<typeof setpoint>;
