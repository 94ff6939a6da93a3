import type { Point, PointId, Value } from '../core/point.ts';
import type { Reading, Snapshot } from '../core/sample.ts';

type Watched = { points: Point[]; lookAt: number };

/** Finds the points that have gone stale. No reading says so, and a host would show their last value as good. */
export class Silence {
  readonly #devices = new Map<string, Watched>();
  /** When the reading was taken that each point has been told stale of. */
  readonly #told = new Map<PointId, number>();

  constructor(points: Iterable<Point>) {
    for (const [device, own] of Map.groupBy(points, (point) => point.device))
      this.#devices.set(device, { points: own, lookAt: 0 });
  }

  *find({ now, sample }: Snapshot): Generator<[device: string, reading: Reading]> {
    for (const [device, watched] of this.#devices) {
      if (now.mono < watched.lookAt) continue;
      const stale: [string, Value][] = [];
      watched.lookAt = Number.POSITIVE_INFINITY;
      for (const { id, name, maxAgeMs } of watched.points) {
        const present = sample(id);
        watched.lookAt = Math.min(watched.lookAt, (present.quality === 'good' ? present.at : now).mono + maxAgeMs);
        const hasAged = present.quality === 'stale' && now.mono - present.at.mono > maxAgeMs;
        if (!hasAged || this.#told.get(id) === present.at.mono) continue;
        this.#told.set(id, present.at.mono);
        stale.push([name, present.lastValue]);
      }
      if (stale.length > 0) yield [device, { at: now, values: {}, stale: Object.fromEntries(stale) }];
    }
  }
}
