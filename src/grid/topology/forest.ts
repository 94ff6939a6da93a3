import type { Network } from '../network/network.ts';

/**
 * Trees of closed branches, grown from the sources and then over the dead parts. By bus: `feed` is the branch towards
 * its `root` and `parent` the bus beyond that, both -1 at a root. `order` has every bus after its parent. Each of the
 * `chords` closes a loop, or joins two sources.
 */
export type Forest = { feed: Int32Array; parent: Int32Array; root: Int32Array; order: number[]; chords: number[] };

export function sourcesOf({ buses }: Network): number[] {
  return buses.flatMap(({ type }, bus) => (type === 'reference' ? bus : []));
}

/** By bus, the branches that pass a test. One that ends at a bus out of service never does. */
export function branchesAt({ buses, branches }: Network, has: (branch: number) => boolean): number[][] {
  const at = buses.map((): number[] => []);
  for (const [branch, { from, to }] of branches.entries()) {
    if (!has(branch) || buses[from]!.type === 'isolated' || buses[to]!.type === 'isolated') continue;
    at[from]!.push(branch);
    at[to]!.push(branch);
  }
  return at;
}

export function farEnd({ branches }: Network, branch: number, bus: number): number {
  const { from, to } = branches[branch]!;
  return from === bus ? to : from;
}

export function forestOf(network: Network, roots = sourcesOf(network)): Forest {
  const at = branchesAt(network, (branch) => network.branches[branch]!.closed);
  const column = (): Int32Array => new Int32Array(at.length).fill(-1);
  const [feed, parent, root] = [column(), column(), column()];
  const order: number[] = [];
  const chords = new Set<number>();
  function grow(starts: number[]): void {
    const queue = [...starts];
    for (const bus of starts) root[bus] = bus;
    for (const bus of queue) {
      order.push(bus);
      for (const branch of at[bus]!) {
        const next = farEnd(network, branch, bus);
        if (branch === feed[bus]) continue;
        if (root[next] !== -1) chords.add(branch);
        else [feed[next], parent[next], root[next], queue[queue.length]] = [branch, bus, root[bus]!, next];
      }
    }
  }
  grow(roots);
  for (let bus = 0; bus < at.length; bus++) if (root[bus] === -1) grow([bus]);
  return { feed, parent, root, order, chords: [...chords].sort((a, b) => a - b) };
}

/** The branches from its root to a bus. */
export function pathTo({ feed, parent }: Forest, bus: number): number[] {
  const path: number[] = [];
  for (let at = bus; feed[at] !== -1; at = parent[at]!) path.push(feed[at]!);
  return path.reverse();
}

/** The branches of the forest from one bus to another. Between two trees, it goes by way of their roots. */
export function pathBetween(forest: Forest, from: number, to: number): number[] {
  const [up, down] = [pathTo(forest, from), pathTo(forest, to)];
  let shared = 0;
  while (shared < up.length && up[shared] === down[shared]) shared++;
  return [...up.slice(shared).reverse(), ...down.slice(shared)];
}

/** The same network, closed just where a test says so. */
export function withClosed(network: Network, isClosed: (branch: number, now: boolean) => boolean): Network {
  const branches = network.branches.map((branch, index) =>
    isClosed(index, branch.closed) === branch.closed ? branch : { ...branch, closed: !branch.closed },
  );
  return { ...network, branches };
}

/** By bus, whether closed branches join it to a source. */
export function liveBuses(network: Network): boolean[] {
  return [...forestOf(network).root].map((root) => network.buses[root]!.type === 'reference');
}
