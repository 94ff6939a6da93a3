import { expect, test } from 'vitest';
import { powerFlow } from '../../src/grid/flow/power-flow.ts';
import { violationsOf } from '../../src/grid/flow/violations.ts';
import { optimalFlow } from '../../src/grid/opf/optimal-flow.ts';
import { AWKWARD, callOn, publicCase, publicText, read } from './cases.ts';

test.for([
  ['5_pjm', 17_552, 17_479.9],
  ['14_ieee', 2178.1, 2051.5],
  ['30_ieee', 8208.5, 7504.4],
  ['118_ieee', 97_214, 93_132.7],
])('PGLib %s costs %d by AC and %d by DC, and its dispatch holds in a power flow', async ([name, ac, dc], context) => {
  const text = publicText(context, name);
  expect((await callOn(text, 'optimal_power_flow', { method: 'dc' })).total_cost).toBeCloseTo(dc, 1);
  const { total_cost, dispatch } = await callOn(text, 'optimal_power_flow', { method: 'ac' });
  expect(total_cost / ac).toBeCloseTo(1, 4);

  const network = read(text);
  const generators = network.generators.map((own, k) => ({
    ...own,
    pMw: dispatch[k].output_mw,
    vmPu: dispatch[k].vm_pu,
  }));
  const flow = powerFlow({ ...network, generators });
  expect(violationsOf(network, flow)).toEqual([]);
  for (const [k, { pMw, qMvar }] of flow.generators.entries()) {
    expect(pMw).toBeCloseTo(dispatch[k].output_mw, 3);
    expect(qMvar).toBeLessThan(generators[k].qMaxMvar + 1e-3);
    expect(qMvar).toBeGreaterThan(generators[k].qMinMvar - 1e-3);
  }
});

test('congestion parts the prices of 5_pjm', async (context) => {
  const { buses, congested_branches } = await callOn(publicText(context, '5_pjm'), 'optimal_power_flow', {
    method: 'dc',
  });
  expect(buses.map((bus) => bus.price_per_mwh)).toEqual(
    [16.977, 26.384, 30, 39.943, 10].map((price) => expect.closeTo(price, 3)),
  );
  expect(congested_branches).toEqual([6]);
});

test('an AC price is the cost of a little more load', (context) => {
  const network = publicCase(context, '30_ieee');
  const costWith = (more) => {
    const buses = network.buses.with(29, { ...network.buses[29], loadMw: network.buses[29].loadMw + more });
    return optimalFlow({ ...network, buses }, 'ac').totalCost;
  };
  expect(optimalFlow(network, 'ac').buses[29].pricePerMwh).toBeCloseTo((costWith(0.01) - costWith(-0.01)) / 0.02, 2);
});

test('piecewise and quadratic costs meet at one price, and what is off costs nothing', async () => {
  const { dispatch, total_cost, buses } = await callOn(AWKWARD, 'optimal_power_flow', { method: 'dc' });
  expect(dispatch.map(({ output_mw }) => output_mw)).toEqual([96, 40, 20, 0].map((mw) => expect.closeTo(mw, 4)));
  expect(total_cost).toBeCloseTo(100 + 30 * 96 + 800 + 400, 3);
  expect(buses.map((bus) => bus.price_per_mwh)).toEqual([30, 30, 30, 30, 30, null]);
});

test.for([
  ['dc', '7 1 90', '7 1 900', /is 966 MW, and the generators can give 300 MW/],
  ['dc', '0 60 0 0 0.98', '0 40 0 0 0.98', /^infeasible: .* 6 MW short at bus 3\d.* the rating of branch 4 \(20-35\)/],
  ['ac', '0 60 0 0 0.98', '0 40 0 0 0.98', /^infeasible, as far as .* short .* the rating of branch 4/],
  ['ac', '35 36 0.1 0.1', '35 36 4 4', /^infeasible, as far as .* the voltage limits of bus .*36/],
  ['ac', '0.98 3 1', '0.98 3 0', /the load at bus 35, 36 has no path to a source/],
  ['ac', '1 60 0;', '1 60 70;', /generator 2 has a minimum above its maximum/],
])('by %s, %s as %s is infeasible', async ([method, from, to, reason]) => {
  const result = await callOn(AWKWARD.replace(from, to), 'optimal_power_flow', { method });
  expect(result).toEqual({ converged: false, reason: expect.stringMatching(reason), warnings: [] });
});

test('a cost that is missing or not convex is refused', () => {
  expect(() => optimalFlow(read(AWKWARD.replace('mpc.gencost', 'mpc.old')), 'dc')).toThrow('generator 1 has no cost');
  expect(() => optimalFlow(read(AWKWARD.replace('60 1600', '60 900')), 'dc')).toThrow('generator 2 must grow steeper');
});

test.for(['dc', 'ac'])('by %s, the rating of a branch with no impedance binds', (method) => {
  const { branches } = optimalFlow(read(AWKWARD.replace('7 20 0.02 0.1 0.02 100', '7 20 0 0 0 20')), method);
  expect(branches[1].mva).toBeCloseTo(20, 4);
});

test('two sources in one island keep their angles, as they do in a power flow', () => {
  const { buses } = optimalFlow(read(AWKWARD.replace('20 2 20 5 0 0 1 1 0', '20 3 20 5 0 0 1 1 -2')), 'ac');
  expect([buses[0].vaDeg, buses[2].vaDeg]).toEqual([0, expect.closeTo(-2, 9)]);
});
