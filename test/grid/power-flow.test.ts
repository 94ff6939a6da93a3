import { expect, test } from 'vitest';
import { powerFlow } from '../../src/grid/flow/power-flow.ts';
import { AWKWARD, callOn, publicText, read } from './cases.ts';

const total = (values) => values.reduce((sum, value) => sum + value, 0);

test.for([
  ['case9', 4.641, 3, 0.99563],
  ['case14', 13.393, 3, 1.01],
  ['case30', 2.444, 3, 0.96062],
  ['case118', 132.863, 3, 0.943],
  ['case33bw', 0.202677, 6, 0.91309],
  ['case33bw', 0.139551, 6, 0.93782, [7, 9, 14, 32, 37]],
  ['case69', 0.224992, 6, 0.90919],
])('%s loses %d MW', async ([name, losses, digits, lowest, open_branches], context) => {
  const flow = await callOn(publicText(context, name), 'power_flow', { open_branches });
  expect(flow.losses_mw).toBeCloseTo(losses, digits);
  expect(Math.min(...flow.buses.map(({ vm_pu }) => vm_pu))).toBeCloseTo(lowest, 5);
});

test('generation covers load, shunts and losses, and two generators share a bus by their ranges', async () => {
  const { generators, losses_mw, buses, dead_buses, lost_load_mw } = await callOn(AWKWARD, 'power_flow');
  expect(total(generators.map(({ p_mw }) => p_mw))).toBeCloseTo(155 + buses[3].vm_pu ** 2 + losses_mw, 6);
  expect(generators[1].q_mvar).toBeCloseTo(2 * generators[2].q_mvar, 6);
  expect(generators[3]).toEqual({ generator: 4, bus: 7, p_mw: 0, q_mvar: 0 });
  expect({ dead_buses, lost_load_mw }).toEqual({ dead_buses: [99], lost_load_mw: 0 });
});

test('an island is dead unless it has a reference bus', async () => {
  const open_branches = [2, 3, 6];
  const cut = await callOn(AWKWARD, 'power_flow', { open_branches });
  expect(cut).toMatchObject({ dead_buses: [20, 35, 36, 99], lost_load_mw: 65 });
  expect(cut.buses[2].vm_pu).toBeNull();
  const formed = await callOn(AWKWARD.replace('20 2 20', '20 3 20'), 'power_flow', { open_branches });
  expect(formed.lost_load_mw).toBe(0);
  expect(formed.generators[1].p_mw).toBeCloseTo(46.2, 0);
});

test('a study says where a source is off, stood in for, overdrawn or joined to another', async () => {
  const warningsOf = async (text, tool = 'power_flow') => (await callOn(text, tool)).warnings;
  const off = AWKWARD.replace('1.03 100 1 200', '1.03 100 0 200');
  expect(await warningsOf(AWKWARD)).toEqual([]);
  expect(await warningsOf(off)).toEqual([
    'the source at bus 10 has no generator in service, so bus 20 makes up the balance',
    expect.stringMatching(/^output is over Pmax at generator 2 \(1\d\d\.\d+ of 60 MW\)$/),
  ]);
  expect(await warningsOf(AWKWARD.replace('20 2 20', '20 3 20'), 'optimal_power_flow')).toEqual([
    expect.stringMatching(/^the sources at bus 10, 20 are joined/),
  ]);
  const { least_loss } = await callOn(off.replace('20 2 20', '20 1 20'), 'topology_analysis', { least_loss: true });
  expect(least_loss).toEqual({
    converged: false,
    reason: 'no source has a generator in service',
    warnings: ['the source at bus 10 has no generator in service, so it supplies nothing'],
  });
});

test('a generator at its reactive limit lets go of its voltage', async () => {
  const [free, held] = await Promise.all(
    [false, true].map((reactive_limits) => callOn(AWKWARD, 'power_flow', { reactive_limits })),
  );
  expect([free.buses[2].vm_pu, held.generators[1].q_mvar]).toEqual([1.03, expect.closeTo(10, 6)]);
  expect(free.generators[1].q_mvar).toBeGreaterThan(11);
  expect(held.buses[2].vm_pu).toBeLessThan(1.03);
});

test('a shift of 150° turns the angles behind it and nothing else', () => {
  const [plain, shifted] = ['0.98 0', '0.98 150'].map((to) => powerFlow(read(AWKWARD.replace('0.98 3', to))));
  expect(shifted.buses[4].vmPu).toBeCloseTo(plain.buses[4].vmPu, 8);
  expect(shifted.buses[4].vaDeg).toBeCloseTo(plain.buses[4].vaDeg - 150, 6);
});

test('a branch with no impedance joins its buses', () => {
  const { buses } = powerFlow(read(AWKWARD.replace('35 36 0.1 0.1', '35 36 0 0')));
  expect(buses[4].vmPu).toBeCloseTo(buses[3].vmPu, 7);
});

test('a load that the network cannot carry gives a reason and no figures', async () => {
  expect(await callOn(AWKWARD.replace('36 1 5 2', '36 1 500 200'), 'power_flow')).toEqual({
    converged: false,
    reason: expect.stringMatching(/did not converge: at best, bus 36 was/),
    warnings: [],
  });
  await expect(callOn(AWKWARD, 'power_flow', { open_branches: [8] })).rejects.toThrow('there is no branch 8');
});

test('N-1 ranks lost load above overloads, and another generator stands in for the reference', async () => {
  const { contingencies, checked, secure, base } = await callOn(AWKWARD, 'contingency_analysis');
  expect({ checked, secure, base }).toEqual({ checked: 8, secure: false, base: { lost_load_mw: 0, violations: [] } });
  expect(contingencies.map(({ outage, lost_load_mw }) => [outage, lost_load_mw])).toEqual([
    ['branch 4 (20-35)', 45],
    ['branch 5 (35-36)', 5],
    ['branch 1 (10-7)', 0],
    ['generator 1 (bus 10)', 0],
  ]);
  const alone = await callOn(AWKWARD, 'power_flow', { open_branches: [1, 6] });
  const [{ loading_percent }] = alone.violations;
  expect(contingencies[2].violations[0]).toMatchObject({
    branch: 3,
    loading_percent: expect.closeTo(loading_percent, 5),
  });
  expect(contingencies[3].shortfall_mw).toBeCloseTo(57.5, 0);
});

test('an outage with no solution comes first, with no figures', async () => {
  const { contingencies } = await callOn(AWKWARD.replace('7 1 90', '7 1 500'), 'contingency_analysis', {
    branches: [4, 1],
  });
  expect(contingencies.map(({ branch }) => branch)).toEqual([1, 4]);
  expect(Object.keys(contingencies[0])).toEqual(['outage', 'branch', 'converged', 'reason']);
});
