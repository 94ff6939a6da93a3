/**
 * The one reducer over a writable point. It decides; the gate only performs.
 *
 * | Event                       | Leases                         | Owed                                       |
 * |-----------------------------|--------------------------------|--------------------------------------------|
 * | sending                     | unchanged                      | unchanged                                  |
 * | settled: confirmed          | the writer's is granted        | cleared, unless the target has moved       |
 * | settled: failed, not_sent   | unchanged                      | unchanged; an owed write is tried later    |
 * | settled: mismatch, unknown  | the writer's ends              | owed                                       |
 * | observed: that write, late  | as for confirmed               | as for confirmed                           |
 * | observed: another value     | all end; agents keep off       | nothing: the person at the device is right |
 * | observed: our value again   | all are back                   | nothing                                    |
 * | tick, released, voided      | the expired, one, or all end   | owed, if the top lease ended               |
 * | limited                     | those now forbidden end        | owed, if the top lease changed             |
 * | blocked                     | unchanged                      | stays owed                                 |
 *
 * What is owed is the target: the top lease's value, or with none left the fallback.
 */
import type { Outcome } from '../core/driver.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../core/duration.ts';
import { sameValue, type Value } from '../core/point.ts';
import { intoRange, type Limit, rank } from './limits.ts';

/** How long an unconfirmed write may yet take effect, and a change at the device may yet prove a glitch. */
const DOUBT_MS = HOUR;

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
};

export type Owed = { why: string; tries: number; notBefore: number; obstacle?: string; isBlocked?: boolean };

export type PointState = {
  /** Strongest first, one for each writer. */
  leases: readonly Lease[];
  owed?: Owed;
  /** The value from before the first of an unbroken run of leases. */
  restore?: Value;
  flight?: Flight;
  /** The last write, while it is unconfirmed and may yet be. */
  late?: Flight;
  /** Values that were sent, never confirmed, and may yet take effect. */
  unconfirmed: readonly Value[];
  unconfirmedAt?: number;
  /** The leases that a change at the device has ended. */
  displaced?: { leases: readonly Lease[]; value: Value; at: number };
  confirmed?: { value: Value; at: number };
  manualUntil?: number;
  spent: readonly { writer: string; at: number }[];
};

export const UNTOUCHED: PointState = { leases: [], unconfirmed: [], spent: [] };

export type PointEvent =
  | { type: 'sending'; flight: Flight; before?: Value }
  | { type: 'settled'; outcome: Outcome; detail?: string; now: number }
  | { type: 'observed'; value: Value; at: number }
  | { type: 'blocked'; obstacle: string }
  | { type: 'tick'; now: number }
  | { type: 'released'; writer: string; why: string }
  | { type: 'limited'; now: number }
  | { type: 'voided'; why: string };

export type Notice =
  | { type: 'confirmed_late'; id: string }
  | { type: 'changed_at_device'; from: Value; to: Value; holder: string }
  | { type: 'changed_back'; to: Value };

export type Step = { state: PointState; notice?: Notice };

export function step(limit: Limit, state: PointState, event: PointEvent): Step {
  switch (event.type) {
    case 'sending':
      return { state: sending(limit, state, event.flight, event.before) };
    case 'settled':
      return { state: state.flight ? settled(limit, state, state.flight, event) : state };
    case 'observed':
      return observed(limit, state, event.value, event.at);
    case 'blocked':
      return { state: { ...state, owed: state.owed && { ...state.owed, obstacle: event.obstacle, isBlocked: true } } };
    case 'tick': {
      const why = `the lease of ${state.leases[0]?.writer} expired`;
      return { state: end(limit, state, (lease) => lease.expires <= event.now, why) };
    }
    case 'released':
      return { state: end(limit, state, (lease) => lease.writer === event.writer, event.why) };
    case 'limited':
      return { state: limited(limit, state, event.now) };
    case 'voided': {
      const ended = end(limit, state, () => true, event.why);
      return { state: { ...ended, owed: ended.owed && { ...ended.owed, notBefore: 0 } } };
    }
  }
}

/** What the device should hold. Undefined where it is left as it is. */
export function target(limit: Limit, state: PointState): Value | undefined {
  if (state.leases[0]) return state.leases[0].value;
  if (limit.fallback === 'hold') return undefined;
  return limit.fallback === 'restore' ? state.restore : limit.fallback;
}

/** Whether a reading could change anything. */
export function isWatched({ leases, unconfirmed, displaced }: PointState): boolean {
  return leases.length > 0 || unconfirmed.length > 0 || displaced !== undefined;
}

/** Whether the device may hold a value of ours that a fallback has to undo. */
export function isTaken(state: PointState): boolean {
  return state.leases.length > 0 || state.owed !== undefined || state.flight !== undefined;
}

function sending(limit: Limit, earlier: PointState, flight: Flight, before: Value | undefined): PointState {
  const state = { ...earlier, displaced: undefined };
  const restore = isTaken(state) ? (state.restore ?? before) : before;
  if (flight.spender === undefined) return { ...state, flight, restore };
  // Without a budget, only each writer's last write matters.
  const kept = state.spent.filter(
    ({ writer, at }) => flight.at - at < DAY && (limit.max_writes_per_day !== undefined || writer !== flight.spender),
  );
  return { ...state, flight, restore, spent: [...kept, { writer: flight.spender, at: flight.at }] };
}

type Settled = Extract<PointEvent, { type: 'settled' }>;

function settled(limit: Limit, before: PointState, flight: Flight, { outcome, detail, now }: Settled): PointState {
  const state = { ...before, flight: undefined };
  if (outcome === 'confirmed') return confirm(limit, state, flight, now);

  const tries = flight.paying ? (state.owed?.tries ?? 0) + 1 : 0;
  const why = (flight.paying && state.owed?.why) || `a write ended as ${outcome}`;
  const owed = { why, tries, notBefore: now + retryDelay(outcome, tries), obstacle: detail ?? outcome };
  if (outcome === 'failed' || outcome === 'not_sent') {
    if (flight.paying) return owe(limit, state, owed);
    return { ...state, spent: flight.spender === undefined ? state.spent : state.spent.slice(0, -1) };
  }

  // A device that reports another value may only be slow, so after a mismatch too the write may yet take effect.
  const leases = state.leases.filter(({ writer }) => writer !== flight.lease?.writer);
  const unconfirmed = doubt(state.unconfirmed, flight.value);
  return owe(limit, { ...state, leases, late: flight, unconfirmed, unconfirmedAt: now }, owed);
}

/** A device that answers and will not hold the value is asked seldom, to spare its EEPROM. */
function retryDelay(outcome: Outcome, tries: number): number {
  const longest = outcome === 'failed' || outcome === 'mismatch' ? 15 * MINUTE : MINUTE;
  return Math.min(2 * SECOND * 2 ** tries, longest);
}

/** Interlocks need only the extremes, which keeps the list bounded. */
export function doubt(values: readonly Value[], value: Value): Value[] {
  if (typeof value !== 'number') return [value];
  const numbers = [...values, value].map(Number);
  return [...new Set([Math.min(...numbers), Math.max(...numbers)])];
}

function confirm(limit: Limit, before: PointState, { lease, value }: Flight, at: number): PointState {
  const others = before.leases.filter(({ writer }) => writer !== lease?.writer);
  const leases = strongestFirst(limit, lease ? [...others, lease] : others);
  const state = { ...before, leases, late: undefined, unconfirmed: [], confirmed: { value, at } };
  if (sameValue(target(limit, state), value)) return { ...state, owed: undefined };
  return owe(limit, state, { why: before.owed?.why ?? 'the lease ended during its write', tries: 0, notBefore: 0 });
}

function strongestFirst(limit: Limit, leases: readonly Lease[]): Lease[] {
  return leases.toSorted((a, b) => rank(limit, a.writer) - rank(limit, b.writer));
}

function observed(limit: Limit, state: PointState, value: Value, at: number): Step {
  const { flight, late, owed, confirmed, leases, displaced, unconfirmed, unconfirmedAt = at } = state;
  if (flight) return { state };
  if (unconfirmed.length > 0 && at - unconfirmedAt > DOUBT_MS) {
    return { state: { ...state, late: undefined, unconfirmed: [] } };
  }
  if (late && at > late.at && sameValue(value, late.value)) {
    return { state: confirm(limit, state, late, at), notice: { type: 'confirmed_late', id: late.id } };
  }
  if (displaced && at - displaced.at > DOUBT_MS) return { state: { ...state, displaced: undefined } };
  // A rebooting device may show one odd value, and must not be left with ours and no fallback.
  if (displaced && sameValue(value, displaced.value)) {
    const back = { ...state, leases: displaced.leases, displaced: undefined, manualUntil: undefined };
    return { state: { ...back, confirmed: { value, at } }, notice: { type: 'changed_back', to: value } };
  }
  // A reading from before the confirmation says nothing of what came after it.
  if (owed || !leases[0] || !confirmed || at <= confirmed.at || sameValue(value, confirmed.value)) return { state };
  return {
    state: {
      ...state,
      leases: [],
      displaced: { leases, value: confirmed.value, at },
      manualUntil: at + limit.manual_hold,
    },
    notice: { type: 'changed_at_device', from: confirmed.value, to: value, holder: leases[0].writer },
  };
}

/** The limit has changed under the leases in force. */
function limited(limit: Limit, before: PointState, now: number): PointState {
  const why = 'the site file changed';
  const isForbidden = ({ writer, value }: Lease): boolean =>
    !limit.writers.includes(writer) || (typeof value === 'number' && value !== intoRange(limit, value));
  const kept = end(limit, { ...before, displaced: undefined }, isForbidden, why);
  const latest = now + (limit.max_hold ?? Number.POSITIVE_INFINITY);
  const leases = strongestFirst(limit, kept.leases).map((lease) => ({
    ...lease,
    expires: Math.min(lease.expires, latest),
  }));
  const isSettled = !kept.owed && leases[0]?.writer === kept.leases[0]?.writer;
  const state = { ...kept, leases };
  return isSettled ? state : owe(limit, state, { why: kept.owed?.why ?? why, tries: 0, notBefore: 0 });
}

/** A lease that is still on its way ends too, so that its confirmation grants nothing. */
function end(limit: Limit, before: PointState, ends: (lease: Lease) => boolean, why: string): PointState {
  const strip = (flight?: Flight): Flight | undefined =>
    flight?.lease && ends(flight.lease) ? { ...flight, lease: undefined } : flight;
  const leases = before.leases.filter((lease) => !ends(lease));
  const state = { ...before, leases, flight: strip(before.flight), late: strip(before.late) };
  return leases[0] === before.leases[0] ? state : owe(limit, state, { why, tries: 0, notBefore: 0 });
}

function owe(limit: Limit, state: PointState, owed: Owed): PointState {
  return { ...state, owed: target(limit, state) === undefined ? undefined : owed };
}
