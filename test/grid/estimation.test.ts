import { expect, test } from 'vitest';
import { AWKWARD, callOn, publicText, read } from './cases.ts';
import { metersOn, noise } from './measurements.ts';

/** The truth has `actual` loads, which the estimator's case does not show. */
async function metered(text, sigma, error, actual = text) {
  const flow = await callOn(actual, 'power_flow');
  const estimate = (measurements, more) => callOn(text, 'state_estimation', { measurements, ...more });
  return { flow, meters: metersOn(read(actual), flow, sigma, error), estimate };
}
const awkward = (error) => metered(AWKWARD, 0.5, error, AWKWARD.replace('7 1 90 30', '7 1 40 35'));
const furthest = (a, b, key) => Math.max(...a.buses.map((bus, k) => Math.abs(bus[key] - b.buses[k][key])));

test('exact measurements, a current among them, give back the true state', async () => {
  const { flow, meters, estimate } = await awkward();
  const value = Math.hypot(5, 2) / (Math.sqrt(3) * 20 * flow.buses[4].vm_pu);
  const result = await estimate([...meters, { quantity: 'i_ka', branch: 5, end: 'to', value, sigma: 0.001 }]);
  expect(result).toMatchObject({ bad_data: [], unchecked: [], degrees_of_freedom: 17, chi_square: 0 });
  expect(furthest(result, flow, 'vm_pu') + furthest(result, flow, 'va_deg')).toBeLessThan(1e-6);
  expect(result.losses_mw).toBeCloseTo(flow.losses_mw, 6);
});

test('a gross error in any one measurement of case14 is named and left out', async (context) => {
  const { flow, meters, estimate } = await metered(publicText(context, 'case14'), 1, noise(1));
  expect((await estimate(meters)).bad_data).toEqual([]);
  for (const [k, meter] of meters.entries()) {
    const result = await estimate(meters.with(k, { ...meter, name: 'planted', value: meter.value + 25 * meter.sigma }));
    expect(result.bad_data.map(({ name }) => name)).toEqual(['planted']);
    expect(furthest(result, flow, 'vm_pu')).toBeLessThan(0.005);
  }
});

test('kW taken for MW and a reversed sign are both found on a feeder', async (context) => {
  const { meters, estimate } = await metered(publicText(context, 'case69'), 0.002, noise(2));
  const [scaled, reversed] = [
    meters.find(({ bus, quantity }) => bus === 61 && quantity === 'p_mw'),
    meters.find(({ branch }) => branch === 5),
  ];
  scaled.value *= 1000;
  reversed.value *= -1;
  const { bad_data } = await estimate(meters);
  expect(bad_data.map(({ name }) => name)).toEqual(['p_mw at bus 61', 'p_mw at the from end of branch 5']);
  expect(bad_data[0].estimate).toBeCloseTo(1.244, 2);
});

test('too few measurements name the buses that they leave open, and give no figures', async () => {
  const { meters, estimate } = await awkward();
  const blind = meters.filter(({ bus, branch }) => bus !== 35 && bus !== 36 && branch !== 5);
  expect(await estimate(blind)).toEqual({
    converged: false,
    reason: expect.stringMatching(/^unobservable: .* bus 36;/),
    unobservable_buses: [36],
    warnings: [],
  });
  expect((await estimate(meters.filter(({ quantity }) => quantity !== 'vm_pu'))).reason).toContain(
    'no voltage is measured',
  );
  expect(await estimate(blind, { assume: 'case_loads' })).toMatchObject({
    converged: true,
    warnings: ["4 figures are the case file's, and not measured"],
  });
});

test('what nothing checks is listed, and two that check only each other are not told apart', async () => {
  const { meters, estimate } = await awkward();
  const few = meters.filter(({ bus }) => bus !== 35 && bus !== 36 && bus !== 20);
  expect((await estimate(few)).unchecked).toContain('p_mw at the from end of branch 5');
  const { bad_data, warnings } = await estimate([...few, { quantity: 'p_mw', bus: 36, value: 15, sigma: 0.5 }]);
  expect([bad_data[0].name, ...bad_data[0].could_also_be].sort()).toEqual([
    'p_mw at bus 36',
    'p_mw at the from end of branch 5',
  ]);
  expect(warnings).toEqual([expect.stringContaining('is wrong instead')]);
});

test('measurements of another state of the switches are refused', async () => {
  const { meters, estimate } = await awkward();
  expect((await estimate(meters, { open_branches: [1, 6] })).reason).toMatch(/branch 1.* should read zero/);
  const scrambled = (await awkward(noise(3))).meters.map((meter) => ({ ...meter, sigma: meter.sigma / 100 }));
  expect((await estimate(scrambled.filter(({ branch = 0 }) => branch < 6))).reason).toContain('fit no state');
});

test.for([
  [{ quantity: 'p_mw' }, 'measurements.0: it needs either "bus" or "branch"'],
  [{ quantity: 'p_mw', bus: 1 }, 'the case has no bus 1'],
  [{ quantity: 'vm_pu', branch: 1 }, 'a voltage needs a "bus"'],
  [{ quantity: 'i_ka', bus: 7 }, 'needs a "branch"'],
])('the measurement %j is refused', async ([own, message]) => {
  await expect(callOn(AWKWARD, 'state_estimation', { measurements: [{ ...own, value: 1, sigma: 1 }] })).rejects.toThrow(
    message,
  );
});

test('a branch with no impedance does not upset the estimate', async () => {
  const { flow, meters, estimate } = await metered(AWKWARD.replace('7 20 0.02 0.1 0.02', '7 20 0 0 0'), 0.5, noise(4));
  const result = await estimate(meters);
  expect(result.bad_data).toEqual([]);
  expect(furthest(result, flow, 'vm_pu')).toBeLessThan(0.005);
});
