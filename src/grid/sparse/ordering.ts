import { Failure } from '../../core/errors.ts';

/** Real networks fill in a few entries for each bus. This many means a graph with no such structure. */
const MAX_ENTRIES = 5_000_000;

/** The nodes in the order of their elimination, and for each the neighbours that it had left by then. */
export type Elimination = { order: number[]; later: number[][] };

/** Takes the node of fewest neighbours each time, which keeps the factors sparse. `links` holds pairs of nodes. */
export function minimumDegree(size: number, links: ArrayLike<number>): Elimination {
  const neighbours: number[][] = Array.from({ length: size }, () => []);
  for (let at = 0; at < links.length; at += 2) {
    const [a, b] = [links[at]!, links[at + 1]!];
    if (a === b || neighbours[a]!.includes(b)) continue;
    neighbours[a]!.push(b);
    neighbours[b]!.push(a);
  }
  // A node is filed again whenever its degree changes, and its older entries are passed over.
  const byDegree: number[][] = [];
  function file(node: number): void {
    const degree = neighbours[node]!.length;
    byDegree[degree] ??= [];
    byDegree[degree].push(node);
  }
  for (let node = size - 1; node >= 0; node--) file(node);

  const order: number[] = [];
  const isDone = new Uint8Array(size);
  const seenAt = new Int32Array(size);
  for (let degree = 0, visit = 0, entries = 0; order.length < size; ) {
    const node = byDegree[degree]?.pop();
    if (node === undefined) degree++;
    if (node === undefined || isDone[node] || neighbours[node]!.length !== degree) continue;
    isDone[node] = 1;
    order.push(node);
    entries += degree;
    if (entries > MAX_ENTRIES) throw new Failure('the network is too large or too densely meshed to solve');
    const clique = neighbours[node]!;
    for (const member of clique) {
      const list = neighbours[member]!;
      list[list.indexOf(node)] = list.at(-1)!;
      list.pop();
      seenAt[member] = ++visit;
      for (const other of list) seenAt[other] = visit;
      for (const other of clique) if (seenAt[other] !== visit) list.push(other);
      file(member);
      degree = Math.min(degree, list.length);
    }
  }
  return { order, later: neighbours };
}
