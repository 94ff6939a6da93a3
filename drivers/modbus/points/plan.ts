import type { MapSettings } from '../settings.ts';
import { holdsBits, type Layout, MAX_BITS, spanOf, type Table, widthOf } from './layout.ts';
import { declaredPoints } from './points.ts';

const BITS_PER_REGISTER = 16;

/** One read, and the points that lie wholly inside it, in the order of their spans. */
export type Block<Point> = { table: Table; address: number; count: number; points: Point[] };

export type ReadLimits = Pick<MapSettings, 'max_registers' | 'max_gap'>;

/** Merges points that lie close enough together. A point's span is never divided, so two reads may overlap. */
export function planReads<Point extends Layout>(points: Point[], limits: ReadLimits): Block<Point>[] {
  const blocks: Block<Point>[] = [];
  const spans = points
    .map((point) => ({ point, table: point.table, ...spanOf(point) }))
    .sort((a, b) => Number(a.table > b.table) - Number(a.table < b.table) || a.start - b.start || a.end - b.end);
  for (const { point, table, start, end } of spans) {
    const most = holdsBits(table) ? MAX_BITS : limits.max_registers;
    const gap = limits.max_gap * (holdsBits(table) ? BITS_PER_REGISTER : 1);
    const last = blocks.at(-1);
    if (last?.table === table && start <= last.address + last.count + gap && end - last.address <= most) {
      last.count = Math.max(last.count, end - last.address);
      last.points.push(point);
    } else {
      blocks.push({ table, address: start, count: end - start, points: [point] });
    }
  }
  return blocks;
}

/** The read that covers only the first `length` points of a block. */
export function headOf<Point extends Layout>(block: Block<Point>, length: number): Block<Point> {
  const points = block.points.slice(0, length);
  const end = points.reduce((most, point) => Math.max(most, spanOf(point).end), block.address);
  return { ...block, count: end - block.address, points };
}

/** The requests that a device makes again and again, before any refusal. `bits` is set where `count` counts bits. */
export function plannedReads(settings: MapSettings): { count: number; bits: boolean; everyMs: number }[] {
  const rechecks = Object.values(settings.identity).filter(({ setting }) => setting);
  return [...Map.groupBy(declaredPoints(settings), ({ every }) => every)].flatMap(([everyMs, points]) => [
    ...rechecks.map((check) => ({ count: widthOf(check), bits: false, everyMs })),
    ...planReads(points, settings).map(({ table, count }) => ({ count, bits: holdsBits(table), everyMs })),
  ]);
}
