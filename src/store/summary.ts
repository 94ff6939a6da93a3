import { MINUTE } from '../core/duration.ts';
import type { Cell, Column } from './codec.ts';

/** Every time zone's offset is a multiple of this, so any zone's hours and days can be made of roll-ups. */
export const ROLLUP_MS = 15 * MINUTE;

/** Of good samples only. A boolean counts as 0 or 1, and text is only counted. */
export type Summary = { min: number | null; mean: number | null; max: number | null; good: number; not_good: number };

export function rollupStart(at: number): number {
  return Math.floor(at / ROLLUP_MS) * ROLLUP_MS;
}

export function summaryOf(cell: Cell): Summary {
  const isGood = typeof cell !== 'object';
  const value = isGood && typeof cell !== 'string' ? Number(cell) : null;
  return { min: value, mean: value, max: value, good: Number(isGood), not_good: Number(!isGood) };
}

/** By the start of their period, which `starts` gives for each entry of the column. */
export function rollupsOf(column: Column, starts: number[]): Map<number, Summary> {
  const summaries = new Map<number, Summary>();
  for (let index = 0; index < column.length; ) {
    const [start, first] = [starts[index] as number, column[index++]];
    if (first === undefined) continue;
    if (typeof first !== 'number') {
      addTo(summaries, start, summaryOf(first));
      continue;
    }
    // A run of numbers in one period is nearly all there is, so it gets no summary for each.
    let [min, mean, max, good] = [first, first, first, 1];
    for (let cell = column[index]; typeof cell === 'number' && starts[index] === start; cell = column[++index]) {
      good++;
      min = Math.min(min, cell);
      max = Math.max(max, cell);
      mean += cell / good - mean / good;
    }
    addTo(summaries, start, { min, mean: Math.min(max, Math.max(min, mean)), max, good, not_good: 0 });
  }
  return summaries;
}

/** Adds `part` to the summary of the period at `start`. The map may keep `part` itself. */
export function addTo(summaries: Map<number, Summary>, start: number, part: Summary): void {
  const whole = summaries.get(start);
  if (whole) merge(whole, part);
  else summaries.set(start, part);
}

export function merge(whole: Summary, { min, mean, max, good, not_good }: Summary): void {
  whole.good += good;
  whole.not_good += not_good;
  if (min === null || mean === null || max === null) return;
  whole.min = Math.min(whole.min ?? min, min);
  whole.max = Math.max(whole.max ?? max, max);
  // A sum could overflow, and would make the mean of equal values differ from them.
  const [before, share] = [whole.mean ?? mean, good / whole.good];
  whole.mean = Math.min(whole.max, Math.max(whole.min, before + (mean * share - before * share)));
}
