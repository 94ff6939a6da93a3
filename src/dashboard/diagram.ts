// A network as it stands, for its one-line diagram.
import type { Operations } from '../api/operations.ts';
import { NotFound } from '../core/errors.ts';
import { findIslands } from '../grid/network/islands.ts';
import { type LiveNetwork, liveNetwork } from '../grid/network/live.ts';

/** `from` and `to` index `buses`. `usually_closed` is the case file's word, and null is what is not known. */
export type DiagramBranch = {
  from: number;
  to: number;
  usually_closed: boolean;
  closed: boolean | null;
  switch?: { name: string; point: string; saw_fault: boolean; earthed: boolean | null };
};

export type DiagramBus = {
  id: number;
  is_source: boolean;
  /** By the switches' states. It is `unknown` where it depends on one that gives no good reading. */
  supply: 'fed' | 'unfed' | 'unknown';
  is_faulted: boolean;
  /** Absent where there is no such sensor, and null where it gives no good reading. */
  voltage_pu?: number | null;
  load_mw?: number | null;
  generators: { name: string; power_mw?: number | null }[];
};

export type Diagram = { buses: DiagramBus[]; branches: DiagramBranch[] };

export function diagramOf(operations: Operations, { id }: { id: string }): Diagram {
  const site = operations.site().facts.networks?.get(id);
  if (!site) throw new NotFound(`unknown network "${id}"`);
  const live = liveNetwork(site, (point) => operations.point(point).value ?? undefined);
  const switches = new Map(live.switches.map((own) => [own.branch, own]));
  const branches = site.network.branches.map(({ from, to, closed }, index): DiagramBranch => {
    const own = switches.get(index);
    if (!own) return { from, to, usually_closed: closed, closed };
    const earthed = own.earthSwitch === undefined ? false : (own.earthed ?? null);
    const marks = { name: own.name, point: own.state, saw_fault: own.sawFault === true, earthed };
    return { from, to, usually_closed: closed, closed: own.closed ?? null, switch: marks };
  });
  const [surely, perhaps] = [fedBuses(live, branches, false), fedBuses(live, branches, true)];
  const readings = new Map(
    [...live.readings, ...live.unread.map((sensor) => ({ ...sensor, value: null }))].map(
      ({ of, index, quantity, value }) => [`${of} ${index} ${quantity}`, value],
    ),
  );
  const faulted = operations.faults.held(id)?.buses ?? [];
  const generators = Map.groupBy(live.generators, ({ generator }) => live.network.generators[generator]?.bus);
  const buses = live.network.buses.map(
    (bus, index): DiagramBus => ({
      id: bus.id,
      is_source: bus.type === 'reference',
      supply: surely.has(index) ? 'fed' : perhaps.has(index) ? 'unknown' : 'unfed',
      is_faulted: faulted.includes(bus.id),
      voltage_pu: readings.get(`bus ${index} voltage`),
      load_mw: readings.get(`bus ${index} power`),
      generators: (generators.get(index) ?? []).map(({ name, generator }) => ({
        name,
        power_mw: readings.get(`generator ${generator} power`),
      })),
    }),
  );
  return { buses, branches };
}

function fedBuses({ network }: LiveNetwork, states: DiagramBranch[], isUnknownClosed: boolean): Set<number> {
  const branches = network.branches.map((branch, at) => ({ ...branch, closed: states[at]?.closed ?? isUnknownClosed }));
  const { islands } = findIslands({ ...network, branches });
  return new Set(islands.flatMap(({ buses, references }) => (references.length > 0 ? buses : [])));
}
