import type { Outcome } from './driver.ts';
import type { PointId, Value } from './point.ts';

export type Write = { point: PointId; value: Value };

/** Who asks. The entry point sets this, never the request. `user` is the login name that the CLI gave. */
export type Caller = { writer: string; user?: string };

export function callerName({ writer, user }: { writer: string; user?: string | null }): string {
  return user ? `${writer} (${user})` : writer;
}

/** Writes that are judged together. Their values come from outside, so the envelope trusts not even their type. */
export type Submission = Caller & {
  id: string;
  writes: { point: PointId; value: unknown }[];
  /** Each point's `default_hold` applies where this is absent. */
  holdMs?: number;
  /** The monotonic time after which the readings behind it are too old to act on. */
  staleAt?: number;
  /** The monotonic time from which its sender no longer wants it sent. */
  expiresAt?: number;
  /** Asks for as large a step towards each value as the limits allow. */
  isRamp?: boolean;
  isApproved?: boolean;
  reason: string;
};

export type Finding = { rule: string; point: PointId; message: string };

/** A write that has passed the envelope. One that is not `needed` would change nothing, and only takes the lease. */
export type JudgedWrite = Write & { needed: boolean };

/** `writes` are in the order that keeps every state on the way legal. */
export type Verdict =
  | { kind: 'accepted' | 'clamped'; writes: JudgedWrite[]; findings: Finding[] }
  | { kind: 'rejected'; findings: Finding[] };

export type Mode = 'live' | 'shadow';

/** The `detail` of a write that only renewed a lease. The store knows a renewal by it. */
export const ALREADY_HELD = 'it already held this value, so nothing was sent';

export type WriteResult = {
  point: PointId;
  requested: Value | null;
  /** The value after clamping and rounding; null where none passed the envelope. */
  applied: Value | null;
  outcome: Outcome;
  detail?: string;
};

/** One entry of the audit trail, as `set --json` and `audit --json` print it. */
export type AuditRecord = {
  id: string;
  time: string;
  cause:
    | 'request'
    | 'release'
    | 'fallback'
    | 'hand_back'
    | 'manual_change'
    | 'approval'
    | 'reload'
    | 'halt'
    | 'resume'
    | 'note'
    | 'demand'
    | 'fault_cleared';
  writer: string;
  user: string | null;
  reason: string;
  mode: Mode;
  /** A `pending` request waits for a person, until `expires`. */
  verdict: Verdict['kind'] | 'pending';
  outcome: Outcome;
  expires: string | null;
  findings: Finding[];
  writes: WriteResult[];
};

export type Bounds = { min: number; max: number; maxStep?: number };

/** What a writer may do with a numeric setpoint just now. */
export type Latitude = Bounds & {
  current?: number;
  maxHoldMs?: number;
  budget?: { perDay: number; left: number };
  /** The bounds at another wall time, if these points had these values and the others stayed as they are. */
  boundsAt(wall: number, values: Readonly<Record<PointId, Value>>): Bounds;
};
