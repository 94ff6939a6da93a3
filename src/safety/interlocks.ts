import { EPSILON, formatValue, type PointId, type Value } from '../core/point.ts';
import type { Finding, JudgedWrite, Write } from '../core/proposal.ts';
import type { Interlock } from './limits.ts';
import { currentValue, type Situation, stateOf } from './situation.ts';

/** Every value that a point may hold. None means that its state is unknown. */
export type Possible = (point: PointId) => readonly Value[];

/** The fresh value, and whatever was sent and may yet take effect. */
export function possibleNow(situation: Situation): Possible {
  return (point) => {
    const value = currentValue(situation, point);
    return value === undefined ? [] : [value, ...stateOf(situation, point).unconfirmed];
  };
}

/** A fallback needs no fresh sensor, so for it a point's last known value will do. */
export function possibleForFallback(situation: Situation): Possible {
  return (point) => {
    const value = situation.snapshot.lastKnown(point);
    return value === undefined ? [] : [value, ...stateOf(situation, point).unconfirmed];
  };
}

function after(possible: Possible, writes: readonly Write[]): Possible {
  return (point) => {
    const write = writes.find((candidate) => candidate.point === point);
    return write ? [write.value] : possible(point);
  };
}

/** The narrowest that the gap may be. */
function gapOf({ low, high }: Interlock, possible: Possible): number | undefined {
  const [lows, highs] = [possible(low).map(Number), possible(high).map(Number)];
  return lows.length > 0 && highs.length > 0 ? Math.min(...highs) - Math.max(...lows) : undefined;
}

function breach(interlock: Interlock, point: PointId, possible: Possible): Finding | undefined {
  const { low, high, min } = interlock;
  const gap = gapOf(interlock, possible);
  if (gap !== undefined && gap >= min - EPSILON) return undefined;
  const doubtful = [low, high].find((id) => new Set(possible(id)).size > 1);
  const caveat = doubtful ? `, should an unconfirmed write to ${doubtful} take effect` : '';
  const found =
    gap === undefined
      ? `${point === low ? high : low} has no fresh reading`
      : `the gap would be ${formatValue(gap)}${caveat}`;
  return { rule: 'gap', point, message: `${high} must stay at least ${min} above ${low}, and ${found}` };
}

function touching(interlocks: readonly Interlock[], point: PointId): Interlock[] {
  return interlocks.filter(({ low, high }) => low === point || high === point);
}

/**
 * What forbids this one write as a step. Where somebody at the device has already closed a gap, a step that widens it
 * is allowed, or there might be no way back.
 */
export function stepBreach(interlocks: readonly Interlock[], write: Write, possible: Possible): Finding | undefined {
  const next = after(possible, [write]);
  for (const interlock of touching(interlocks, write.point)) {
    const [from, to] = [gapOf(interlock, possible), gapOf(interlock, next)];
    const widens = from !== undefined && to !== undefined && to > from;
    const finding = widens ? undefined : breach(interlock, write.point, next);
    if (finding) return finding;
  }
  return undefined;
}

export type Ordering = { writes: JudgedWrite[] } | { finding: Finding };

/** Devices are not atomic, so the end state and every state on the way to it must be legal. */
export function orderWrites(interlocks: readonly Interlock[], writes: JudgedWrite[], possible: Possible): Ordering {
  const end = after(possible, writes);
  for (const { point } of writes) {
    for (const interlock of touching(interlocks, point)) {
      const finding = breach(interlock, point, end);
      if (finding) return { finding };
    }
  }

  const ordered = writes.filter(({ needed }) => !needed);
  const left = writes.filter(({ needed }) => needed);
  while (left.length > 0) {
    const findings = left.map((write) => stepBreach(interlocks, write, after(possible, ordered)));
    const next = findings.indexOf(undefined);
    if (next < 0) return { finding: findings[0] as Finding };
    ordered.push(...left.splice(next, 1));
  }
  return { writes: ordered };
}
