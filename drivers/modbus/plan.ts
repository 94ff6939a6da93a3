import { holdsBits, type Layout, MAX_BITS, MAX_REGISTERS, type Table, widthOf } from './layout.ts';

/** One read, and the points that lie wholly inside it. */
export type Block<Point> = { table: Table; address: number; count: number; points: Point[] };

/** Merges points that touch or overlap. It bridges no gap, since many devices refuse a read that spans one. */
export function planReads<Point extends Layout>(points: Point[]): Block<Point>[] {
  const blocks: Block<Point>[] = [];
  for (const point of points.toSorted((a, b) => a.table.localeCompare(b.table) || a.address - b.address)) {
    const { table, address } = point;
    const end = address + widthOf(point);
    const limit = holdsBits(table) ? MAX_BITS : MAX_REGISTERS;
    const last = blocks.at(-1);
    if (last?.table === table && address <= last.address + last.count && end - last.address <= limit) {
      last.count = Math.max(last.count, end - last.address);
      last.points.push(point);
    } else {
      blocks.push({ table, address, count: end - address, points: [point] });
    }
  }
  return blocks;
}
