import type { PointId } from '../core/point.ts';
import { goodValue, type Snapshot } from '../core/sample.ts';
import type { WiredSwitch, Wiring } from '../core/wiring.ts';

/** Undefined where there is no such point, no fresh reading, or a value such as a double point's 2 or 3. */
export function flag(snapshot: Snapshot, point: PointId | undefined): boolean | undefined {
  const value = point === undefined ? undefined : goodValue(snapshot, point);
  if (value === true || value === 1) return true;
  return value === false || value === 0 ? false : undefined;
}

/** Gives the buses that the links and these switches join to a bus. Buses of one part get the same set. */
export function partsOf({ links }: Wiring, closed: readonly WiredSwitch[]): (bus: number) => ReadonlySet<number> {
  const parts = new Map<number, Set<number>>();
  function partOf(bus: number): Set<number> {
    if (!parts.has(bus)) parts.set(bus, new Set([bus]));
    return parts.get(bus) as Set<number>;
  }
  for (const { from, to } of [...links, ...closed]) {
    const [small, large] = [partOf(from), partOf(to)].sort((a, b) => a.size - b.size) as [Set<number>, Set<number>];
    for (const bus of small) parts.set(bus, large.add(bus));
  }
  return partOf;
}

export function hasSource({ sources }: Wiring, part: ReadonlySet<number>): boolean {
  return sources.some((bus) => part.has(bus));
}
