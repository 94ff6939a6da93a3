import { z } from 'zod';
import { Failure, InvalidInput } from '../../core/errors.ts';
import { listSome } from '../../core/text.ts';
import { type Evidence, locateFault, type Place } from '../../grid/faults/locate.ts';
import type { LiveNetwork } from '../../grid/network/live.ts';
import { type Network, rowIndex } from '../../grid/network/network.ts';
import { forestOf, sourcesOf, withClosed } from '../../grid/topology/forest.ts';
import { defineTool, type ToolContext } from '../tool.ts';
import { heldFaultOf, liveNetworkOf, networkInput } from './network.ts';
import * as view from './views.ts';

const rows = z.array(z.int());

const input = z.strictObject({
  ...networkInput,
  indicated: rows.optional().describe("the branches whose indicators saw the fault; by default, as the site's show"),
  unknown: rows.default([]).describe('branches with no indicator, or none to be trusted'),
  reactance_ohm: z.number().nonnegative().optional().describe('to the fault: primary, positive sequence'),
  measured_at: z.int().optional().describe("the relay's branch; by default, the one that leaves the source"),
  tolerance_percent: z.number().min(0).max(50).default(5).describe('of the reactance'),
  ohm_per_km: z.number().positive().optional().describe("the lines' reactance, to give the distance in km"),
});
type Input = z.output<typeof input>;

const placeView = z.object({
  branch: z.int(),
  from: z.int(),
  to: z.int(),
  along_percent: z.number().optional().describe('from its "from" bus, by the reactance'),
  wrong_indicator: z.int().optional().describe('the branch whose indicator is wrong, if the fault is here'),
});

export const faultLocationTool = defineTool({
  name: 'fault_location',
  description: "Locates a fault on a radial network, from its fault indicators and a relay's measured reactance.",
  input,
  output: z.object({
    ...view.verdict,
    places: z.array(placeView).describe('the branches that fit best'),
    also_possible: z.array(placeView).describe('those that fit if one indicator is wrong'),
    distance_km: z.number().optional(),
  }),
  run(given, context) {
    const live = liveNetworkOf(given, context);
    const { network, indicators } = atTheFault(given, live, context);
    const { warnings } = network;
    const switched = new Set(live.switches.map(({ branch }) => branch));
    const found = locateFault(network, { indicators, switched, reactance: reactanceOf(given, network, indicators) });
    if ('why' in found) return { converged: false, reason: found.why, warnings, places: [], also_possible: [] };
    const show = ({ branch, wrong: [wrong], along }: Place): z.input<typeof placeView> => ({
      branch: branch + 1,
      from: view.busId(network, network.branches[branch]?.from ?? -1),
      to: view.busId(network, network.branches[branch]?.to ?? -1),
      along_percent: along === undefined ? undefined : view.figure(100 * along, 2),
      wrong_indicator: wrong === undefined ? undefined : wrong + 1,
    });
    const { reactance_ohm: ohm, ohm_per_km: perKm } = given;
    return {
      converged: true,
      warnings: [...warnings, ...doubtsAbout(found.places)],
      places: found.places.map(show),
      also_possible: found.unlikely.map(show),
      distance_km: ohm === undefined || perKm === undefined ? undefined : view.figure(ohm / perKm, 3),
    };
  },
});

function doubtsAbout(places: Place[]): string[] {
  if (places.some(({ wrong }) => wrong.length > 0)) return ['no place fits unless one indicator is wrong'];
  return places.length > 1 ? [`nothing that is known tells these ${places.length} branches apart`] : [];
}

/** A held fault tells how things stood, whatever has reset or been switched since. */
function atTheFault(
  given: Input,
  live: LiveNetwork,
  context: ToolContext,
): Pick<Evidence, 'indicators'> & { network: Network } {
  const { network, switches } = live;
  const branchOf = (row: number): number => rowIndex(row, network.branches, 'branch');
  const indicated = given.indicated && new Set(given.indicated.map(branchOf));
  const held = heldFaultOf(given, context);
  const indicators = new Map<number, boolean>();
  const closed = new Map<number, boolean | undefined>();
  if (switches.length === 0 && indicated) for (const branch of network.branches.keys()) indicators.set(branch, false);
  for (const { name, branch, faultIndicator, sawFault, closed: now } of switches) {
    const kept = held?.blind.includes(name) ? undefined : held?.lit.includes(name);
    const isLit = indicated ? false : held ? kept : sawFault;
    if (faultIndicator !== undefined && isLit !== undefined) indicators.set(branch, isLit);
    closed.set(branch, held && !given.open_branches ? !held.open.includes(name) : now);
  }
  for (const branch of indicated ?? []) indicators.set(branch, true);
  for (const row of given.unknown) indicators.delete(branchOf(row));

  // A switch that carried the fault was closed, though it may have tripped since.
  for (const { branch } of switches) if (indicators.get(branch)) closed.set(branch, true);
  const unknown = switches.filter(({ branch }) => closed.get(branch) === undefined).map(({ name }) => name);
  if (unknown.length > 0)
    throw new Failure(`the state of ${listSome(unknown)} is unknown; "open_branches" can stand in for the switches`);
  return { indicators, network: withClosed(network, (branch, now) => closed.get(branch) ?? now) };
}

function reactanceOf(given: Input, network: Network, indicators: Evidence['indicators']): Evidence['reactance'] {
  const { reactance_ohm: ohm, measured_at: row } = given;
  if (ohm === undefined) return undefined;
  const { feed, parent } = forestOf(network);
  const sources = sourcesOf(network);
  const heads = [...feed].filter((_, bus) => sources.includes(parent[bus] ?? -1));
  const [only, other] = heads.length > 1 ? heads.filter((head) => indicators.get(head)) : heads;
  const branch =
    row === undefined ? (other === undefined ? only : undefined) : rowIndex(row, network.branches, 'branch');
  if (branch === undefined)
    throw new InvalidInput('"measured_at" must give the branch where the reactance was measured');
  if (!feed.includes(branch)) throw new InvalidInput(`measured_at: branch ${branch + 1} is open, or closes a loop`);
  const { from = -1, to = -1 } = network.branches[branch] ?? {};
  if (!network.buses[from]?.baseKv || !network.buses[to]?.baseKv)
    throw new InvalidInput(`the case gives no baseKV at branch ${branch + 1}, so ohms cannot be placed on it`);
  return { ohm, branch, tolerance: given.tolerance_percent / 100 };
}
