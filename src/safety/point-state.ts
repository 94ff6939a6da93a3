import type { Value } from '../core/point.ts';
import type { Limit } from './limits.ts';

/** An enumeration has few values, and a free text must not make the list grow. */
const MAX_DOUBTFUL_TEXTS = 16;

/** All times here are monotonic. */
export type Lease = { writer: string; value: Value; expires: number; reason: string };

export type Flight = {
  /** The audit record's id. */
  id: string;
  value: Value;
  at: number;
  /** Whose interval and budget it spends. An owed write, or one that is not sent, spends none. */
  spender?: string;
  /** What a confirmation grants. */
  lease?: Lease;
  /** Whether it pays what is owed. */
  paying?: boolean;
  /** Whether the point had no fresh reading. */
  isBlind?: boolean;
};

export type Owed = { why: string; tries: number; notBefore: number; obstacle?: string; isBlocked?: boolean };

export type PointState = {
  /** Strongest first, one for each writer. */
  leases: readonly Lease[];
  owed?: Owed;
  /** The value from before the first of an unbroken run of leases. */
  restore?: Value;
  /** While that value is unknown, those that have been written over it. */
  writtenOver?: readonly Value[];
  flight?: Flight;
  /** The last write, while it is unconfirmed and may yet be. */
  late?: Flight;
  /** Values that were sent, never confirmed, and may yet take effect. */
  unconfirmed: readonly Value[];
  unconfirmedAt?: number;
  /** The leases that a change at the device has ended, and the manual hold from before it. */
  displaced?: { leases: readonly Lease[]; value: Value; at: number; manualUntil?: number };
  /** What the device was last known to hold. */
  confirmed?: { value: Value; at: number };
  manualUntil?: number;
  /** Whether it is on, and since when if that was seen. Kept only where the limit has `min_on` or `min_off`. */
  run?: { isOn: boolean; since?: number };
  /** The run that an unconfirmed write may have started. Until a reading settles it, both runs hold. */
  presumedRun?: { isOn: boolean; since: number };
  spent: readonly { writer: string; at: number }[];
};

export const UNTOUCHED: PointState = { leases: [], unconfirmed: [], spent: [] };

/** What the device should hold. Undefined where it is left as it is. */
export function target(limit: Limit, state: PointState): Value | undefined {
  if (state.leases[0]) return state.leases[0].value;
  if (limit.fallback === 'hold') return undefined;
  return limit.fallback === 'restore' ? state.restore : limit.fallback;
}

/** Whether the end of the last lease calls for a write, even one whose value is unknown. */
export function hasFallback({ fallback }: Limit): boolean {
  return fallback !== undefined && fallback !== 'hold';
}

/** Whether the device may hold a value of ours that a fallback has to undo. */
export function isTaken(state: PointState): boolean {
  return state.leases.length > 0 || state.owed !== undefined || state.flight !== undefined;
}

/** A write may wait long for the disk and its bus, so what the one in flight has spent is moved to when it left. */
export function spentAt({ spent, flight }: PointState, at: number): PointState['spent'] {
  if (flight?.spender === undefined) return spent;
  return spent.map((write) => (write === spent.at(-1) ? { ...write, at } : write));
}

export function timesRuns(limit: Limit): boolean {
  return (limit.min_on ?? limit.min_off) !== undefined;
}

/** Whether a reading, or the passing of time, could change anything. */
export function isWatched({ leases, unconfirmed, displaced }: PointState): boolean {
  return leases.length > 0 || unconfirmed.length > 0 || displaced !== undefined;
}

/** Of numbers, the rules need only the extremes. */
export function doubt(values: readonly Value[], value: Value): Value[] {
  if (typeof value !== 'number') return [...new Set([...values, value])].slice(-MAX_DOUBTFUL_TEXTS);
  const numbers = [...values, value].map(Number);
  return [...new Set([Math.min(...numbers), Math.max(...numbers)])];
}
