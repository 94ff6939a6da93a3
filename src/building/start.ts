// The rule's optimal start: how fast a zone recovers, learned from whether it was ready when people came.
import { z } from 'zod';
import type { Band } from './goals.ts';
import { SIDES, SIGN, type Side, within } from './zone.ts';

const RATE = { first: 2, min: 0.25, max: 12 };
const LATE_K = 0.1;

/** This is a stored format. The rates are in kelvin an hour, and `starting` is the side that works ahead of need. */
export const startSchema = z.object({
  heating: z.number().positive(),
  cooling: z.number().positive(),
  starting: z.enum(SIDES).optional(),
});
export type Start = z.output<typeof startSchema>;

export const FIRST_START: Start = { heating: RATE.first, cooling: RATE.first };

/** After the first step in use. A zone that was late starts earlier next time, and one that was ready a little later. */
export function arrived(start: Start, side: Side, felt: number, [low, high]: Band): Start {
  const late = SIGN[side] * ((side === 'heating' ? low : high) - felt);
  const rate = start[side] * (late > LATE_K ? 1 / (1.15 + Math.min(1, late)) : 1.15);
  return { ...start, [side]: within(RATE, rate), starting: undefined };
}
