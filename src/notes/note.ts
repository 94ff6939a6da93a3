import { z } from 'zod';
import { Failure } from '../core/errors.ts';

/** No note moves an end of a zone's comfort band outwards by more than this. */
export const MAX_SHIFT_K = 3;

const windowSchema = z.object({ from: z.number(), to: z.number() });
export type Window = z.output<typeof windowSchema>;

export const effectSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['empty', 'in_use']) }),
  z.object({ kind: z.enum(['warmer', 'cooler']), shift_k: z.tuple([z.number(), z.number()]) }),
  z.object({ kind: z.literal('temperature'), target_c: z.number() }),
  z.object({ kind: z.literal('range'), least_c: z.number().optional(), most_c: z.number().optional() }),
]);
export type Effect = z.output<typeof effectSchema>;

/** Where `in_use` is left out, the schedule and the sensors go on deciding that. */
const meaningSchema = z.object({
  effect: effectSchema,
  in_use: z.boolean().optional(),
  zones: z.array(z.string()),
  windows: z.array(windowSchema),
});
export type Meaning = z.output<typeof meaningSchema>;

/** This is a stored format. A note with neither `meaning` nor `problem` is still being read. */
export const noteSchema = z.object({
  id: z.string(),
  text: z.string(),
  writer: z.string(),
  user: z.string().optional(),
  added: z.number(),
  expires: z.number(),
  meaning: meaningSchema.optional(),
  problem: z.string().optional(),
});
export type Note = z.output<typeof noteSchema>;

/** Its message tells the writer why, and what to write instead. */
export class NotUnderstood extends Failure {}
