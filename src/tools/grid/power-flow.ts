import { z } from 'zod';
import { listSome } from '../../core/text.ts';
import { powerFlowJob } from '../../grid/flow/power-flow.ts';
import { violationsOf } from '../../grid/flow/violations.ts';
import { compute } from '../compute.ts';
import { defineTool } from '../tool.ts';
import { networkInput, networkOf } from './network.ts';
import * as view from './views.ts';

export const reactiveLimits = z.boolean().default(false).describe('hold generators within their reactive limits');

const figures = z.object({
  iterations: z.int(),
  losses_mw: z.number(),
  lost_load_mw: z.number(),
  dead_buses: z.array(z.int()).describe('those with no path to a source'),
  violations: z.array(view.violationView),
  buses: z.array(view.busView),
  branches: z.array(view.branchView),
  generators: z.array(z.object({ generator: z.int(), bus: z.int(), p_mw: z.number(), q_mvar: z.number() })),
});

export const powerFlowTool = defineTool({
  name: 'power_flow',
  description:
    'Solves the AC power flow of a network: voltages, flows, losses, and what is over a limit or unsupplied.',
  input: z.strictObject({ ...networkInput, reactive_limits: reactiveLimits }),
  output: z.object({ ...view.verdict, ...figures.partial().shape }),
  async run(input, context) {
    const network = networkOf(input, context);
    const { warnings } = network;
    const flow = await compute(context, powerFlowJob, network, { reactiveLimits: input.reactive_limits });
    if (!flow.converged) return { converged: false, reason: flow.why, warnings };
    const buses = view.showBuses(network, flow.buses);
    const overdrawn = network.generators.flatMap(({ pMaxMw }, index) => {
      const outputMw = view.figure(flow.generators[index]?.pMw ?? 0, 3);
      return outputMw > Math.max(pMaxMw, 0) + 1e-3 ? `generator ${index + 1} (${outputMw} of ${pMaxMw} MW)` : [];
    });
    return {
      converged: true,
      warnings: overdrawn.length > 0 ? [...warnings, `output is over Pmax at ${listSome(overdrawn)}`] : warnings,
      iterations: flow.iterations,
      losses_mw: view.figure(flow.lossesMw),
      lost_load_mw: view.figure(flow.unservedMw),
      dead_buses: buses.filter(({ vm_pu }) => vm_pu === null).map(({ id }) => id),
      violations: violationsOf(network, flow).map((violation) => view.showViolation(network, violation)),
      buses,
      branches: view.showBranches(network, flow.branches),
      generators: flow.generators.map(({ pMw, qMvar }, index) => ({
        generator: index + 1,
        bus: view.busId(network, network.generators[index]?.bus ?? -1),
        p_mw: view.figure(pMw),
        q_mvar: view.figure(qMvar),
      })),
    };
  },
});
