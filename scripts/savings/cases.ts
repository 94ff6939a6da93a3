import { join } from 'node:path';
import type { z } from 'zod';
import { changePercent } from '../../src/simulation/compare.ts';
import type { Controller } from '../../src/simulation/controller.ts';
import type { Result } from '../../src/simulation/result.ts';
import { scenarioSchema } from '../../src/simulation/scenario.ts';
import { readSetpointTable } from '../../src/simulation/setpoint-table.ts';
import type { Bench, Setup } from './bench.ts';

/** `agent` stands where a target names `mpc`, and `llm` is a GGUF file. */
export type Context = { bench: Bench; data: string; agent: { name: 'rule' | 'mpc' }; llm: string };

export type Verdict = { target: string; measured: string; isMet: boolean };

/** A controller's run, and the best fixed schedule of equal comfort. */
export type Entry = { run: Result; fixed: Result & { trials: number } };

export type Findings = { own: Result; entries: Entry[]; verdicts: Verdict[] };

export type Case = { id: string; title: string; measure(context: Context): Promise<Findings> };

type Place = Omit<Setup, 'scenario'> & { scenario?: z.input<typeof scenarioSchema> };
type Judge = (entries: [Entry, ...Entry[]], own: Result) => Verdict[];

const CLIMATES = {
  Chicago: 'weather/USA_IL_Chicago-OHare.Intl.AP.725300_TMY3.epw',
  Tampa: 'weather/USA_FL_Tampa.Intl.AP.722110_TMY3.epw',
};
const SEASONS = { July: { from: '07-15', to: '07-21' }, January: { from: '01-14', to: '01-20' } };
const BUILDINGS = [
  { id: '5zone', name: '5ZoneAirCooled', model: 'energyplus/5ZoneAirCooled.idf' },
  { id: 'office', name: 'Small office', model: 'energyplus/RefBldgSmallOfficeNew2004_Chicago.idf' },
];
const ECO_LOOP = { model: 'energyplus/ecoloop-baseline.idf', weather: CLIMATES.Chicago, ...SEASONS.July };
const ALL_YEAR_BAND: Place['scenario'] = { comfort_c: [20, 26] };
const TIME_OF_USE = {
  price_per_kwh: 0.1,
  periods: [{ price_per_kwh: 0.3, weekly: { 'mon-fri': ['12:00-18:00'] } }],
  demand_per_kw: 15,
};

export function signed(percent: number | null): string {
  return percent === null ? '-' : `${percent < 0 ? '−' : '+'}${Math.abs(percent).toFixed(1)} %`;
}

const change = (from: number | null, to: number | null): number => changePercent(from, to) ?? Number.NaN;
const comfort = (run: Result): number => run.comfort_percent ?? Number.NaN;
const kelvinHours = (run: Result): number => run.discomfort_kh ?? Number.NaN;
const headline = (run: Result, decimals: number): string =>
  `${run.electricity_kwh.toFixed(decimals)} kWh, ${run.peak_kw.toFixed(Math.max(2, decimals))} kW, ${comfort(run).toFixed(decimals)} %`;

function define(
  id: string,
  title: string,
  place: Place,
  judge: Judge = () => [],
  controllers: (context: Context) => Promise<[Controller, ...Controller[]]> = async ({ agent }) => [agent],
): Case {
  async function measure(context: Context): Promise<Findings> {
    const { bench, data } = context;
    const scenario = scenarioSchema.parse(place.scenario ?? {});
    const setup = { ...place, model: join(data, place.model), weather: join(data, place.weather), scenario };
    const entry = async (controller: Controller): Promise<Entry> => {
      const run = await bench.run(setup, controller);
      return { run, fixed: await bench.bestFixed(setup, run) };
    };
    const own = await bench.run(setup, { name: 'baseline' });
    const [first, ...others] = await controllers(context);
    const entries: [Entry, ...Entry[]] = [await entry(first)];
    for (const controller of others) entries.push(await entry(controller));
    return { own, entries, verdicts: judge(entries, own) };
  }
  return { id, title, measure };
}

const judgeReplay: Judge = ([{ run }]) => {
  const errors = [change(1245.564, run.electricity_kwh), change(24.229, run.peak_kw), change(90.308, comfort(run))];
  const isMet = errors.every((percent) => Math.abs(percent) <= 0.1);
  return [{ target: '1245.564 kWh, 24.229 kW and 90.308 %, within 0.1 %', measured: headline(run, 3), isMet }];
};

const judgeWeek: Judge = ([{ run }], own) => [
  {
    target: 'At most 1,100 kWh, 22.5 kW and 2 K·h, at 95.5 % comfort',
    measured: `${headline(run, 1)}, ${kelvinHours(run).toFixed(2)} K·h`,
    isMet: run.electricity_kwh <= 1100 && run.peak_kw <= 22.5 && kelvinHours(run) <= 2 && comfort(run) >= 95.5,
  },
  {
    target: 'Less electricity and a lower peak than its own schedule, at 95 %',
    measured: `${signed(change(own.electricity_kwh, run.electricity_kwh))} and ${signed(change(own.peak_kw, run.peak_kw))}, at ${comfort(run).toFixed(1)} %`,
    isMet:
      run.electricity_kwh < own.electricity_kwh &&
      run.peak_kw < own.peak_kw &&
      comfort(run) >= Math.max(95, comfort(own)),
  },
];

const judgeYear: Judge = ([{ run }], own) => {
  const [hvac, peak] = [change(own.hvac_kwh, run.hvac_kwh), change(own.peak_kw, run.peak_kw)];
  const measured = `${signed(hvac)} and ${signed(peak)}, at ${comfort(run).toFixed(2)} %`;
  const target = 'HVAC energy −13 % and peak −4 % against its own schedule, at 99 %';
  return [{ target, measured, isMet: hvac <= -13 && peak <= -4 && comfort(run) >= 99 }];
};

const judgeAgainstFixed: Judge = ([{ run, fixed }]) => [
  {
    target: 'Less HVAC energy than the best fixed schedule',
    measured: `${signed(change(fixed.hvac_kwh, run.hvac_kwh))}, at ${kelvinHours(run).toFixed(2)} against ${kelvinHours(fixed).toFixed(2)} K·h`,
    isMet: run.hvac_kwh < fixed.hvac_kwh,
  },
];

const judgeTariff: Judge = ([{ run }, { run: rule } = { run }]) => {
  const cost = change(rule.hvac_cost, run.hvac_cost);
  const measured = `${signed(cost)}, at ${kelvinHours(run).toFixed(2)} against ${kelvinHours(rule).toFixed(2)} K·h`;
  const target = 'HVAC cost 5 % under that of `rule`, with no more K·h';
  return [{ target, measured, isMet: cost <= -5 && kelvinHours(run) <= kelvinHours(rule) }];
};

const judgeModel: Judge = ([{ run }, { run: planner } = { run }]) => {
  const keys = ['hvac_kwh', 'peak_kw', 'comfort_percent'] as const;
  const changes = keys.map((key) => change(planner[key], run[key]));
  const target = 'HVAC energy, peak and comfort within 1 % of `mpc`';
  return [
    { target, measured: changes.map(signed).join(', '), isMet: changes.every((percent) => Math.abs(percent) <= 1) },
  ];
};

const withRule = async ({ agent }: Context): Promise<[Controller, Controller]> => [agent, { name: 'rule' }];
const variant = (scenario: Place['scenario']): Place => ({ ...ECO_LOOP, scenario });

export const CASES: Case[] = [
  define('replay', "Eco-Loop's agent", ECO_LOOP, judgeReplay, async ({ data }) => [
    { name: 'replay', ...(await readSetpointTable(join(data, 'energyplus/ecoloop-actions.csv'))) },
  ]),
  define('week', 'Eco-Loop week', ECO_LOOP, judgeWeek, withRule),
  define('year', 'Eco-Loop year', { ...variant(ALL_YEAR_BAND), from: '01-01', to: '12-31' }, judgeYear),
  ...BUILDINGS.flatMap(({ id, name, model }) =>
    Object.entries(CLIMATES).flatMap(([city, weather]) =>
      Object.entries(SEASONS).map(([month, dates]) =>
        define(
          `${id}-${city}-${month}`.toLowerCase(),
          `${name}, ${city}, ${month}`,
          { model, weather, ...dates, scenario: ALL_YEAR_BAND },
          judgeAgainstFixed,
        ),
      ),
    ),
  ),
  define('tariff', 'Time-of-use tariff', variant({ tariff: TIME_OF_USE }), judgeTariff, withRule),
  define('llm', 'Language model, no notes', ECO_LOOP, judgeModel, async ({ agent, llm }) => [
    { name: 'llm', file: llm },
    agent,
  ]),
  define('air-only', 'Air sensors only', variant({ sensors: { operative: 'never' } })),
  define('air-learnt', 'Air sensors, operative while learning', variant({ sensors: { operative: 'learning' } })),
  define('noise', '0.3 K of sensor noise', variant({ sensors: { noise_k: 0.3 } })),
  define(
    'thermostat',
    '0.5 °C steps, 24 writes a day',
    variant({ limits: { resolution_c: 0.5, max_writes_per_day: 24 } }),
  ),
];
