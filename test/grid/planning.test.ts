import { expect, test } from 'vitest';
import { planningAgent } from '../../src/agents/planning/agent.ts';
import { assumptionsOf, configSchema, optionsOf } from '../../src/agents/planning/config.ts';
import { Ties } from '../../src/agents/runtime/ties.ts';
import { readCase } from '../../src/grid/network/matpower.ts';
import { study } from '../../src/grid/planning/study.ts';

/** One line of 10 MVA with no resistance, to a load of 8 MW. At 5 % a year that passes 10 MW in year 5. */
const network = readCase({
  name: 'line.m',
  bytes: Buffer.from(`mpc.version = '2'; mpc.baseMVA = 100;
mpc.bus = [1 3 0 0 0 0 1 1 0 11 1 1.1 0.9; 2 1 8 0 0 0 1 1 0 11 1 1.1 0.9];
mpc.gen = [1 0 0 99 -99 1 100 1 30 0];
mpc.branch = [1 2 0 0.1 0 10 0 0 0 0 1 -360 360];`),
});
const options = [
  { name: 'second line', cost: 300_000, build: [{ from: 1, to: 2, r_pu: 0, x_pu: 0.1, rating_mva: 10 }] },
  { name: 'small', cost: 1000, uprate: [{ branch: 1, rating_mva: 11 }] },
  { name: 'large', cost: 100_000, yearly_cost: 500, uprate: [{ branch: 1, rating_mva: 20 }] },
];

function plan(settings, ties = new Ties({})) {
  const config = configSchema.parse({ network_id: 'n', growth_percent: 5, options, ...settings });
  const built = optionsOf(config, network, ties);
  return ties.problems.length > 0 ? ties.problems : study(network, built, assumptionsOf(config));
}
const present = (from, to, cost) =>
  Array.from({ length: to - from + 1 }, (_, k) => cost(from + k) / 1.06 ** (from + k)).reduce((a, b) => a + b);

test('what lasts longest comes first, then the cheapest, each built when it is needed', () => {
  const { asItIs, ranking } = plan({ outage_hours_per_year: 0 });
  expect(asItIs.firstViolation).toEqual({ year: 5, what: 'branch 1 (1-2) carries 10.21 MVA, over 10' });
  expect(ranking.map(({ name, firstViolation }) => [name, firstViolation?.year])).toEqual([
    ['large', undefined],
    ['second line', undefined],
    ['small', 7],
    ['do nothing', 5],
  ]);
  expect(ranking[0].netPresentCost).toBeCloseTo(100_000 / 1.06 ** 5 + present(5, 10, () => 500), 3);
});

test('load that an outage loses has its price, which can pay for a second line', () => {
  const [best] = plan({ outage_hours_per_year: 2 }).ranking;
  const lost = present(0, 4, (year) => 8 * 1.05 ** year * 2 * 5000);
  expect(best).toMatchObject({ name: 'second line', netPresentCost: expect.closeTo(300_000 / 1.06 ** 5 + lost, 2) });
});

test('with n_minus_1 an outage must break no limit either', () => {
  const { asItIs, ranking } = plan({ n_minus_1: true });
  expect(asItIs.firstViolation).toEqual({ year: 0, what: 'without branch 1 (1-2), 8.00 MW is lost' });
  expect(ranking[0]).toMatchObject({ name: 'second line', buildYear: 0, firstViolation: { year: 5 } });
});

test('a year with no power flow gives no cost, and an option that does not fit is named', () => {
  expect(plan({ growth_percent: 50, years: 15 }).ranking.map(({ netPresentCost }) => netPresentCost)).toEqual(
    Array(4).fill(undefined),
  );
  expect(plan({ options: [{ name: 'c', cost: 1, capacitors: [{ bus: 3, mvar: 1 }] }] })).toEqual([
    { path: ['options', 0, 'capacitors', 0, 'bus'], message: 'the case has no bus numbered 3' },
  ]);
});

test('the network need be named only where the site has several', () => {
  const problems = (...names) =>
    planningAgent.problems(configSchema.parse({ growth_percent: 5, options }), {
      networks: new Map(names.map((name) => [name, { network }])),
    });
  expect(problems('town')).toEqual([]);
  expect(problems('town', 'port')).toEqual([{ path: ['network_id'], message: 'this is required; known: town, port' }]);
});
