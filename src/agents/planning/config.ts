import { z } from 'zod';
import type { Branch, Network } from '../../grid/network/network.ts';
import { AS_IT_IS, type Assumptions, type Option } from '../../grid/planning/study.ts';
import type { Ties } from '../runtime/ties.ts';

const HOURS_A_YEAR = 8760;

const cost = z.number().min(0).max(1e12);
const line = {
  rating_mva: z.number().positive().describe('its rating'),
  r_pu: z.number().min(0).max(100).describe('its resistance'),
  x_pu: z.number().positive().max(100).describe('its reactance'),
};
const listOf = <Item extends z.ZodType>(item: Item): z.ZodDefault<z.ZodArray<Item>> =>
  z.array(item).max(100).default([]);

const optionSchema = z.strictObject({
  name: z.string().min(1).max(100).describe('what the ranking calls it'),
  cost: cost.describe('the investment'),
  yearly_cost: cost.default(0).describe('the upkeep'),
  uprate: listOf(
    z
      .strictObject({ branch: z.int().describe('a row of the case, from 1'), ...line })
      .partial({ r_pu: true, x_pu: true }),
  ).describe('branches that are strengthened'),
  build: listOf(
    z.strictObject({ from: z.int().describe("a bus's number"), to: z.int().describe("a bus's number"), ...line }),
  ).describe('new branches, in service'),
  supply: listOf(
    z.strictObject({
      generator: z.int().describe('a row of the case, from 1'),
      pmax_mw: z.number().positive().describe('its new limit'),
    }),
  ).describe('generators or infeeds that are enlarged'),
  capacitors: listOf(
    z.strictObject({
      bus: z.int().describe("a bus's number"),
      mvar: z.number().positive().max(1e4).describe('its size'),
    }),
  ).describe('new capacitor banks'),
});

export const growthPercent = z.number().min(-20).max(50);

export const configSchema = z.strictObject({
  network_id: z
    .string()
    .max(200)
    .optional()
    .describe('a name under `networks`, whose case holds the peak loads; by default the only one'),
  years: z.int().min(1).max(50).default(10).describe('how far it looks; the case is year 0'),
  growth_percent: growthPercent.default(2).describe('of all loads in a year; the reference bus supplies it'),
  discount_percent: z.number().min(0).max(50).default(6).describe('the yearly rate at which costs are discounted'),
  n_minus_1: z
    .boolean()
    .default(false)
    .describe('an outage that loses load or breaks a limit is a violation; on a radial network one always is'),
  loss_factor: z.number().min(0).max(1).default(0.3).describe("the year's mean losses, as a share of the peak's"),
  loss_cost_per_mwh: cost.default(80).describe('the price of losses'),
  outage_hours_per_year: z
    .number()
    .min(0)
    .max(HOURS_A_YEAR)
    .default(0.5)
    .describe('how long each branch and generator is out at the peak'),
  lost_load_cost_per_mwh: cost.default(5000).describe('the price of the load that this loses'),
  options: listOf(optionSchema).describe('reinforcements, to rank beside doing nothing'),
});
export type Config = z.output<typeof configSchema>;

export function assumptionsOf(config: Config): Assumptions {
  return {
    years: config.years,
    growth: config.growth_percent / 100,
    discount: config.discount_percent / 100,
    lossHours: config.loss_factor * HOURS_A_YEAR,
    lossCostPerMwh: config.loss_cost_per_mwh,
    outageHours: config.outage_hours_per_year,
    lostLoadCostPerMwh: config.lost_load_cost_per_mwh,
    needsN1: config.n_minus_1,
  };
}

export function optionsOf({ options }: Config, network: Network, ties: Ties): Option[] {
  ties.distinct(
    options.map(({ name }) => name),
    ['options'],
  );
  return options.map((option, index) => {
    const fault: Fault = (at, message) => ties.fault(['options', index, ...at], message);
    const { name, cost, yearly_cost, uprate, build, supply, capacitors } = option;
    if (name === AS_IT_IS) fault(['name'], `"${name}" is always among the options`);
    if ([uprate, build, supply, capacitors].flat().length === 0)
      fault([], 'give "uprate", "build", "supply" or "capacitors"');
    return { name, cost, yearlyCost: yearly_cost, network: reinforced(network, option, fault) };
  });
}

type Fault = (at: PropertyKey[], message: string) => undefined;

const PLAIN_LINE = { b: 0, tap: 1, shiftDeg: 0, closed: true, angleMinDeg: -Infinity, angleMaxDeg: Infinity };

function reinforced(network: Network, option: Config['options'][number], fault: Fault): Network {
  const { uprate, build, supply, capacitors } = option;
  const generators = [...network.generators];
  const buses = [...network.buses];
  const branches: Branch[] = [...network.branches];
  function busOf(id: number, at: PropertyKey[]): number {
    const index = buses.findIndex((bus) => bus.id === id);
    if (index < 0) fault(at, `the case has no bus numbered ${id}`);
    return index;
  }
  for (const [index, { branch, rating_mva, r_pu, x_pu }] of uprate.entries()) {
    const old = branches[branch - 1];
    if (old) branches[branch - 1] = { ...old, ratingMva: rating_mva, r: r_pu ?? old.r, x: x_pu ?? old.x };
    else fault(['uprate', index, 'branch'], `the case's rows run from 1 to ${branches.length}`);
  }
  for (const [index, own] of build.entries()) {
    const [from, to] = [busOf(own.from, ['build', index, 'from']), busOf(own.to, ['build', index, 'to'])];
    if (own.from === own.to) fault(['build', index, 'to'], 'it is the same bus as "from"');
    branches.push({ ...PLAIN_LINE, from, to, r: own.r_pu, x: own.x_pu, ratingMva: own.rating_mva });
  }
  for (const [index, { bus: id, mvar }] of capacitors.entries()) {
    const at = busOf(id, ['capacitors', index, 'bus']);
    const bus = buses[at];
    if (bus) buses[at] = { ...bus, shuntMvar: bus.shuntMvar + mvar };
  }
  for (const [index, { generator, pmax_mw }] of supply.entries()) {
    const old = generators[generator - 1];
    if (old) generators[generator - 1] = { ...old, pMaxMw: pmax_mw };
    else fault(['supply', index, 'generator'], `the case's rows run from 1 to ${generators.length}`);
  }
  return { ...network, buses, branches, generators };
}
