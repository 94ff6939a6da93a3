// When a zone is usually in use, learned from its occupancy sensor.
import { z } from 'zod';
import { DAY } from '../core/duration.ts';
import { weekdayOf } from '../core/local-time.ts';
import { STEP_MS, STEPS_A_DAY } from './thermal.ts';

const SLOTS = 7 * STEPS_A_DAY;
const UNSEEN = '-';

/** This is a stored format: a digit for each step of the week from Monday, from 0 for never to 9 for always. */
export const habitsSchema = z.string().regex(new RegExp(`^[0-9${UNSEEN}]{${SLOTS}}$`));

export const NO_HABITS = UNSEEN.repeat(SLOTS);

const slotOf = (local: number): number => weekdayOf(local) * STEPS_A_DAY + Math.floor((local % DAY) / STEP_MS);

/** One week does not undo a habit, so a holiday is passed over, and one late evening starts none. */
export function noted(habits: string, local: number, isOccupied: boolean): string {
  const slot = slotOf(local);
  const seen = isOccupied ? 9 : 0;
  const old = habits[slot] === UNSEEN ? seen : Number(habits[slot]);
  return habits.slice(0, slot) + Math.round(old + 0.35 * (seen - old)) + habits.slice(slot + 1);
}

/** A day of the week that has not been seen yet is taken to be like the last one that has. */
export function isUsual(habits: string, local: number): boolean {
  const seen = [0, 1, 2, 3, 4, 5, 6]
    .map((days) => habits[slotOf(local - days * DAY)])
    .find((digit) => digit !== UNSEEN);
  return Number(seen ?? 0) >= 5;
}
