import { type Instant, wallTime } from '../core/clock.ts';
import { MINUTE } from '../core/duration.ts';
import type { Value } from '../core/point.ts';
import type { Limit } from './limits.ts';
import { doubt, isTaken, type PointState, spentAt, target } from './point-state.ts';
import { runWritten } from './runs.ts';

/** A write in flight may leave this long after its intent. A start brings a time that is still ahead back to its own. */
const LONGEST_QUEUE_MS = MINUTE;

/** What outlives the process of a point's state. This is a stored format. Its times are wall times. */
export type SavedPoint = {
  owed: boolean;
  restore?: Value;
  unconfirmed: readonly Value[];
  manual_until?: number;
  run?: { on: boolean; since?: number; presumed?: boolean };
  spent: { writer: string; at: number }[];
};

/** The state as a restart must find it: every lease void, and a write in flight unknown. */
export function save(limit: Limit, state: PointState, now: Instant): SavedPoint {
  const { flight, unconfirmed, manualUntil } = state;
  const wall = (mono: number | undefined): number | undefined => (mono === undefined ? undefined : wallTime(mono, now));
  const isSending = flight !== undefined && (flight.spender !== undefined || flight.paying);
  const sentBy = now.mono + LONGEST_QUEUE_MS;
  const run = isSending ? runWritten(limit, state, flight, sentBy, true) : state.run;
  return {
    owed: isTaken(state) && target(limit, { ...state, leases: [] }) !== undefined,
    restore: state.restore,
    unconfirmed: isSending ? doubt(unconfirmed, flight.value) : unconfirmed,
    manual_until: wall(manualUntil),
    run: run && { on: run.isOn, since: wall(run.since), presumed: run.isPresumed },
    spent: spentAt(state, sentBy).map(({ writer, at }) => ({ writer, at: wallTime(at, now) })),
  };
}

/** A clock that was set back in between makes no wait longer than its limit. */
export function revive(limit: Limit, saved: SavedPoint, now: Instant): PointState {
  const mono = (wall: number, mostAhead: number): number => now.mono + Math.min(wall - now.wall, mostAhead);
  const state: PointState = {
    leases: [],
    restore: saved.restore,
    unconfirmed: saved.unconfirmed,
    unconfirmedAt: now.mono,
    run: saved.run && {
      isOn: saved.run.on,
      isPresumed: saved.run.presumed,
      since: saved.run.since === undefined ? undefined : mono(saved.run.since, 0),
    },
    manualUntil: saved.manual_until === undefined ? undefined : mono(saved.manual_until, limit.manual_hold),
    spent: saved.spent.map(({ writer, at }) => ({ writer, at: mono(at, 0) })),
  };
  if (!saved.owed || target(limit, state) === undefined) return state;
  return { ...state, owed: { why: 'owed since before the restart', tries: 0, notBefore: 0 } };
}
