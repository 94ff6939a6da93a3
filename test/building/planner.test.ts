import { afterAll, expect, test } from 'vitest';
import { planning } from '../../src/building/planner.ts';
import { costsOf, isNearPeak, learnPower, newPowerModel } from '../../src/building/power.ts';
import { STEP_MS, STEPS_A_DAY } from '../../src/building/thermal.ts';
import { DAY, HOUR } from '../../src/core/duration.ts';
import { tariffSchema } from '../../src/core/tariff.ts';
import { Solver } from '../../src/host/solver.ts';
import { driveAt, isOpen, learnedRoom } from './learned.ts';

const solver = new Solver();
afterAll(() => solver.close());

const middles = (wall) => Array.from({ length: STEPS_A_DAY }, (_, step) => wall + (step + 0.5) * STEP_MS);
const stepsFrom = (wall) =>
  middles(wall).map((at) => ({ wall: at, isInUse: isOpen(at), outdoor: driveAt(at).outdoor }));
const billing = (tariff) => ({ tariff: tariffSchema.parse(tariff), timezone: 'UTC', zones: 1, isHeatElectric: true });
const dearFrom = (hours) => ({ price_per_kwh: 0.1, periods: [{ price_per_kwh: 1, weekly: { 'mon-sun': [hours] } }] });

/** The air's temperatures that are planned for the next two hours, from an hour of the room's eighth day. */
async function planAt(
  hour,
  { tariff = { price_per_kwh: 0.1 }, band = [19, 24], isUsed = true, isBarred = false } = {},
) {
  const { model, wall, live } = learnedRoom({ days: 7 });
  live(hour * 4);
  const outlook = middles(wall()).map((at) => ({
    inUse: isUsed && isOpen(at),
    band,
    drive: driveAt(at),
    lapse: { heating: 0, cooling: 0 },
    bounds: { heating: { min: 5, max: 23 } },
  }));
  const costs = costsOf(undefined, billing(tariff), stepsFrom(wall()));
  const { program, plans } = planning([{ model, outlook, barred: () => isBarred }], costs);
  const solution = program && (await solver.solve(program));
  expect(solution?.why).toBeUndefined();
  return { program, air: plans(solution?.values ?? [])[0].map(({ heating }) => heating) };
}
const isIdle = ({ air }) => air.every((value) => value === undefined);

test('it warms a room up before people come, and not the evening before', async () => {
  const { air } = await planAt(6);
  expect(air.at(-1)).toBeGreaterThan(19);
  expect(Math.max(...air.filter(Boolean))).toBeLessThanOrEqual(23 + 1e-6);
  expect(isIdle(await planAt(19))).toBe(true);
});

test('it stores heat before a dear period, but not on a flat tariff or while load is shed', async () => {
  const tariff = dearFrom('14:00-17:00');
  const { air } = await planAt(13, { tariff });
  expect(air[3]).toBeGreaterThan(22);
  expect(air.slice(4, 6)).toEqual([undefined, undefined]);
  expect(isIdle(await planAt(13))).toBe(true);
  expect(isIdle(await planAt(13, { tariff, isBarred: true }))).toBe(true);
});

test('a band that the plant cannot reach still has a plan, and a day with no work needs no solver', async () => {
  expect((await planAt(6, { band: [30, 32] })).air.at(-1)).toBeGreaterThan(21);
  expect((await planAt(6, { isUsed: false })).program).toBeUndefined();
});

test('a demand charge spreads the warm-up', async () => {
  const start = async (demand_per_kw) => {
    const { air } = await planAt(5, { tariff: { price_per_kwh: 0.1, demand_per_kw }, band: [18, 24] });
    return air.filter(Boolean).length;
  };
  expect(await start(200)).toBeGreaterThan(await start(0));
});

test("the site's meter shows what heating draws, apart from the lights", () => {
  const model = newPowerModel();
  for (let day = 0; day < 14; day++) {
    for (const [index, step] of stepsFrom(day * DAY).entries()) {
      const heating = 3 + 2 * Math.sin(day * 2 + index);
      learnPower(model, 'UTC', step, (step.isInUse ? 8 : 1) + 0.6 * heating, { heating, cooling: 0 });
    }
  }
  const { steps } = costsOf(model, billing({ price_per_kwh: 0.1 }), stepsFrom(14 * DAY));
  const [night, noon] = [2, 12].map((hour) => steps[(hour * HOUR) / STEP_MS]);
  for (const { kw } of [night, noon]) expect(kw.heating).toBeCloseTo(0.6, 1);
  expect([night.baseKw, noon.baseKw]).toEqual([expect.closeTo(1, 0), expect.closeTo(8, 0)]);
  expect([9, 10.5].map((kw) => isNearPeak(model, kw))).toEqual([false, true]);
});

test('a price of carbon is part of the price of a step', () => {
  const price = (more) =>
    costsOf(undefined, billing({ price_per_kwh: 0.1, ...more }), stepsFrom(0)).steps[0].price.heating;
  expect(price({ carbon_kg_per_kwh: 0.5, carbon_price_per_kg: 0.2 })).toBeCloseTo(2 * price({}));
});
