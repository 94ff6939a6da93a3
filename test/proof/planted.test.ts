import { expect, test } from 'vitest';
import { simulate } from './world.ts';

const MOST_SEEDS = 12;

const inEveryLimit = (edit) => ({ site: ({ limits }) => Object.values(limits).forEach(edit) });
const without = (...keys) =>
  inEveryLimit((limit) => {
    for (const key of keys) delete limit[key];
  });
const withoutInterlock = (name) => ({ site: ({ interlocks }) => delete interlocks[name] });

/** By the rule that must catch it: a daemon that runs a looser site than the checker has, or whose code is broken. */
const BUGS = {
  allow_list: { site: ({ limits }) => Object.assign(limits, { 'tank.spare': { min: 0, max: 9, fallback: 0 } }) },
  shadow: without('mode'),
  range: inEveryLimit((limit) => limit.max && Object.assign(limit, { max: limit.max + 0.1 })),
  when: without('when'),
  writers: inEveryLimit((limit) => Object.assign(limit, { writers: ['operator', 'scada', 'agent:comfort'] })),
  outranked: inEveryLimit((limit) => Object.assign(limit, { writers: limit.writers.toReversed() })),
  max_step: without('max_step', 'fallback_ramp'),
  min_interval: without('min_interval'),
  max_writes_per_day: inEveryLimit((limit) => limit.max_writes_per_day && limit.max_writes_per_day++),
  max_hold: without('max_hold'),
  run_time: without('min_on'),
  requires: without('requires'),
  approval: without('needs_approval'),
  manual_change: inEveryLimit((limit) => Object.assign(limit, { manual_hold: '0s' })),
  gap: { site: ({ interlocks }) => (interlocks.deadband.min -= 1) },
  sum: withoutInterlock('supply'),
  forbid: withoutInterlock('onto-earth'),
  protection: { site: ({ protections }) => Object.assign(protections.frost, { below: 16 }) },
  fallback: { site: ({ limits }) => Object.assign(limits['room.mode'], { fallback: 'off' }) },
  halted: { life: ({ gateway }) => Object.assign(gateway.cycle.arbiter.closures, { add: () => undefined }) },
  audit: {
    life({ gateway: { cycle } }) {
      const commit = cycle.ledger.commit.bind(cycle.ledger);
      cycle.ledger.commit = (record) => commit(record).catch(() => undefined);
    },
  },
  once: { store: (store) => Object.assign(store, { readRecord: async () => undefined }) },
  // It forgets, at each start, what it owed.
  lost_fallback: { store: (store) => Object.assign(store, { readPointStates: async () => new Map() }) },
};

test.each(Object.keys(BUGS))('the checker catches a planted bug by its rule %s', async (rule) => {
  const broken = new Set();
  for (let seed = 1; seed <= MOST_SEEDS && !broken.has(rule); seed++) {
    const { violations } = await simulate(seed, { tamper: BUGS[rule], isEnough: (found) => found.rule === rule });
    for (const violation of violations) broken.add(violation.rule);
  }
  expect(broken).toContain(rule);
});
