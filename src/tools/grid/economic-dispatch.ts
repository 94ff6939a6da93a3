import { z } from 'zod';
import { job } from '../../core/job.ts';
import { type Dispatch, type DispatchProblem, economicDispatch } from '../../grid/dispatch/dispatch.ts';
import type { Unit } from '../../grid/dispatch/merit-order.ts';
import { pack } from '../../host/packed-program.ts';
import { compute } from '../compute.ts';
import { defineTool } from '../tool.ts';
import { figure, verdict } from './views.ts';

const MAX_OUTPUTS = 20_000;

export const megawatts = z.number().min(-1e7).max(1e7);
export const money = z.number().min(-1e9).max(1e9);

export const generatorKeys = {
  name: z.string().min(1).max(100).describe("the generator's name"),
  pmin_mw: megawatts.default(0).describe('its least output'),
  pmax_mw: megawatts.describe('its greatest output'),
  cost_per_mwh: money.describe('multiplies the output'),
  cost_per_mw2h: money.min(0).optional().describe('multiplies the square of the output'),
  fixed_cost: money.optional().describe('per hour'),
  ramp_mw_per_min: megawatts.min(0).optional().describe('up or down'),
  initial_mw: megawatts.optional().describe('its output one step before the first period'),
};

const generator = z
  .strictObject(generatorKeys)
  .refine(({ pmin_mw, pmax_mw }) => pmin_mw <= pmax_mw, { path: ['pmin_mw'], error: 'is above "pmax_mw"' });

export function unitFrom(own: z.output<typeof generator>): Unit {
  return {
    name: own.name,
    pMinMw: own.pmin_mw,
    pMaxMw: own.pmax_mw,
    costPerMwh: own.cost_per_mwh,
    costPerMw2h: own.cost_per_mw2h,
    fixedCost: own.fixed_cost,
    rampMwPerMin: own.ramp_mw_per_min,
    initialMw: own.initial_mw,
  };
}

const input = z
  .strictObject({
    load_mw: megawatts.optional().describe('for one period'),
    forecast_mw: z
      .union([z.array(megawatts).min(1), megawatts])
      .optional()
      .describe('the load of each period'),
    step_minutes: z.number().positive().max(1440).default(60).describe('the length of a period'),
    generators: z
      .array(generator)
      .min(1)
      .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, 'two of them have the same name')
      .describe('all of which run'),
  })
  .refine(
    ({ load_mw, forecast_mw }) => (load_mw === undefined) !== (forecast_mw === undefined),
    'give either "load_mw" or "forecast_mw"',
  )
  .refine(
    ({ forecast_mw, generators }) => [forecast_mw].flat().length * generators.length <= MAX_OUTPUTS,
    `periods times generators is over the limit of ${MAX_OUTPUTS}`,
  );

const sharing = z.object({
  marginal_price_per_mwh: z.number().nullable().describe('null where no generator can move'),
  dispatch: z.array(z.object({ name: z.string(), output_mw: z.number() })),
});

/** Only for a solver thread, as it loads HiGHS. */
export async function dispatchWithHighs(problem: DispatchProblem): Promise<Dispatch> {
  const { solve } = await import('../../host/highs.ts');
  return economicDispatch(problem, (program) => solve(pack(program)));
}
export const dispatchJob = job(import.meta.url, { dispatchWithHighs });

export const economicDispatchTool = defineTool({
  name: 'economic_dispatch',
  description:
    'Shares a load among generators at the least cost, within their limits and ramps, and gives the marginal price.',
  input,
  output: z.object({
    ...verdict,
    total_cost: z.number().optional().describe('of all periods; the price and dispatch beside it are of the first'),
    ...sharing.partial().shape,
    periods: z.array(z.object({ load_mw: z.number(), cost: z.number(), ...sharing.shape })).optional(),
  }),
  async run({ load_mw, forecast_mw, step_minutes, generators }, context) {
    const loadsMw = [forecast_mw ?? load_mw ?? []].flat();
    const units = generators.map(unitFrom);
    const warnings = context.data.network ? ['the network is not used; optimal_power_flow dispatches on one'] : [];
    const result = await compute(context, dispatchJob, { units, loadsMw, stepMinutes: step_minutes });
    if (!result.feasible) return { converged: false, reason: `infeasible: ${result.why}`, warnings };
    const periods = result.periods.map(({ cost, pricePerMwh, outputsMw }, period) => ({
      load_mw: loadsMw[period] ?? Number.NaN,
      cost: figure(cost),
      marginal_price_per_mwh: pricePerMwh === undefined ? null : figure(pricePerMwh),
      dispatch: units.map(({ name }, index) => ({ name, output_mw: figure(outputsMw[index] ?? Number.NaN) })),
    }));
    return {
      converged: true,
      warnings,
      total_cost: figure(result.totalCost),
      marginal_price_per_mwh: periods[0]?.marginal_price_per_mwh,
      dispatch: periods[0]?.dispatch,
      periods: forecast_mw === undefined ? undefined : periods,
    };
  },
});
