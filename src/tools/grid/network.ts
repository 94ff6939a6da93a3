import { z } from 'zod';
import { Failure, InvalidInput, NotFound } from '../../core/errors.ts';
import { excerpt } from '../../core/parse.ts';
import { suggestion } from '../../core/suggest.ts';
import { listSome } from '../../core/text.ts';
import type { HeldFault } from '../../core/wiring.ts';
import { findIslands, sourceWarnings } from '../../grid/network/islands.ts';
import { type LiveNetwork, liveNetwork } from '../../grid/network/live.ts';
import { readCase } from '../../grid/network/matpower.ts';
import { type Network, rowIndex, withOpen } from '../../grid/network/network.ts';
import { NeedsSite, type ToolContext } from '../tool.ts';

/** The most that a dead bus's meter reads, as a share of the case's load. */
const NOISE_SHARE = 0.05;

/** The keys of every tool that works on a network. */
export const networkInput = {
  network_id: z.string().optional().describe('a network of the site file; not needed where there is one'),
  open_branches: z
    .array(z.int())
    .optional()
    .describe('rows of the case from 1; all others are then closed, whatever the file or the switches say'),
};
type Choice = { network_id?: string; open_branches?: number[] };

/** The network of `--network`, or the site's as its points show it now, with all that is unknown about it. */
export function liveNetworkOf({ network_id, open_branches }: Choice, context: ToolContext): LiveNetwork {
  return switchedAs(open_branches, asFound(network_id, context).live);
}

function switchedAs(open_branches: number[] | undefined, live: LiveNetwork): LiveNetwork {
  if (!open_branches) return live;
  const open = open_branches.map((row) => rowIndex(row, live.network.branches, 'branch'));
  const overruled = new Set(live.switches.map(({ name, state }) => `${name} (${state})`));
  return {
    ...live,
    network: withOpen(live.network, open),
    switches: live.switches.map((own) => ({ ...own, closed: !open.includes(own.branch) })),
    unknownStates: live.unknownStates.filter((state) => !overruled.has(state)),
  };
}

/** As `liveNetworkOf`, for a study: it refuses an unknown state, and `warnings` names each load that is not measured. */
export function networkOf(choice: Choice, context: ToolContext): Network {
  const { live, written } = asFound(choice.network_id, context);
  const { network, unread } = knownStates(switchedAs(choice.open_branches, withDeadLoads(live, written)));
  const points = unread
    .filter(({ of, quantity }) => of !== 'branch' && quantity !== 'voltage')
    .map(({ point }) => point);
  const warnings = [...network.warnings, ...sourceWarnings(network)];
  if (points.length > 0)
    warnings.push(`no good reading of ${listSome(points, 20)}, so the case file's figure stands in`);
  return { ...network, warnings };
}

/** A dead bus's meter reads nothing, which is neither what it has lost nor what it would draw once supplied. */
function withDeadLoads(live: LiveNetwork, written: Network): LiveNetwork {
  const { islands, islandOf } = findIslands(live.network);
  const silenced = new Set<number>();
  for (const { of, index, quantity, value } of live.readings) {
    if (of !== 'bus' || quantity !== 'power' || islands[islandOf[index] ?? -1]?.references.length !== 0) continue;
    // A meter that shows real load is believed: a switch's state is then wrong or unknown.
    if (Math.abs(value) < NOISE_SHARE * Math.abs(written.buses[index]?.loadMw ?? 0)) silenced.add(index);
  }
  if (silenced.size === 0) return live;
  const buses = live.network.buses.map((own, bus) => (silenced.has(bus) ? (written.buses[bus] ?? own) : own));
  const ids = [...silenced].map((bus) => String(buses[bus]?.id));
  const warning = `there is no supply at bus ${listSome(ids, 20)} now, so the case file's load stands in for the meter's`;
  return { ...live, network: { ...live.network, buses, warnings: [...live.network.warnings, warning] } };
}

export function knownStates(live: LiveNetwork): LiveNetwork {
  if (live.unknownStates.length === 0) return live;
  throw new Failure(
    `the state of ${listSome(live.unknownStates)} is unknown, for want of a good reading; "open_branches" can stand in for the switches`,
  );
}

/** What the envelope holds as faulted on a network of the site. */
export function heldFaultOf({ network_id }: Choice, { data, site, services }: ToolContext): HeldFault | undefined {
  const id = network_id ?? site?.facts().networks?.keys().next().value;
  return data.network || id === undefined ? undefined : services?.fault?.(id);
}

function asFound(id: string | undefined, { data, site }: ToolContext): { live: LiveNetwork; written: Network } {
  if (data.network) {
    if (id !== undefined) throw new InvalidInput('give either --network or "network_id", not both');
    const written = readCase(data.network);
    return {
      written,
      live: liveNetwork({ network: written, switches: [], generators: [], sensors: [] }, () => undefined),
    };
  }
  if (!site) {
    throw Object.assign(new NeedsSite(), {
      message: 'this tool needs --network FILE, or the running daemon of a site',
    });
  }
  const { networks = new Map<string, never>() } = site.facts();
  const names = [...networks.keys()];
  if (names.length === 0) throw new Failure('the site file has no "networks"; add one, or give --network FILE');
  if (id === undefined && names.length > 1) throw new InvalidInput(`"network_id" must name one of ${listSome(names)}`);
  const found = networks.get(id ?? names[0] ?? '');
  if (!found) throw new NotFound(`unknown network "${excerpt(id, 80)}"; ${suggestion(id ?? '', names)}`);
  const good = new Map(site.points().map(({ id, quality, value }) => [id, quality === 'good' ? value : null]));
  return { written: found.network, live: liveNetwork(found, (point) => good.get(point) ?? undefined) };
}
