import { MINUTE } from '../core/duration.ts';
import { sameValue, type Value } from '../core/point.ts';
import type { Step } from './leases.ts';
import type { Limit } from './limits.ts';
import { isTaken, type PointState } from './point-state.ts';

/** A person who presses a button five times makes one change, and a value that drifts must not fill the audit trail. */
const SAME_CHANGE_MS = MINUTE;

/** Notices a change at the device while no write of ours could explain it, and there is no lease for it to end. */
export function unleasedSeen(limit: Limit, before: PointState, value: Value, at: number): Step {
  const { confirmed: last, displaced, unconfirmed, manualUntil = Number.NEGATIVE_INFINITY } = before;
  const isRespected = limit.kind !== 'action' && limit.manual_hold > 0;
  const mayBeOurs = isTaken(before) || unconfirmed.length > 0 || sameValue(value, displaced?.value);
  if (!isRespected || mayBeOurs || (last && (at <= last.at || sameValue(value, last.value)))) return { state: before };
  const state = { ...before, confirmed: { value, at } };
  const until = at + limit.manual_hold;
  if (!last || until - manualUntil < Math.min(SAME_CHANGE_MS, limit.manual_hold)) return { state };
  return {
    state: { ...state, manualUntil: until },
    notice: { type: 'changed_at_device', from: last.value, to: value },
  };
}
