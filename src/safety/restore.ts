// The value that `fallback: restore` goes back to.
import { sameValue, type Value } from '../core/point.ts';
import { isTaken, type PointState } from './point-state.ts';

/** A point that is never read may be written for ever, and must not make the list grow. */
const MAX_WRITTEN_OVER = 16;

export const NOTHING_TO_RESTORE =
  'it was written before it had been read, so there is nothing to restore; change it at the device, or give it a fixed "fallback"';

/** `before` is what the point holds as `value` is sent, where that is known. */
export function restoreWritten(state: PointState, value: Value, before: Value | undefined): PointState {
  const { restore, writtenOver } = isTaken(state) ? state : { restore: undefined, writtenOver: undefined };
  const own = restore ?? (writtenOver ? undefined : before);
  if (own !== undefined) return { ...state, restore: own, writtenOver: undefined };
  return { ...state, restore: undefined, writtenOver: [...new Set(writtenOver).add(value)].slice(-MAX_WRITTEN_OVER) };
}

/** A value that we never wrote is the device's own. */
export function restoreSeen(state: PointState, value: Value): PointState {
  if (state.writtenOver?.some((ours) => sameValue(ours, value)) ?? true) return state;
  return { ...state, restore: value, writtenOver: undefined };
}
