/**
 * The one reducer over a writable point. It decides; the gate only performs.
 *
 * | Event                       | Leases                   | Owed                                       |
 * |-----------------------------|--------------------------|--------------------------------------------|
 * | sending                     | unchanged                | unchanged                                  |
 * | settled: confirmed          | the writer's is granted  | cleared, unless the target has moved       |
 * | settled: failed, not_sent   | unchanged                | unchanged; an owed write is tried later    |
 * | settled: mismatch, unknown  | the writer's ends        | owed                                       |
 * | read                        | unchanged                | unchanged                                  |
 * | observed: that write, late  | as for confirmed         | as for confirmed                           |
 * | observed: another value     | all end; agents keep off | nothing: the person at the device is right |
 * | observed: our value again   | those still due are back | owed, if none is                           |
 * | ended                       | those named end          | owed, if the top lease ended               |
 * | limited                     | cut to the new limit     | owed, if the top lease changed             |
 * | hurried                     | unchanged                | due at once                                |
 * | blocked                     | unchanged                | stays owed                                 |
 *
 * What is owed is the target: the top lease's value, or with none left the fallback. An expiry, a release, a halt and
 * a stop are all `ended`. Every reading is `read` as it comes, and the latest is `observed` at each step.
 */
import type { Outcome } from '../core/driver.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../core/duration.ts';
import { sameValue, type Value } from '../core/point.ts';
import { isProtection, type Limit, mayWrite, rank } from './limits.ts';
import {
  doubt,
  type Flight,
  hasFallback,
  type Lease,
  type Owed,
  type PointState,
  spentAt,
  target,
  timesRuns,
} from './point-state.ts';
import { NOTHING_TO_RESTORE, restoreSeen, restoreWritten } from './restore.ts';
import { runSeen, runWritten } from './runs.ts';
import { unleasedSeen } from './unleased.ts';

/** How long an unconfirmed write may yet take effect, and a change at the device may yet prove a glitch. */
const DOUBT_MS = HOUR;

export type PointEvent =
  | { type: 'sending'; flight: Flight; before?: Value }
  | { type: 'settled'; outcome: Outcome; detail?: string; now: number }
  | { type: 'read' | 'observed'; value: Value; at: number }
  | { type: 'ended'; ends(lease: Lease): boolean; why: string }
  | { type: 'limited'; now: number }
  | { type: 'hurried' }
  | { type: 'blocked'; obstacle: string };

export type Notice =
  | { type: 'confirmed_late'; id: string }
  | { type: 'changed_at_device'; from: Value; to: Value; holder?: string }
  | { type: 'changed_back'; to: Value };

export type Step = { state: PointState; notice?: Notice };

export function step(limit: Limit, state: PointState, event: PointEvent): Step {
  switch (event.type) {
    case 'sending':
      return { state: sending(limit, state, event.flight, event.before) };
    case 'settled':
      return { state: state.flight ? settled(limit, state, state.flight, event) : state };
    case 'read': {
      const { value, at } = event;
      return unleasedSeen(limit, restoreSeen(runSeen(limit, state, value, at), value), value, at);
    }
    case 'observed':
      return state.flight ? { state } : observed(limit, state, event.value, event.at);
    case 'ended':
      return { state: end(limit, state, event.ends, event.why) };
    case 'limited':
      return { state: limited(limit, state, event.now) };
    case 'hurried':
      return { state: { ...state, owed: state.owed && { ...state.owed, notBefore: 0 } } };
    case 'blocked':
      return { state: { ...state, owed: state.owed && { ...state.owed, obstacle: event.obstacle, isBlocked: true } } };
  }
}

function sending(limit: Limit, earlier: PointState, flight: Flight, before: Value | undefined): PointState {
  const state = { ...restoreWritten(earlier, flight.value, before), displaced: undefined, flight };
  const writer = flight.spender;
  if (writer === undefined) return state;
  // No rule looks further back than a day, or than one budget's worth of a writer's own.
  const own = state.spent.filter((write) => write.writer === writer).slice(-(limit.max_writes_per_day ?? 1));
  const kept = state.spent.filter(
    (write) => flight.at - write.at < DAY && (write.writer !== writer || own.includes(write)),
  );
  return { ...state, spent: [...kept, { writer, at: flight.at }] };
}

type Settled = Extract<PointEvent, { type: 'settled' }>;

function settled(limit: Limit, before: PointState, flight: Flight, { outcome, detail, now }: Settled): PointState {
  const tries = flight.paying ? (before.owed?.tries ?? 0) + 1 : 0;
  const why = (flight.paying && before.owed?.why) || `a write ended as ${outcome}`;
  const owed = { why, tries, notBefore: now + retryDelay(outcome, tries), obstacle: detail ?? outcome };
  const landed = { ...before, flight: undefined };
  if (outcome === 'failed' || outcome === 'not_sent') {
    if (flight.paying) return owe(limit, landed, owed);
    return { ...landed, spent: flight.spender === undefined ? landed.spent : landed.spent.slice(0, -1) };
  }

  const isSent = flight.paying || flight.spender !== undefined;
  const runs = isSent && runWritten(limit, landed, flight, now, outcome === 'confirmed');
  const state = { ...landed, ...runs, spent: spentAt(before, now) };
  if (outcome === 'confirmed') return confirm(limit, state, flight, now);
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

function confirm(limit: Limit, before: PointState, { lease, value, paying }: Flight, at: number): PointState {
  const others = before.leases.filter(({ writer }) => writer !== lease?.writer);
  const leases = strongestFirst(limit, lease ? [...others, lease] : others);
  const state = { ...before, leases, late: undefined, unconfirmed: [], confirmed: { value, at } };
  if (sameValue(target(limit, state), value)) return { ...state, owed: undefined };
  const notBefore = paying ? at + (limit.fallback_ramp ?? 0) : 0;
  return owe(limit, state, { why: before.owed?.why ?? 'the lease ended during its write', tries: 0, notBefore });
}

function strongestFirst(limit: Limit, leases: readonly Lease[]): Lease[] {
  return leases.toSorted((a, b) => rank(limit, a.writer) - rank(limit, b.writer));
}

function observed(limit: Limit, state: PointState, value: Value, at: number): Step {
  const { late, owed, confirmed, leases, displaced, unconfirmed, unconfirmedAt = at } = state;
  if (unconfirmed.length > 0 && at - unconfirmedAt > DOUBT_MS) {
    return { state: { ...state, late: undefined, unconfirmed: [] } };
  }
  // A reading from while the write waited for its bus shows only what was there before.
  if (late && at > unconfirmedAt && sameValue(value, late.value)) {
    return { state: confirm(limit, state, late, at), notice: { type: 'confirmed_late', id: late.id } };
  }
  if (displaced && at - displaced.at > DOUBT_MS) return { state: { ...state, displaced: undefined } };
  // A rebooting device may show one odd value, and must not be left with ours and no fallback.
  if (displaced && sameValue(value, displaced.value)) {
    const back = {
      ...state,
      leases: displaced.leases,
      displaced: undefined,
      manualUntil: displaced.manualUntil,
      confirmed: { value, at },
    };
    const why = 'the lease ended while the device showed another value';
    const isDue = !sameValue(target(limit, back), value);
    return {
      state: isDue ? owe(limit, back, { why, tries: 0, notBefore: 0 }) : back,
      notice: { type: 'changed_back', to: value },
    };
  }
  // A reading from before the confirmation says nothing of what came after it.
  if (owed || !leases[0] || !confirmed || at <= confirmed.at || sameValue(value, confirmed.value)) return { state };
  return {
    state: {
      ...state,
      leases: [],
      displaced: { leases, value: confirmed.value, at, manualUntil: state.manualUntil },
      confirmed: { value, at },
      manualUntil: at + limit.manual_hold,
    },
    notice: { type: 'changed_at_device', from: confirmed.value, to: value, holder: leases[0].writer },
  };
}

/** The limit has changed under the leases in force. Their values are held against its range at every step. */
function limited(limit: Limit, before: PointState, now: number): PointState {
  const why = 'the site file changed';
  const kept = end(limit, before, ({ writer }) => !mayWrite(limit, writer), why);
  const latest = now + (limit.max_hold ?? Number.POSITIVE_INFINITY);
  const cut = (lease: Lease): Lease =>
    isProtection(lease.writer) ? lease : { ...lease, expires: Math.min(lease.expires, latest) };
  const leases = strongestFirst(limit, kept.leases).map(cut);
  const runs = !timesRuns(limit) && { run: undefined, presumedRun: undefined };
  // A point with no lease may have been readdressed, and its new register's value is no change at the device.
  const state = { ...kept, ...runs, leases, confirmed: leases[0] && kept.confirmed };
  if (!kept.owed && leases[0]?.writer === kept.leases[0]?.writer) return state;
  return owe(limit, state, { why: kept.owed?.why ?? why, tries: 0, notBefore: 0 });
}

/** A lease that is still on its way, or displaced, ends too, so that nothing later brings it back. */
function end(limit: Limit, before: PointState, ends: (lease: Lease) => boolean, why: string): PointState {
  const { flight, late, displaced } = before;
  // Every step asks this of every leased point.
  if (!flight && !late && !displaced && !before.leases.some(ends)) return before;
  const strip = (sent?: Flight): Flight | undefined =>
    sent?.lease && ends(sent.lease) ? { ...sent, lease: undefined } : sent;
  const lasting = (leases: readonly Lease[]): Lease[] => leases.filter((lease) => !ends(lease));
  const leases = lasting(before.leases);
  const state = {
    ...before,
    leases,
    flight: strip(flight),
    late: strip(late),
    displaced: displaced && { ...displaced, leases: lasting(displaced.leases) },
  };
  return leases[0] === before.leases[0] ? state : owe(limit, state, { why, tries: 0, notBefore: 0 });
}

export function owe(limit: Limit, state: PointState, owed: Owed): PointState {
  if (target(limit, state) !== undefined) return { ...state, owed };
  return {
    ...state,
    owed: hasFallback(limit) ? { ...owed, obstacle: NOTHING_TO_RESTORE, isBlocked: true } : undefined,
  };
}
