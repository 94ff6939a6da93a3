import { z } from 'zod';
import { InvalidInput } from '../../core/errors.ts';
import { violationsOf } from '../../grid/flow/violations.ts';
import { findIslands } from '../../grid/network/islands.ts';
import type { LiveNetwork } from '../../grid/network/live.ts';
import type { Network } from '../../grid/network/network.ts';
import { forestOf, pathBetween, pathTo, withClosed } from '../../grid/topology/forest.ts';
import { leastLossJob } from '../../grid/topology/least-loss.ts';
import { compute } from '../compute.ts';
import { defineTool, type ToolContext } from '../tool.ts';
import { heldFaultOf, knownStates, liveNetworkOf, networkInput, networkOf } from './network.ts';
import * as view from './views.ts';

const MAX_LOOPS = 1000;
const rows = z.array(z.int());
const asRows = (branches: number[]): number[] => branches.map((branch) => branch + 1);

const leastLossView = z.object({
  ...view.verdict,
  open_branches: rows.optional(),
  to_close: rows.optional(),
  to_open: rows.optional(),
  losses_mw: z.number().optional(),
  min_vm_pu: z.number().optional(),
  violations: z.array(view.violationView).optional(),
  configurations_tried: z.int().optional(),
});

export const topologyAnalysisTool = defineTool({
  name: 'topology_analysis',
  description:
    'Finds the islands, dead parts, loops and paths of a network as it is switched, and its radial configuration of least loss.',
  input: z.strictObject({
    ...networkInput,
    path: z
      .strictObject({
        from: z.int().optional().describe('by default, the source of "to"'),
        to: z.int().describe("a bus's number"),
      })
      .optional()
      .describe('two buses, to find the closed branches between'),
    least_loss: z.boolean().default(false).describe('also search for the radial configuration of least loss'),
  }),
  output: z.object({
    radial: z.boolean(),
    open_branches: rows,
    islands: z.array(z.object({ buses: rows, energised: z.boolean(), sources: rows, load_mw: z.number() })),
    dead_buses: rows,
    loop_count: z.int(),
    loops: z.array(rows).describe(`the branches of the first ${MAX_LOOPS}; a path between two sources is one`),
    path: rows.nullable().optional().describe('null where there is none'),
    least_loss: leastLossView.optional(),
  }),
  async run(input, context) {
    const live = knownStates(liveNetworkOf(input, context));
    const { network } = live;
    const { buses, branches } = network;
    const ids = (list: number[]): number[] => list.map((bus) => view.busId(network, bus));
    const islands = findIslands(network).islands.map((island) => ({
      buses: ids(island.buses),
      energised: island.references.length > 0,
      sources: ids(island.references),
      load_mw: view.figure(island.buses.reduce((sum, bus) => sum + (buses[bus]?.loadMw ?? 0), 0)),
    }));
    const forest = forestOf(network);
    const loop = (chord: number): number[] => [
      chord,
      ...pathBetween(forest, branches[chord]?.to ?? 0, branches[chord]?.from ?? 0),
    ];
    return {
      radial: forest.chords.length === 0,
      open_branches: branches.flatMap(({ closed }, branch) => (closed ? [] : branch + 1)),
      islands,
      dead_buses: islands.flatMap((island) => (island.energised ? [] : island.buses)),
      loop_count: forest.chords.length,
      loops: forest.chords.slice(0, MAX_LOOPS).map((chord) => asRows(loop(chord))),
      path: input.path && pathOf(network, input.path),
      least_loss: input.least_loss
        ? await reconfigure(networkOf(input, context), live, heldFaultOf(input, context)?.buses ?? [], context)
        : undefined,
    };
  },
});

function pathOf(network: Network, ends: { from?: number; to: number }): number[] | null {
  function indexOf(id: number): number {
    const bus = network.buses.findIndex((own) => own.id === id);
    if (bus < 0) throw new InvalidInput(`path: the case has no bus numbered ${id}`);
    return bus;
  }
  const [from, to] = [ends.from === undefined ? undefined : indexOf(ends.from), indexOf(ends.to)];
  const forest = forestOf(network, from === undefined ? undefined : [from]);
  const root = forest.root[to] ?? -1;
  const isReached = from === undefined ? network.buses[root]?.type === 'reference' : root === from;
  return isReached ? asRows(pathTo(forest, to)) : null;
}

/** A case with no switches named has one on every branch. A faulted or earthed section stays as it is. */
async function reconfigure(
  network: Network,
  { switches }: LiveNetwork,
  faulted: number[],
  context: ToolContext,
): Promise<z.input<typeof leastLossView>> {
  const { warnings, branches } = network;
  const switched = new Set(switches.length > 0 ? switches.map(({ branch }) => branch) : branches.keys());
  const { root } = forestOf(withClosed(network, (branch, now) => now && !switched.has(branch)));
  const earthed = switches.filter((own) => own.earthSwitch !== undefined && own.earthed !== false);
  const unsafe = [
    ...network.buses.flatMap((bus, index) => (faulted.includes(bus.id) ? index : [])),
    ...earthed.flatMap(({ branch }) => branches[branch]?.to ?? []),
  ];
  // To feed a dead section that a closed switch joins to such a one would feed that too.
  const joined = findIslands(network).islands.filter(
    ({ buses, references }) => references.length === 0 && unsafe.some((bus) => buses.includes(bus)),
  );
  const barred = new Set([...unsafe, ...joined.flatMap(({ buses }) => buses)].map((bus) => root[bus]));
  const movable = branches.flatMap(({ from, to }, branch) =>
    switched.has(branch) && !barred.has(root[from]) && !barred.has(root[to]) ? branch : [],
  );
  const found = await compute(context, leastLossJob, network, movable);
  if ('why' in found) return { converged: false, reason: found.why, warnings };
  const { open, flow, tried } = found;
  return {
    converged: true,
    warnings,
    open_branches: asRows(open),
    to_close: branches.flatMap(({ closed }, branch) => (closed || open.includes(branch) ? [] : branch + 1)),
    to_open: asRows(open.filter((branch) => branches[branch]?.closed)),
    losses_mw: view.figure(flow.lossesMw),
    min_vm_pu: view.figure(flow.buses.reduce((least, bus) => (bus.energised ? Math.min(least, bus.vmPu) : least), 2)),
    violations: violationsOf(network, flow).map((violation) => view.showViolation(network, violation)),
    configurations_tried: tried,
  };
}
