import type { Diagram } from '../diagram.ts';

export const CELL = { width: 190, height: 130, margin: 50, bar: 17 };

export type Spot = { x: number; y: number };

/** `middle` is where its switch stands. */
type Wire = { path: string; middle: Spot };

export type Layout = { spots: Spot[]; wires: Wire[]; width: number; height: number };

/** Feeders run from left to right, as the case file has them closed, so no bus moves when a switch does. */
export function layOut({ buses, branches }: Diagram): Layout {
  const links = buses.map((): { branch: number; bus: number }[] => []);
  for (const [branch, { from, to, usually_closed }] of branches.entries()) {
    if (!usually_closed) continue;
    links[from]?.push({ branch, bus: to });
    links[to]?.push({ branch, bus: from });
  }
  const spots: Spot[] = [];
  const children = buses.map((): number[] => []);
  const [reached, tree] = [new Set<number>(), new Set<number>()];
  let rows = 0;
  function place(bus: number, column: number, row: number): void {
    spots[bus] = { x: CELL.margin + column * CELL.width, y: CELL.margin + row * CELL.height };
    for (const [index, child] of children[bus]?.entries() ?? []) place(child, column + 1, index === 0 ? row : rows++);
  }
  const sources = [...buses.keys()].filter((bus) => buses[bus]?.is_source);
  for (const roots of [sources, ...[...buses.keys()].map((bus) => [bus])]) {
    const queue = roots.filter((root) => !reached.has(root));
    const fresh = [...queue];
    for (const root of fresh) reached.add(root);
    for (const parent of queue) {
      for (const { branch, bus } of links[parent] ?? []) {
        if (reached.has(bus)) continue;
        reached.add(bus);
        tree.add(branch);
        children[parent]?.push(bus);
        queue.push(bus);
      }
    }
    for (const root of fresh) place(root, 0, rows++);
  }
  const wires = branches.map(({ from, to }, branch) => {
    const ends = [spots[from], spots[to]] as [Spot, Spot];
    return tree.has(branch) ? feederWire(...ends) : tieWire(...ends);
  });
  const width = Math.max(...spots.map(({ x }) => x)) + 130;
  return {
    spots,
    wires,
    width,
    height: Math.max(...[...spots, ...wires.map(({ middle }) => middle)].map(({ y }) => y)) + 62,
  };
}

function feederWire(a: Spot, b: Spot): Wire {
  const [near, far] = a.x < b.x ? [a, b] : [b, a];
  return { path: `M${near.x} ${near.y}V${far.y}H${far.x}`, middle: { x: far.x - 48, y: far.y } };
}

/** A curve, so that it is not taken to join what it crosses. */
function tieWire(a: Spot, b: Spot): Wire {
  const [upper, lower] = a.y < b.y ? [a, b] : [b, a];
  const isLevel = a.y === b.y;
  const [start, end] = [upper.y + CELL.bar, lower.y + (isLevel ? CELL.bar : -CELL.bar)];
  const [out, back] = [start + 70, end + (isLevel ? 70 : -70)];
  const bow = a.x === b.x && lower.y - upper.y > CELL.height ? -60 : 0;
  return {
    path: `M${upper.x} ${start}C${upper.x + bow} ${out} ${lower.x + bow} ${back} ${lower.x} ${end}`,
    middle: { x: (a.x + b.x) / 2 + 0.75 * bow, y: (start + end + 3 * (out + back)) / 8 },
  };
}
