import { z } from 'zod';
import { InvalidInput } from '../../core/errors.ts';
import { listSome } from '../../core/text.ts';
import { estimateStateJob } from '../../grid/estimation/estimate.ts';
import type { Measurement } from '../../grid/estimation/measurement.ts';
import { assumedMeasurements, siteMeasurements } from '../../grid/estimation/sources.ts';
import { type Network, rowIndex } from '../../grid/network/network.ts';
import { compute } from '../compute.ts';
import { defineTool } from '../tool.ts';
import { knownStates, liveNetworkOf, networkInput } from './network.ts';
import * as view from './views.ts';

const quantity = z.enum(['vm_pu', 'p_mw', 'q_mvar', 'i_ka']);
const measurement = z.strictObject({
  name: z.string().max(200).optional().describe('what the result calls it'),
  quantity: quantity.describe('what is measured; a current only on a branch'),
  bus: z.int().optional().describe('power here is what the bus draws: load less generation'),
  branch: z.int().optional().describe('a row of the case from 1; power here flows into the branch'),
  end: z.enum(['from', 'to']).optional().describe('of the branch; "from" by default'),
  value: z.number().describe('in the unit that the quantity names'),
  sigma: z.number().min(1e-9).describe('the standard deviation, in the unit of the value'),
});

const badDatum = z.object({
  name: z.string(),
  quantity,
  bus: z.int(),
  branch: z.int().optional(),
  value: z.number(),
  estimate: z.number(),
  normalised_residual: z.number(),
  could_also_be: z.array(z.string()),
});

const figures = z.object({
  unobservable_buses: z.array(z.int()),
  bad_data: z.array(badDatum).describe('left out of the estimate'),
  unchecked: z.array(z.string()).describe('measurements whose error nothing would show'),
  chi_square: z.number(),
  degrees_of_freedom: z.int(),
  losses_mw: z.number(),
  buses: z.array(view.busView),
  branches: z.array(view.branchView),
});

export const stateEstimationTool = defineTool({
  name: 'state_estimation',
  description: "Estimates a network's voltages and flows from its measurements, and names those that are wrong.",
  input: z.strictObject({
    ...networkInput,
    measurements: z.array(measurement).max(200_000).optional().describe("by default, the site's live points"),
    assume: z.enum(['nothing', 'empty_buses', 'case_loads']).default('nothing').describe('where a bus has no meter'),
  }),
  output: z.object({ ...view.verdict, ...figures.partial().shape }),
  async run(input, context) {
    if (context.data.network && !input.measurements) throw new InvalidInput('with --network, give "measurements"');
    const live = knownStates(liveNetworkOf(input, context));
    const { network } = live;
    const measured = input.measurements ? locate(input.measurements, network) : siteMeasurements(live);
    const assumed = input.assume === 'nothing' ? [] : assumedMeasurements(network, measured, input.assume);
    const estimate = await compute(context, estimateStateJob, network, [...measured, ...assumed]);

    const warnings = [...network.warnings];
    const unread = input.measurements ? [] : live.unread.map(({ point }) => point);
    if (unread.length > 0) warnings.push(`no good reading of ${listSome(unread, 20)}, which the estimate does without`);
    if (assumed.length > 0) warnings.push(`${assumed.length} figures are the case file's, and not measured`);
    if (!estimate.converged) {
      const unobservable_buses = estimate.unobservable.map((bus) => view.busId(network, bus));
      return { converged: false, reason: estimate.why, warnings, unobservable_buses };
    }
    for (const { measurement, rivals } of estimate.badData) {
      const others = listSome(rivals.map(({ name }) => name));
      if (others)
        warnings.push(`${measurement.name} was left out; if ${others} is wrong instead, so is the estimate near it`);
    }
    return {
      converged: true,
      warnings,
      bad_data: estimate.badData.map(({ measurement: own, estimate, residual, rivals }) => ({
        ...own,
        bus: view.busId(network, own.bus),
        branch: own.branch === undefined ? undefined : own.branch + 1,
        estimate: view.figure(estimate),
        normalised_residual: view.figure(residual),
        could_also_be: rivals.map(({ name }) => name),
      })),
      unchecked: estimate.unchecked.map(({ name }) => name),
      chi_square: view.figure(estimate.objective),
      degrees_of_freedom: estimate.redundancy,
      losses_mw: view.figure(estimate.lossesMw),
      buses: view.showBuses(network, estimate.buses),
      branches: view.showBranches(network, estimate.branches),
    };
  },
});

function locate(given: z.output<typeof measurement>[], { buses, branches }: Network): Measurement[] {
  const indices = new Map(buses.map(({ id }, index) => [id, index]));
  return given.map(({ name, quantity, bus: id, branch: row, end, value, sigma }, position) => {
    function refuse(why: string): never {
      throw new InvalidInput(`measurements.${position}: ${why}`);
    }
    if ((id === undefined) === (row === undefined)) refuse('it needs either "bus" or "branch"');
    if (row === undefined) {
      if (quantity === 'i_ka' || end) refuse('a current or an "end" needs a "branch"');
      const bus = indices.get(id ?? -1) ?? refuse(`the case has no bus ${id}`);
      return { name: name ?? `${quantity} at bus ${id}`, quantity, bus, value, sigma };
    }
    if (quantity === 'vm_pu') refuse('a voltage needs a "bus"');
    const [branch, side] = [rowIndex(row, branches, 'branch'), end ?? 'from'];
    const bus = branches[branch]?.[side] ?? -1;
    return { name: name ?? `${quantity} at the ${side} end of branch ${row}`, quantity, bus, branch, value, sigma };
  });
}
