// When a point last switched between on and off, for `min_on` and `min_off`.
import type { Value } from '../core/point.ts';
import type { Limit } from './limits.ts';
import { type Flight, type PointState, timesRuns } from './point-state.ts';

/** Unless the point is known to be in that state already, this may be the write that switches it. */
export function runWritten(
  limit: Limit,
  { run, unconfirmed }: PointState,
  { value, isBlind }: Flight,
  at: number,
  isPresumed: boolean,
): PointState['run'] {
  const isOn = Boolean(value);
  const isSure = !run?.isPresumed && !isBlind && unconfirmed.every((other) => Boolean(other) === isOn);
  if (!timesRuns(limit) || (run?.isOn === isOn && isSure)) return run;
  return { isOn, since: at, ...(isPresumed && { isPresumed }) };
}

export function runSeen(limit: Limit, state: PointState, value: Value, at: number): PointState {
  const { run } = state;
  const isOn = Boolean(value);
  if (!timesRuns(limit)) return state;
  if (!run) return { ...state, run: { isOn } };
  const { since = Number.NEGATIVE_INFINITY, isPresumed } = run;
  if (at <= since || (run.isOn === isOn && !isPresumed)) return state;
  // A slow device shows its old state, and may still switch.
  const least = (run.isOn ? limit.min_on : limit.min_off) ?? 0;
  if (isPresumed && run.isOn !== isOn && at - since < least) return state;
  return { ...state, run: { isOn, since: at } };
}
