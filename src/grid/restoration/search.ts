import type { Network } from '../network/network.ts';
import { branchesAt, farEnd, forestOf, liveBuses, sourcesOf, withClosed } from '../topology/forest.ts';
import { Screen } from './screen.ts';

/** Steps of the search, times the buses. A power flow counts as this many steps. */
const MAX_WORK = 50_000_000;
const FLOW_STEPS = 30;
const SAME_MW = 1e-9;

export type Problem = {
  network: Network;
  /** The branches that may be opened or closed. */
  operable: readonly number[];
  /** Buses that must stay dead, and those that must be supplied. */
  barred: ReadonlySet<number>;
  kept: readonly number[];
  isFeasible(variant: Network): boolean;
};

export type Found = { network: Network | undefined; isExhaustive: boolean };

/**
 * The radial configuration that supplies most load, by the fewest operations. It grows trees from the sources, one
 * section at a time, and gives up on one that fails the screen or can no longer beat the best. Plans of few operations
 * come first, so that a search which runs out of time still has a good one.
 */
export function bestSupply(problem: Problem): Found {
  let best: Search['best'];
  for (const operable of widening(problem)) {
    const search = new Search({ ...problem, operable });
    // Only more load is a reason to disturb more customers.
    search.best = best && { ...best, operations: 0 };
    for (let most = 2; search.run(most) && !search.isSpent; ) most *= 2;
    best = search.best;
    if (search.isSpent) return { network: best?.network, isExhaustive: false };
  }
  return { network: best?.network, isExhaustive: true };
}

/** The switches at the dead buses; then also those of the feeders next to them; then all. */
function widening({ network, operable }: Problem): (readonly number[])[] {
  const live = liveBuses(network);
  const { order, parent } = forestOf(network);
  const feederOf = new Int32Array(order.length);
  for (const bus of order) feederOf[bus] = (parent[parent[bus]!] ?? -1) === -1 ? bus : feederOf[parent[bus]!]!;
  const ends = (branch: number): number[] => [network.branches[branch]!.from, network.branches[branch]!.to];
  const near = operable.filter((branch) => ends(branch).some((bus) => !live[bus]));
  const feeders = new Set(near.flatMap(ends).map((bus) => feederOf[bus]));
  const wider = operable.filter((branch) =>
    ends(branch).some((bus) => parent[bus] !== -1 && feeders.has(feederOf[bus])),
  );
  const rings = [near, [...new Set([...near, ...wider])], operable];
  return rings.filter((ring, at) => ring.length !== rings[at - 1]?.length);
}

/** A switch, seen from the supplied side. `bus` and `section` are beyond it. */
type Door = { branch: number; bus: number; section: number; isClosed: boolean };

class Search {
  best: { network: Network; loadMw: number; operations: number } | undefined;
  readonly #problem: Problem;
  readonly #screen: Screen;
  /** A section is the buses that no operable switch parts, and goes by the index of one of them. */
  readonly #sectionOf: Int32Array;
  readonly #links: number[][];
  readonly #doors: Door[][];
  readonly #loads: Float64Array;
  readonly #meshed: Set<number>;
  readonly #barred: Set<number>;
  readonly #kept: number[];
  readonly #isSupplied: Uint8Array;
  readonly #visitedAt: Int32Array;
  /** By branch: 1 where it is to be closed, -1 open, and 0 undecided. */
  readonly #choice: Int8Array;
  /** The doors of the supplied sections, in the order found. */
  readonly #frontier: Door[] = [];
  #steps = 0;
  #most = 0;
  #wasCut = false;

  constructor(problem: Problem) {
    const { network, barred, kept } = problem;
    const { buses, branches } = network;
    const operable = new Set(problem.operable);
    const fixed = withClosed(network, (branch, now) => now && !operable.has(branch));
    const { root, chords } = forestOf(fixed);
    this.#problem = problem;
    this.#screen = new Screen(network);
    this.#sectionOf = root;
    this.#links = branchesAt(fixed, (branch) => fixed.branches[branch]!.closed);
    this.#meshed = new Set(chords.map((chord) => root[branches[chord]!.from]!));
    this.#barred = new Set([...barred].map((bus) => root[bus]!));
    this.#kept = [...new Set(kept.map((bus) => root[bus]!))];
    this.#doors = buses.map(() => []);
    this.#loads = new Float64Array(buses.length);
    for (const [near, own] of branchesAt(network, (branch) => operable.has(branch)).entries()) {
      this.#loads[root[near]!]! += Math.max(buses[near]!.loadMw, 0);
      for (const branch of own) {
        const bus = farEnd(network, branch, near);
        this.#doors[root[near]!]!.push({ branch, bus, section: root[bus]!, isClosed: branches[branch]!.closed });
      }
    }
    this.#isSupplied = new Uint8Array(buses.length);
    this.#visitedAt = new Int32Array(buses.length);
    this.#choice = new Int8Array(branches.length);
    for (const source of sourcesOf(network)) {
      this.#screen.addSource(source);
      this.#supply(source);
    }
  }

  get isSpent(): boolean {
    return this.#steps * this.#loads.length > MAX_WORK;
  }

  /** True where a plan of more operations might be better. */
  run(most: number): boolean {
    this.#most = most;
    this.#wasCut = false;
    const loadMw = this.#loads.reduce((sum, load, section) => sum + load * this.#isSupplied[section]!, 0);
    this.#decide(0, loadMw, 0);
    return this.#wasCut;
  }

  /** Takes in the section of a bus that the screen already has. */
  #supply(entry: number): void {
    const section = this.#sectionOf[entry]!;
    const reached = new Set([entry]);
    for (const bus of reached) {
      for (const branch of this.#links[bus]!) {
        const next = farEnd(this.#problem.network, branch, bus);
        if (reached.has(next) || this.#sectionOf[next] !== section) continue;
        reached.add(next);
        this.#screen.add(next, branch, this.#meshed.has(section));
      }
    }
    this.#isSupplied[section] = 1;
    this.#frontier.push(...this.#doors[section]!);
  }

  #decide(first: number, loadMw: number, operations: number): void {
    let next = first;
    while (next < this.#frontier.length && this.#choice[this.#frontier[next]!.branch] !== 0) next++;
    const door = this.#frontier[next];
    this.#steps++;
    if (this.isSpent || !this.#mayWin(next, loadMw, operations)) return;
    if (operations > this.#most) this.#wasCut = true;
    else if (!door) this.#judge(loadMw, operations);
    else {
      if (this.#leadsOn(door)) this.#enter(door, next, loadMw, operations + (door.isClosed ? 0 : 1));
      this.#choice[door.branch] = -1;
      this.#decide(next + 1, loadMw, operations + (door.isClosed ? 1 : 0));
      this.#choice[door.branch] = 0;
    }
  }

  #enter({ branch, bus, section }: Door, next: number, loadMw: number, operations: number): void {
    const [busCount, doorCount] = [this.#screen.buses.length, this.#frontier.length];
    this.#choice[branch] = 1;
    this.#screen.add(bus, branch, false);
    this.#supply(bus);
    if (this.#screen.passes()) this.#decide(next + 1, loadMw + this.#loads[section]!, operations);
    this.#screen.buses.length = busCount;
    this.#frontier.length = doorCount;
    this.#isSupplied[section] = 0;
  }

  #leadsOn({ section }: Door): boolean {
    return !this.#isSupplied[section] && !this.#barred.has(section);
  }

  /** Whether it could beat the best, if all that is still in reach were supplied. */
  #mayWin(next: number, loadMw: number, operations: number): boolean {
    const doors = this.#frontier.slice(next);
    let atMostMw = loadMw;
    for (const door of doors) {
      if (!this.#leadsOn(door) || this.#visitedAt[door.section] === this.#steps) continue;
      this.#visitedAt[door.section] = this.#steps;
      atMostMw += this.#loads[door.section]!;
      for (const further of this.#doors[door.section]!) doors.push(further);
    }
    if (this.#kept.some((own) => !this.#isSupplied[own] && this.#visitedAt[own] !== this.#steps)) return false;
    const { best } = this;
    return (
      !best || atMostMw > best.loadMw + SAME_MW || (atMostMw > best.loadMw - SAME_MW && operations < best.operations)
    );
  }

  #judge(loadMw: number, operations: number): void {
    const network = withClosed(this.#problem.network, (branch, now) =>
      this.#choice[branch] === 0 ? now : this.#choice[branch] === 1,
    );
    this.#steps += FLOW_STEPS;
    if (this.#problem.isFeasible(network)) this.best = { network, loadMw, operations };
  }
}
