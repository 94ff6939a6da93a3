import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MARGINS, setpointsFor } from '../../src/building/candidates.ts';

test('from any legal state, every candidate keeps range, step and gap', () => {
  const tenths = (min, max) => fc.integer({ min: min * 10, max: max * 10 }).map((n) => n / 10);
  const zones = fc.record({
    air: tenths(5, 40),
    radiant: fc.option(tenths(5, 40), { nil: undefined }),
    inUse: fc.boolean(),
  });
  const property = fc.property(zones, tenths(16, 24), tenths(2, 4), tenths(0.5, 3), (zone, low, apart, maxStep) => {
    const sides = {
      heating: { current: low, min: 16, max: 24, maxStep },
      cooling: { current: low + apart, min: 18, max: 28, maxStep },
    };
    for (const strategy of Object.keys(MARGINS)) {
      const setpoints = setpointsFor({ ...zone, band: [21, 23], gap: 2, sides }, strategy, 0.5);
      expect(setpoints.cooling - setpoints.heating).toBeGreaterThan(1.9999);
      for (const [side, { current, min, max }] of Object.entries(sides)) {
        expect(Math.abs(setpoints[side] - current)).toBeLessThan(maxStep + 1e-6);
        expect(setpoints[side] >= min && setpoints[side] <= max).toBe(true);
      }
    }
  });
  fc.assert(property, { seed: 3, numRuns: 1000 });
});
