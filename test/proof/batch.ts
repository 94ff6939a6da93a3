import { simulate } from './world.ts';

/** Runs seeds from `seed` upwards until they have made so many proposals. */
export async function runBatch({ seed, proposals, ...options }) {
  const total = { seeds: 0, proposals: 0 };
  const violations = [];
  for (; total.proposals < proposals; total.seeds++) {
    const own = seed + total.seeds;
    const result = await simulate(own, options);
    for (const [what, count] of Object.entries(result.counts)) total[what] = (total[what] ?? 0) + count;
    violations.push(...result.violations.map((violation) => ({ seed: own, ...violation })));
  }
  return { counts: total, violations };
}
