// Misses that come back at the same time each day, as when lights go on or a fan's own timer ends, get a margin of their own.
import { z } from 'zod';
import { DAY } from '../core/duration.ts';
import type { Band } from './goals.ts';
import { STEP_MS, STEPS_A_DAY } from './thermal.ts';
import { SIGN, type Side } from './zone.ts';

const MAX_K = 0.6;

const day = z.array(z.int()).length(STEPS_A_DAY);

/** This is a stored format: the further margin for each step of the local day, in hundredths of a kelvin. */
export const lapsesSchema = z.object({ heating: day, cooling: day });
export type Lapses = z.output<typeof lapsesSchema>;

export function noLapses(): Lapses {
  return { heating: Array(STEPS_A_DAY).fill(0), cooling: Array(STEPS_A_DAY).fill(0) };
}

const slotOf = (local: number): number => Math.floor((local % DAY) / STEP_MS);

export function lapseAt(lapses: Lapses, local: number): Record<Side, number> {
  const slot = slotOf(local);
  return { heating: (lapses.heating[slot] ?? 0) / 100, cooling: (lapses.cooling[slot] ?? 0) / 100 };
}

/** After a step in use whose setpoint had room to do more. A margin is quick to grow, and slow to go. */
export function noteLapse(lapses: Lapses, local: number, side: Side, felt: number, [low, high]: Band): void {
  const old = lapseAt(lapses, local)[side];
  const needed = Math.min(MAX_K, Math.max(0, old + SIGN[side] * ((side === 'heating' ? low : high) - felt)));
  lapses[side][slotOf(local)] = Math.floor(100 * (old + (needed > old ? 1 : 0.15) * (needed - old)) + 1e-9);
}
