// When a point last switched between on and off, for `min_on` and `min_off`.
import type { Value } from '../core/point.ts';
import type { Limit } from './limits.ts';
import { type Flight, type PointState, timesRuns } from './point-state.ts';

type Runs = Pick<PointState, 'run' | 'presumedRun'>;

/** Unless the point is known to be in that state already, this may be the write that switches it. */
export function runWritten(
  limit: Limit,
  { run, presumedRun, unconfirmed }: PointState,
  { value, isBlind }: Flight,
  at: number,
  isConfirmed: boolean,
): Runs {
  const isOn = Boolean(value);
  const isSure = !presumedRun && !isBlind && unconfirmed.every((other) => Boolean(other) === isOn);
  if (!timesRuns(limit) || (run?.isOn === isOn && isSure)) return { run, presumedRun };
  const started = { isOn, since: at };
  return isConfirmed ? { run: started, presumedRun: undefined } : { run, presumedRun: started };
}

export function runSeen(limit: Limit, state: PointState, value: Value, at: number): PointState {
  const { run, presumedRun } = state;
  const isOn = Boolean(value);
  if (!timesRuns(limit) || at <= (run?.since ?? Number.NEGATIVE_INFINITY)) return state;
  if (presumedRun && at > presumedRun.since) {
    // A slow device shows its old state, and may still switch.
    const least = (presumedRun.isOn ? limit.min_on : limit.min_off) ?? 0;
    if (presumedRun.isOn === isOn || at - presumedRun.since >= least)
      return { ...state, run: { isOn, since: at }, presumedRun: undefined };
  }
  if (!run) return { ...state, run: { isOn } };
  return run.isOn === isOn ? state : { ...state, run: { isOn, since: at } };
}
