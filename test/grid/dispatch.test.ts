import fc from 'fast-check';
import { expect, test } from 'vitest';
import { callTool } from '../support/call-tool.ts';

const dispatch = (input) => callTool('economic_dispatch', input);
const outputs = ({ dispatch }) => dispatch.map(({ output_mw }) => output_mw);
const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));
const total = (values) => values.reduce((a, b) => a + b, 0);

const LINEAR = [
  { name: 'G1', pmin_mw: 10, pmax_mw: 100, cost_per_mwh: 50 },
  { name: 'G2', pmin_mw: 5, pmax_mw: 80, cost_per_mwh: 65 },
  { name: 'G3', pmin_mw: 0, pmax_mw: 50, cost_per_mwh: 80 },
];
const WOOD = [
  { name: '1', pmin_mw: 150, pmax_mw: 600, fixed_cost: 561, cost_per_mwh: 7.92, cost_per_mw2h: 0.001562 },
  { name: '2', pmin_mw: 100, pmax_mw: 400, fixed_cost: 310, cost_per_mwh: 7.85, cost_per_mw2h: 0.00194 },
  { name: '3', pmin_mw: 50, pmax_mw: 200, fixed_cost: 78, cost_per_mwh: 7.97, cost_per_mw2h: 0.00482 },
];

test('linear costs are taken in merit order, at the price of the next MW', async () => {
  const result = await dispatch({ load_mw: 150, generators: LINEAR });
  expect([result.total_cost, result.marginal_price_per_mwh, outputs(result)]).toEqual([8250, 65, [100, 50, 0]]);
  const priceAt = async (load_mw) => (await dispatch({ load_mw, generators: LINEAR })).marginal_price_per_mwh;
  expect(await Promise.all([15, 105, 180, 230].map(priceAt))).toEqual([50, 65, 80, 80]);
});

test("Wood and Wollenberg's example 3A", async () => {
  const result = await dispatch({ load_mw: 850, generators: WOOD });
  expect(result.total_cost).toBeCloseTo(8194.36, 2);
  expect(result.marginal_price_per_mwh).toBeCloseTo(9.1483, 4);
  expect(outputs(result)).toEqual(near([393.17, 334.6, 122.23], 2));
});

test('units of equal cost share by their range, and a short period costs its share of an hour', async () => {
  const generators = [30, 10].map((pmax_mw) => ({ name: `${pmax_mw}`, pmax_mw, cost_per_mwh: 40 }));
  const result = await dispatch({ load_mw: 20, step_minutes: 15, generators });
  expect([outputs(result), result.total_cost]).toEqual([[15, 5], 200]);
});

test('a slow dear unit starts early for a peak, which then bears the cost of that', async () => {
  const generators = [
    { name: 'cheap', pmax_mw: 100, cost_per_mwh: 10 },
    { name: 'slow', pmax_mw: 100, cost_per_mwh: 30, ramp_mw_per_min: 0.5 },
  ];
  const { periods, total_cost } = await dispatch({ forecast_mw: [80, 150], generators });
  expect(periods.map(outputs)).toEqual([
    [60, 20],
    [100, 50],
  ]);
  expect([periods.map((period) => period.marginal_price_per_mwh), total_cost]).toEqual([[10, 50], 3700]);
});

test('quadratic costs under a binding ramp reach the optimum that algebra gives', async () => {
  // With a₂ = a₁ + 6, the cost a₁² + (20 − a₁)² + a₂² + (60 − a₂)² is least at a₁ = 17.
  const unit = { pmax_mw: 100, cost_per_mwh: 0, cost_per_mw2h: 1 };
  const generators = [
    { name: 'a', ...unit, ramp_mw_per_min: 0.1 },
    { name: 'b', ...unit },
  ];
  const { periods } = await dispatch({ forecast_mw: [20, 60], generators });
  expect(periods.flatMap(outputs)).toEqual(near([17, 3, 23, 37], 4));
  expect(periods.map((period) => period.marginal_price_per_mwh)).toEqual(near([6, 74], 3));
});

test('loads that some schedule meets are met within every limit, at no more than its cost', async () => {
  const whole = (min, max) => fc.integer({ min, max });
  const unit = fc.record({
    cost: whole(-5, 60),
    curve: fc.constantFrom(0, 0.002, 0.3),
    ramp: whole(0, 20),
    start: whole(10, 90),
    moves: fc.array(fc.constantFrom(-1, -0.3, 0, 0.5, 1), { minLength: 6, maxLength: 6 }),
  });
  const check = async (units) => {
    const paths = units.map(({ start, ramp, moves }) => {
      let mw = start;
      return moves.map((move) => (mw = Math.min(90, Math.max(10, mw + move * ramp))));
    });
    const forecast_mw = paths[0].map((_, period) => total(paths.map((path) => path[period])));
    const generators = units.map(({ cost, curve, ramp, start }, index) => ({
      ...{ name: `${index}`, pmin_mw: 10, pmax_mw: 90, cost_per_mwh: cost, cost_per_mw2h: curve },
      ...{ ramp_mw_per_min: ramp / 60, initial_mw: start },
    }));
    const { periods, total_cost } = await dispatch({ forecast_mw, generators });
    expect(periods.map((period) => total(outputs(period)))).toEqual(near(forecast_mw, 5));
    for (const [index, { start, ramp }] of units.entries()) {
      const own = [start, ...periods.map((period) => outputs(period)[index])];
      expect(Math.max(...own.slice(1).map((mw, k) => Math.abs(mw - own[k]) - ramp))).toBeLessThan(1e-5);
      expect(Math.max(...own.map((mw) => Math.abs(mw - 50)))).toBeLessThan(40 + 1e-5);
    }
    const known = total(units.flatMap(({ cost, curve }, index) => paths[index].map((p) => cost * p + curve * p * p)));
    expect(total_cost).toBeLessThan(known + 1e-3);
  };
  await fc.assert(fc.asyncProperty(fc.array(unit, { minLength: 1, maxLength: 4 }), check), { seed: 1, numRuns: 25 });
});

const slow = LINEAR.map((own) => ({ ...own, ramp_mw_per_min: 0.25 }));
test.for([
  [{ load_mw: 300, generators: LINEAR }, 'the load is 300 MW, and the generators can give 230 MW at most'],
  [{ load_mw: 10, generators: LINEAR }, 'the load is 10 MW, and the generators cannot give less than 15 MW'],
  [
    { forecast_mw: [50, 60, 120, 100], generators: slow },
    'the load of period 3 is 120 MW, and within their ramps the generators can give 105 MW at most',
  ],
  [
    { load_mw: 10, generators: [{ ...slow[0], pmin_mw: 20, initial_mw: 0 }] },
    'G1 cannot ramp from 0 MW to 20-100 MW in one step',
  ],
])('an infeasible case says why, and gives no figures: %#', async ([input, why]) => {
  expect(await dispatch(input)).toEqual({ converged: false, reason: `infeasible: ${why}`, warnings: [] });
});

test.for([
  [{ generators: LINEAR }, 'either "load_mw" or "forecast_mw"'],
  [{ load_mw: 1, generators: [LINEAR[0], LINEAR[0]] }, 'same name'],
  [{ load_mw: 1, generators: [{ ...LINEAR[0], pmax_mw: 5 }] }, 'is above "pmax_mw"'],
  [{ forecast_mw: Array(7000).fill(50), generators: LINEAR }, 'over the limit'],
])('bad input is refused: %#', async ([input, message]) => {
  await expect(dispatch(input)).rejects.toThrow(message);
});
