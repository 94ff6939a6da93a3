import type { Band, Goal } from '../building/goals.ts';
import { STEP_MS } from '../building/thermal.ts';
import type { Zone } from '../building/zone.ts';
import { clamp } from '../core/arithmetic.ts';
import { type Effect, MAX_SHIFT_K, type Meaning, type Window } from './note.ts';

/** A temperature that is asked for is kept to within this. */
export const TOLERANCE_K = 0.5;

/** `meanings` are oldest first. Where two meet, the newer holds: shifts would add up, and ten notes make ten. */
export function goalsOf(written: readonly Meaning[], zones: ReadonlyMap<string, Zone>): Goal[] {
  const meanings = written.map(readyInTime);
  return meanings.flatMap(({ effect, in_use: inUse, zones: names, windows }, index) => {
    const uses = inUse === undefined ? [] : windows.map((window) => ({ zones: names, ...window, inUse }));
    const shifts = names.flatMap((name) => {
      const band = zones.get(name)?.comfort_c;
      const shift = band && shiftOf(effect, band);
      if (!shift) return [];
      const newer = meanings
        .slice(index + 1)
        .filter((other) => other.zones.includes(name) && shiftOf(other.effect, band));
      const left = newer.flatMap((other) => other.windows).reduce(outside, windows);
      return left.map((window) => ({ zones: [name], ...window, shift }));
    });
    return [...uses, ...shifts];
  });
}

/** The plan meets a need by the end of its first step, and people come at the start of it. */
function readyInTime(meaning: Meaning): Meaning {
  if (!meaning.in_use) return meaning;
  return { ...meaning, windows: meaning.windows.map(({ from, to }) => ({ from: from - STEP_MS, to })) };
}

function shiftOf(effect: Effect, [low, high]: Band): Goal['shift'] {
  if (effect.kind === 'range') {
    // One bound alone never widens the band: "below 28" is no wish to be warmer.
    const { least_c: least = -Infinity, most_c: most = Infinity } = effect;
    const isBoth = Number.isFinite(most - least);
    const from = isBoth ? least : Math.min(Math.max(low, least), most - 2 * TOLERANCE_K);
    const to = isBoth ? most : Math.max(Math.min(high, most), least + 2 * TOLERANCE_K);
    return [
      Math.max(-MAX_SHIFT_K, Math.min(from, high + MAX_SHIFT_K) - low),
      Math.min(MAX_SHIFT_K, Math.max(to, low - MAX_SHIFT_K) - high),
    ];
  }
  if (effect.kind !== 'temperature') return 'shift_k' in effect ? effect.shift_k : undefined;
  // The band may have been changed since the note was read.
  const target = clamp(effect.target_c, low - MAX_SHIFT_K, high + MAX_SHIFT_K);
  return [Math.max(-MAX_SHIFT_K, target - TOLERANCE_K - low), Math.min(MAX_SHIFT_K, target + TOLERANCE_K - high)];
}

function outside(windows: Window[], taken: Window): Window[] {
  return windows
    .flatMap(({ from, to }) => [
      { from, to: Math.min(to, taken.from) },
      { from: Math.max(from, taken.to), to },
    ])
    .filter(({ from, to }) => from < to);
}
