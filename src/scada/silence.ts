import type { Point, PointId, Value } from '../core/point.ts';
import type { Reading, Snapshot } from '../core/sample.ts';

type Watched = { points: Point[]; leastAgeMs: number; lookAt: number };

/** Finds the points that have gone stale. No reading says so, and a host would show their last value as good. */
export class Silence {
  readonly #devices = new Map<string, Watched>();
  /** When the reading was taken that each point has been told stale of. */
  readonly #told = new Map<PointId, number>();

  constructor(points: Iterable<Point>) {
    for (const [device, own] of Map.groupBy(points, (point) => point.device)) {
      const leastAgeMs = own.reduce((least, { maxAgeMs }) => Math.min(least, maxAgeMs), Number.POSITIVE_INFINITY);
      this.#devices.set(device, { points: own, leastAgeMs, lookAt: 0 });
    }
  }

  /** A device that keeps giving all of its points need not be looked at. */
  hear(device: string, { at, values }: Reading): void {
    const watched = this.#devices.get(device);
    let count = 0;
    for (const _ in values) count++;
    if (count === watched?.points.length) watched.lookAt = at.mono + watched.leastAgeMs;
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
