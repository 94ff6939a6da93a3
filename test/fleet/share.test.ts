import fc from 'fast-check';
import { expect, test } from 'vitest';
import { share } from '../../src/agents/orchestrator/share.ts';

const kw = fc.nat(100_000).map((hundredths) => hundredths / 100);
const bids = fc.array(fc.record({ kw, cost: fc.nat(4) }), { maxLength: 12 });
const need = fc.integer({ min: -500, max: 8000 });
const sum = (values) => values.reduce((a, b) => a + b, 0);
const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 8, numRuns: 300 });

test('it takes what is needed, or all that there is, and of nobody more than was bid', () => {
  holds(bids, need, (all, needKw) => {
    const taken = share(all, needKw);
    expect(sum(taken)).toBeCloseTo(Math.min(Math.max(0, needKw), sum(all.map((bid) => bid.kw))), 6);
    expect(taken.every((part, index) => part >= 0 && part <= all[index].kw)).toBe(true);
  });
});

test('no kW could move to a cheaper bid, and bids of one cost give the same part', () => {
  holds(bids, need, (all, needKw) => {
    const parts = share(all, needKw).flatMap((taken, index) =>
      all[index].kw > 0 ? { cost: all[index].cost, part: taken / all[index].kw } : [],
    );
    for (const [a, b] of parts.flatMap((one) => parts.map((other) => [one, other]))) {
      if (a.cost < b.cost && b.part > 0) expect(a.part).toBe(1);
      if (a.cost === b.cost) expect(a.part).toBeCloseTo(b.part, 9);
    }
  });
});

test('the order of the bids does not matter, and one that drops out lightens no other', () => {
  holds(bids, need, (all, needKw) => {
    const taken = share(all, needKw);
    expect(share(all.toReversed(), needKw).toReversed()).toEqual(taken.map((part) => expect.closeTo(part, 6)));
    for (const [index, part] of share(all.slice(1), needKw).entries()) {
      expect(part).toBeGreaterThanOrEqual(taken[index + 1] - 1e-6);
    }
  });
});
