import { z } from 'zod';
import { optimalFlowJob } from '../../grid/opf/optimal-flow.ts';
import { compute } from '../compute.ts';
import { defineTool } from '../tool.ts';
import { networkInput, networkOf } from './network.ts';
import * as view from './views.ts';

const figures = z.object({
  total_cost: z.number().describe('per hour'),
  losses_mw: z.number(),
  dispatch: z.array(
    z.object({
      generator: z.int(),
      bus: z.int(),
      output_mw: z.number(),
      q_mvar: z.number().optional(),
      vm_pu: z.number().optional(),
    }),
  ),
  congested_branches: z.array(z.int()).describe('those at their rating'),
  buses: z.array(view.busView.extend({ price_per_mwh: z.number().nullable() })),
  branches: z.array(view.branchView),
});

export const optimalPowerFlowTool = defineTool({
  name: 'optimal_power_flow',
  description: "Finds the cheapest dispatch of a network's generators within its limits, and the price at each bus.",
  input: z.strictObject({
    ...networkInput,
    method: z.enum(['dc', 'ac']).default('ac').describe('dc leaves out losses, voltages and reactive power'),
  }),
  output: z.object({ ...view.verdict, ...figures.partial().shape }),
  async run(input, context) {
    const network = networkOf(input, context);
    const { warnings } = network;
    const best = await compute(context, optimalFlowJob, network, input.method);
    if (!best.converged) return { converged: false, reason: best.why, warnings };
    const buses = view.showBuses(network, best.buses).map((bus, index) => {
      const price = best.buses[index]?.pricePerMwh;
      return { ...bus, price_per_mwh: price === undefined ? null : view.figure(price, 5) };
    });
    const branches = view.showBranches(network, best.branches);
    return {
      converged: true,
      warnings,
      total_cost: view.figure(best.totalCost, 4),
      losses_mw: view.figure(best.lossesMw),
      dispatch: best.generators.map(({ pMw, qMvar }, index) => {
        const bus = network.generators[index]?.bus ?? -1;
        const ac = input.method === 'ac' && { q_mvar: view.figure(qMvar, 6), vm_pu: buses[bus]?.vm_pu ?? undefined };
        return { generator: index + 1, bus: view.busId(network, bus), output_mw: view.figure(pMw, 6), ...ac };
      }),
      congested_branches: branches.filter((own) => (own.loading_percent ?? 0) > 99.99).map(({ branch }) => branch),
      buses,
      branches,
    };
  },
});
