import type { Instant } from './clock.ts';
import type { PointId, Value } from './point.ts';

export type ReadFault =
  /** Nothing has been heard of the point yet. */
  | 'no_data'
  | 'timeout'
  /** The connection is down, or the device says that it is offline. */
  | 'offline'
  /** The device answered with an error. */
  | 'refused'
  /** The answer broke the protocol. */
  | 'garbled'
  /** The answer held a sentinel, a NaN, a null or a value of another type. */
  | 'invalid'
  /** This device has no such register. */
  | 'unsupported'
  /** The device is not the one that its profile describes, so none of its values can be trusted. */
  | 'wrong_device'
  /** A counter went backwards, and the next reading will tell a glitch from a reset. */
  | 'suspect';

/** What one poll or message gave, by point name. A number in `values` is always finite. */
export type Reading = {
  /** When the values were true: for a poll, the moment before its first request went out. */
  at: Instant;
  values: Record<string, Value>;
  bad?: Record<string, ReadFault>;
  /** Values of unknown or too great an age, such as those of a retained message. */
  stale?: Record<string, Value>;
  /** Set where it was taken only to check a write, and is no poll. */
  readBack?: true;
};

/** Only a good sample has a `value`, so the compiler forces the check. */
export type Sample = { at: Instant } & (
  | { quality: 'good'; value: Value }
  | { quality: 'stale'; lastValue: Value }
  | { quality: 'bad'; reason: ReadFault }
);

/** Every point as it stood at one moment. */
export type Snapshot = { now: Instant; sample(point: PointId): Sample };

export function goodValue(snapshot: Snapshot, point: PointId): Value | undefined {
  const sample = snapshot.sample(point);
  return sample.quality === 'good' ? sample.value : undefined;
}

export function goodNumber(snapshot: Snapshot, point: PointId): number | undefined {
  const value = goodValue(snapshot, point);
  return typeof value === 'number' ? value : undefined;
}
