import type { Instant } from '../core/clock.ts';
import type { Point, PointId, Value } from '../core/point.ts';
import type { Reading, Sample, Snapshot } from '../core/sample.ts';
import type { Situation } from '../safety/situation.ts';

type Slot = { point: Point; reading?: Reading; lastKnown?: Value };

/** The newest reading of every point. */
export class LatestReadings {
  #byId = new Map<PointId, Slot>();
  readonly #byDevice = new Map<string, Map<string, Slot>>();

  /** A point keeps its reading only where `keeps` says that it still means the same. */
  adopt(points: Iterable<Point>, keeps: (point: Point) => boolean): void {
    const before = this.#byId;
    this.#byId = new Map();
    this.#byDevice.clear();
    for (const point of points) {
      const slot = { ...(keeps(point) && before.get(point.id)), point };
      this.#byId.set(point.id, slot);
      this.#byDevice.set(point.device, (this.#byDevice.get(point.device) ?? new Map()).set(point.name, slot));
    }
  }

  update(device: string, reading: Reading): void {
    const slots = this.#byDevice.get(device);
    for (const part of [reading.values, reading.bad, reading.stale]) {
      for (const name in part) {
        const slot = slots?.get(name);
        if (!slot || !supersedes(reading, slot.reading, name, part === reading.stale)) continue;
        slot.reading = reading;
        if (part !== reading.bad) slot.lastKnown = part[name];
      }
    }
  }

  /** A view for use at once: it sees later updates. */
  view(now: Instant): Situation['snapshot'] {
    return { now, sample: (id) => sampleOf(this.#byId.get(id), now), lastKnown: (id) => this.#byId.get(id)?.lastKnown };
  }

  /** A copy of some points for work that takes time. Any other point reads as never heard from. */
  freeze(now: Instant, points: readonly PointId[]): Snapshot {
    const samples = new Map(points.map((id) => [id, sampleOf(this.#byId.get(id), now)]));
    return { now, sample: (id) => samples.get(id) ?? sampleOf(undefined, now) };
  }
}

/**
 * A slow poll may finish after a read-back that started later. And a retained message, which comes again with every
 * reconnection, is no news beside a live one that said the same.
 */
function supersedes(reading: Reading, old: Reading | undefined, name: string, isStale: boolean): boolean {
  // A fault is no reading, so a value that the device stamped before it is still news.
  if (!old || (own(old.bad, name) === 'offline' && !reading.readBack && own(reading.bad, name) === undefined))
    return true;
  return reading.at.mono >= old.at.mono && !(isStale && reading.stale?.[name] === own(old.values, name));
}

/** A point may be named like something that every object inherits. */
function own<T>(record: Record<string, T> | undefined, name: string): T | undefined {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

function sampleOf(slot: Slot | undefined, now: Instant): Sample {
  if (!slot?.reading) return { at: now, quality: 'bad', reason: 'no_data' };
  const { point, reading } = slot;
  const { at } = reading;
  const value = own(reading.values, point.name);
  if (value !== undefined && now.mono - at.mono <= point.maxAgeMs) return { at, quality: 'good', value };
  const lastValue = value ?? own(reading.stale, point.name);
  if (lastValue !== undefined) return { at, quality: 'stale', lastValue };
  return { at, quality: 'bad', reason: own(reading.bad, point.name) ?? 'no_data' };
}
