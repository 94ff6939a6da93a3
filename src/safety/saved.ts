import { type Instant, wallTime } from '../core/clock.ts';
import { MINUTE } from '../core/duration.ts';
import type { Value } from '../core/point.ts';
import { owe } from './leases.ts';
import type { Limit } from './limits.ts';
import { doubt, hasFallback, isTaken, type PointState, spentAt } from './point-state.ts';
import { runWritten } from './runs.ts';

/** A write in flight may leave this long after its intent. A start brings a time that is still ahead back to its own. */
const LONGEST_QUEUE_MS = MINUTE;

/** What outlives the process of a point's state. This is a stored format. Its times are wall times. */
export type SavedPoint = {
  owed: boolean;
  restore?: Value;
  written_over?: readonly Value[];
  unconfirmed: readonly Value[];
  manual_until?: number;
  run?: { on: boolean; since?: number };
  presumed_run?: { on: boolean; since: number };
  spent: { writer: string; at: number }[];
};

/** The state as a restart must find it: every lease void, and a write in flight unknown. */
export function save(limit: Limit, state: PointState, now: Instant): SavedPoint {
  const { flight, unconfirmed, manualUntil } = state;
  const wall = (mono: number | undefined): number | undefined => (mono === undefined ? undefined : wallTime(mono, now));
  const isSending = flight !== undefined && (flight.spender !== undefined || flight.paying);
  const sentBy = now.mono + LONGEST_QUEUE_MS;
  const { run, presumedRun } = isSending ? runWritten(limit, state, flight, sentBy, false) : state;
  return {
    owed: isTaken(state) && hasFallback(limit),
    restore: state.restore,
    written_over: state.writtenOver,
    unconfirmed: isSending ? doubt(unconfirmed, flight.value) : unconfirmed,
    manual_until: wall(manualUntil),
    run: run && { on: run.isOn, since: wall(run.since) },
    presumed_run: presumedRun && { on: presumedRun.isOn, since: wallTime(presumedRun.since, now) },
    spent: spentAt(state, sentBy).map(({ writer, at }) => ({ writer, at: wallTime(at, now) })),
  };
}

/** A clock that was set back in between makes no wait longer than its limit. */
export function revive(limit: Limit, saved: SavedPoint, now: Instant): PointState {
  const mono = (wall: number, mostAhead: number): number => now.mono + Math.min(wall - now.wall, mostAhead);
  const state: PointState = {
    leases: [],
    restore: saved.restore,
    writtenOver: saved.written_over,
    unconfirmed: saved.unconfirmed,
    unconfirmedAt: now.mono,
    run: saved.run && {
      isOn: saved.run.on,
      since: saved.run.since === undefined ? undefined : mono(saved.run.since, 0),
    },
    presumedRun: saved.presumed_run && { isOn: saved.presumed_run.on, since: mono(saved.presumed_run.since, 0) },
    manualUntil: saved.manual_until === undefined ? undefined : mono(saved.manual_until, limit.manual_hold),
    spent: saved.spent.map(({ writer, at }) => ({ writer, at: mono(at, 0) })),
  };
  return saved.owed ? owe(limit, state, { why: 'owed since before the restart', tries: 0, notBefore: 0 }) : state;
}
