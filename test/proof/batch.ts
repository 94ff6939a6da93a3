import { simulate } from './world.ts';

/** Runs seeds from `seed` upwards until they have made so many proposals, or `signal` aborts. */
export async function runBatch({ seed, proposals, onViolation, signal, ...options }) {
  const total = { seeds: 0, proposals: 0 };
  const violations = [];
  for (; total.proposals < proposals && !signal?.aborted; total.seeds++) {
    const own = seed + total.seeds;
    const result = await simulate(own, options);
    for (const [what, count] of Object.entries(result.counts)) total[what] = (total[what] ?? 0) + count;
    for (const violation of result.violations) {
      violations.push({ seed: own, ...violation });
      onViolation?.(violations.at(-1));
    }
  }
  return { counts: total, violations };
}
