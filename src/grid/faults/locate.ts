import { describeBranch, type Network } from '../network/network.ts';
import { type Forest, forestOf, pathTo } from '../topology/forest.ts';

export type Evidence = {
  /** By branch, whether fault current passed. A branch that is absent has no indicator, or no reading. */
  indicators: ReadonlyMap<number, boolean>;
  /** Those with a switch at the `from` end, where the indicator is too. Any other has it at the end that feeds it. */
  switched: ReadonlySet<number>;
  /** From the feeding end of `branch` to the fault, give or take the share `tolerance`. */
  reactance?: { ohm: number; branch: number; tolerance: number };
};

/** `wrong` are the indicators that are wrong if the fault is here. `along` is from the `from` end, from 0 to 1. */
export type Place = { branch: number; wrong: number[]; along?: number };

/** `places` explain the evidence best. `unlikely` ones need one wrong indicator, where `places` need none. */
export type Location = { places: Place[]; unlikely: Place[] } | { why: string };

/** Locates one fault on a radial network, which is given as it was switched when the fault came. */
export function locateFault(network: Network, evidence: Evidence): Location {
  const { indicators, reactance } = evidence;
  const forest = forestOf(network);
  const isLive = (bus: number): boolean => network.buses[forest.root[bus]!]!.type === 'reference';
  const loop = forest.chords.find((chord) => isLive(network.branches[chord]!.from));
  if (loop !== undefined)
    return { why: `${describeBranch(network, loop)} closes a loop, and the method needs a radial network` };
  const lit = [...indicators.keys()].filter((branch) => indicators.get(branch));
  if (lit.length === 0 && !reactance) return { why: 'no indicator shows a fault, and no reactance is given' };

  // By bus, how many indicators are wrong if the fault current came just as far as there.
  const wrongAt = new Int32Array(network.buses.length).fill(lit.length);
  const change = (branch: number): number => (indicators.has(branch) ? (indicators.get(branch) ? -1 : 1) : 0);
  for (const bus of forest.order) {
    if (forest.feed[bus] !== -1) wrongAt[bus] = wrongAt[forest.parent[bus]!]! + change(forest.feed[bus]!);
  }
  const measure = reactance && ruler(network, forest, reactance);
  const fitting = network.branches.flatMap(({ from, to, closed }, branch): Place[] => {
    // Behind an open switch, a line is live from its other end.
    const isSwitched = evidence.switched.has(branch);
    const near = forest.feed[to] === branch ? from : to;
    const last = isSwitched || near === from ? to : from;
    if (!(closed || isSwitched) || !isLive(near) || wrongAt[last]! > 1) return [];
    const share = measure?.(branch, near);
    if (measure && share === undefined) return [];
    const passed = new Set(pathTo(forest, last));
    const wrong = [...new Set([...lit, ...passed])].filter((one) => indicators.get(one) === !passed.has(one));
    return [{ branch, wrong, along: share === undefined || near === from ? share : 1 - share }];
  });

  const [exact, others] = [0, 1].map((count) => fitting.filter(({ wrong }) => wrong.length === count)) as [
    Place[],
    Place[],
  ];
  if (exact.length > 0) return { places: exact, unlikely: others };
  if (others.length > 0) return { places: others, unlikely: [] };
  if (indicators.size === 0) return { why: 'the reactance reaches past the end of every line that the relay feeds' };
  const causes = `there may be several faults, or a wrong switch state${reactance ? ' or reactance' : ''}`;
  return { why: `no one place fits, even with one indicator wrong: ${causes}` };
}

/** Gives how far into a branch, from its feeding bus, the reactance reaches; undefined where it ends elsewhere. */
function ruler(
  { buses, branches, baseMva }: Network,
  { order, feed, parent }: Forest,
  { ohm, branch: first, tolerance }: NonNullable<Evidence['reactance']>,
): (branch: number, near: number) => number | undefined {
  const { from, to } = branches[first]!;
  const measured = (ohm * baseMva) / buses[feed[to] === first ? from : to]!.baseKv ** 2;
  const reach = new Float64Array(buses.length).fill(Number.NaN);
  for (const bus of order) {
    if (feed[bus] !== -1) reach[bus] = (feed[bus] === first ? 0 : reach[parent[bus]!]!) + branches[feed[bus]!]!.x;
  }
  return (branch, near) => {
    const { x } = branches[branch]!;
    const start = branch === first ? 0 : reach[near]!;
    const isWithin = measured * (1 + tolerance) >= start && measured * (1 - tolerance) <= start + x;
    if (!isWithin) return undefined;
    return x > 0 ? Math.min(1, Math.max(0, (measured - start) / x)) : 0;
  };
}
