import { listSome } from '../../core/text.ts';
import type { Network } from './network.ts';

/** `references` are the buses that hold its voltage and make up its balance. With none, the island is dead. */
export type Island = { buses: number[]; references: number[] };

/**
 * The parts that closed branches join, and the part of each bus. Generators keep a part alive only where it has a
 * reference bus. If that bus has none in service, the largest generator that holds a voltage stands in.
 */
export function findIslands({ buses, branches, generators }: Network): { islands: Island[]; islandOf: Int32Array } {
  const parents = new Int32Array(buses.length).map((_, bus) => bus);
  function root(start: number): number {
    let bus = start;
    while (parents[bus] !== bus) bus = parents[bus] = parents[parents[bus]!]!;
    return bus;
  }
  for (const { from, to, closed } of branches) {
    if (!closed || buses[from]!.type === 'isolated' || buses[to]!.type === 'isolated') continue;
    const [a, b] = [root(from), root(to)];
    parents[Math.max(a, b)] = Math.min(a, b);
  }

  const islands: Island[] = [];
  const islandOf = new Int32Array(buses.length);
  const hasReference = new Set<number>();
  for (let bus = 0; bus < buses.length; bus++) {
    const first = root(bus);
    const island = first === bus ? islands.push({ buses: [], references: [] }) - 1 : islandOf[first]!;
    islandOf[bus] = island;
    islands[island]!.buses.push(bus);
    if (buses[bus]!.type === 'reference') hasReference.add(island);
  }

  const largest = new Map<number, { bus: number; pMaxMw: number }>();
  for (const generator of generators) {
    if (!generator.inService) continue;
    const { bus, pMaxMw } = generator;
    const island = islandOf[bus]!;
    const { references } = islands[island]!;
    if (buses[bus]!.type === 'reference' && !references.includes(bus)) references.push(bus);
    if (buses[bus]!.type === 'pv' && pMaxMw > (largest.get(island)?.pMaxMw ?? -Infinity))
      largest.set(island, generator);
  }
  for (const [island, { bus }] of largest) {
    const { references } = islands[island]!;
    if (references.length === 0 && hasReference.has(island)) references.push(bus);
  }
  return { islands, islandOf };
}

/** Where a study does not take the buses of type 3 as one source to an island, which is what a reader expects. */
export function sourceWarnings(network: Network): string[] {
  const { buses } = network;
  const named = (list: number[]): string => `bus ${listSome(list.map((bus) => String(buses[bus]!.id)))}`;
  return findIslands(network).islands.flatMap(({ buses: members, references }) => {
    if (references.length > 1) {
      return `the sources at ${named(references)} are joined, and their angles in the case fix how they share the load; give type 2 to one whose output can be set`;
    }
    const sources = members.filter((bus) => buses[bus]!.type === 'reference');
    if (sources.length === 0 || references.some((bus) => sources.includes(bus))) return [];
    const outcome = references.length === 0 ? 'it supplies nothing' : `${named(references)} makes up the balance`;
    return `the source at ${named(sources)} has no generator in service, so ${outcome}`;
  });
}
