import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MARGINS, setpointsFor } from '../../src/building/candidates.ts';
import { newZoneModel } from '../../src/building/learn.ts';
import { sky } from '../../src/building/thermal.ts';

test('from any legal state, every candidate keeps range, step and gap', () => {
  const tenths = (min, max) => fc.integer({ min: min * 10, max: max * 10 }).map((n) => n / 10);
  const zones = fc.record({
    air: tenths(5, 40),
    felt: tenths(5, 40),
    inUse: fc.boolean(),
    budget: fc.option(fc.record({ perDay: fc.constant(24), left: fc.nat(24) }), { nil: undefined }),
  });
  const drive = { ...sky(0, 10), people: 1 };
  const property = fc.property(zones, tenths(16, 24), tenths(2, 4), tenths(0.5, 3), (zone, low, apart, maxStep) => {
    const { air, felt, inUse, budget } = zone;
    const bounds = { heating: { min: 16, max: 24, maxStep }, cooling: { min: 18, max: 28, maxStep } };
    const sides = { heating: { current: low, budget }, cooling: { current: low + apart, budget } };
    const model = newZoneModel({ at: 0, air, setpoints: {}, drive });
    const outlook = [{ inUse, band: [21, 23], drive, lapse: { heating: 0, cooling: 0 }, bounds }];
    const condition = { model, outlook, air, felt, feltNext: felt, span: 1, gap: 2, sides, ahead: { plan: [] } };
    for (const strategy of Object.keys(MARGINS)) {
      const setpoints = setpointsFor(condition, strategy, 0.5);
      expect(setpoints.cooling - setpoints.heating).toBeGreaterThan(1.9999);
      for (const [side, { min, max }] of Object.entries(bounds)) {
        expect(Math.abs(setpoints[side] - sides[side].current)).toBeLessThan(maxStep + 1e-6);
        expect(setpoints[side] >= min && setpoints[side] <= max).toBe(true);
      }
    }
  });
  fc.assert(property, { seed: 3, numRuns: 1000 });
});

test("under a plan, a lapse's margin is built up ahead, and a new band is left to the plan", () => {
  const drive = { ...sky(0, 10), people: 1 };
  const usual = {
    inUse: true,
    band: [20, 26],
    drive,
    lapse: { heating: 0, cooling: 0 },
    bounds: { heating: { min: 16, max: 24 } },
  };
  const heatingBefore = (later) => {
    const model = newZoneModel({ at: 0, air: 20, setpoints: {}, drive });
    const zone = { model, air: 20, felt: 20, feltNext: 20, span: 1, gap: 0, sides: { heating: { current: 20 } } };
    const outlook = [usual, usual, { ...usual, ...later }];
    return setpointsFor({ ...zone, outlook, ahead: { plan: [] } }, 'balanced', 0.01).heating;
  };
  expect(heatingBefore({ lapse: { heating: 0.6, cooling: 0 } }) - heatingBefore({})).toBeCloseTo(0.3, 1);
  expect(heatingBefore({ band: [22, 26] })).toBe(heatingBefore({}));
});
