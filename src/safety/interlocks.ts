import { EPSILON, formatValue, type PointId, sameValue, type Value } from '../core/point.ts';
import type { Finding, JudgedWrite, Mode, Write } from '../core/proposal.ts';
import { goodValue } from '../core/sample.ts';
import { describeCondition, passes } from './conditions.ts';
import { type Interlock, pointsOf, touching } from './limits.ts';
import { currentValue, type Situation, stateOf } from './situation.ts';

/** Every value that a point may hold. None means that its state is unknown. */
export type Possible = (point: PointId, interlock: Interlock) => readonly Value[];

type Bound = Exclude<Interlock, { type: 'forbid' }>;
type Forbid = Extract<Interlock, { type: 'forbid' }>;

function withDoubts(situation: Situation, point: PointId, value: Value | undefined): Value[] {
  return value === undefined ? [] : [value, ...stateOf(situation, point).unconfirmed];
}

/** The fresh value, and whatever was sent and may yet take effect. A live write never counts on a shadow one. */
export function possibleNow(situation: Situation, mode: Mode): Possible {
  return (point) =>
    withDoubts(
      situation,
      point,
      mode === 'live' ? goodValue(situation.snapshot, point) : currentValue(situation, point),
    );
}

/** A fallback needs no fresh sensor, so for a gap or a sum the last known value will do. A state must be fresh. */
export function possibleForFallback(situation: Situation): Possible {
  const { snapshot } = situation;
  return (point, { type }) =>
    withDoubts(situation, point, type === 'forbid' ? goodValue(snapshot, point) : snapshot.lastKnown(point));
}

function after(possible: Possible, writes: readonly Write[]): Possible {
  return (point, interlock) => {
    const write = writes.find((candidate) => candidate.point === point);
    return write ? [write.value] : possible(point, interlock);
  };
}

/** The narrowest that the gap, or the largest that the sum, may be. */
function worstCase(bound: Bound, possible: Possible): number | undefined {
  const values = pointsOf(bound).map((point) => possible(point, bound).map(Number));
  if (values.some(({ length }) => length === 0)) return undefined;
  const [lows = [], highs = []] = values;
  return bound.type === 'gap'
    ? Math.min(...highs) - Math.max(...lows)
    : values.reduce((sum, own) => sum + Math.max(...own), 0);
}

/** How far inside the bound the points are. Unknown state is as far outside as can be. */
function slack(bound: Bound, possible: Possible): number {
  const worst = worstCase(bound, possible);
  if (worst === undefined) return Number.NEGATIVE_INFINITY;
  return bound.type === 'gap' ? worst - bound.min : bound.max - worst;
}

function breach(bound: Bound, point: PointId, possible: Possible): Finding | undefined {
  if (slack(bound, possible) >= -EPSILON) return undefined;
  const points = pointsOf(bound);
  const demand =
    bound.type === 'gap'
      ? `${bound.high} must stay at least ${bound.min} above ${bound.low}`
      : `${points.join(' + ')} must stay at most ${bound.max}`;
  const worst = worstCase(bound, possible);
  const unknown = points.find((id) => possible(id, bound).length === 0);
  const doubtful = points.find((id) => new Set(possible(id, bound)).size > 1);
  const caveat = doubtful ? `, should an unconfirmed write to ${doubtful} take effect` : '';
  const found =
    worst === undefined
      ? `${unknown} has no fresh reading`
      : `the ${bound.type} would be ${formatValue(worst)}${caveat}`;
  return { rule: bound.type, point, message: `${demand}, and ${found}` };
}

/** Why a gap or a sum forbids these values, where they are all given. */
export function conflict(interlock: Interlock, valueFor: (point: PointId) => Value | undefined): string | undefined {
  const possible: Possible = (point) => [valueFor(point) ?? []].flat();
  if (interlock.type === 'forbid' || worstCase(interlock, possible) === undefined) return undefined;
  return breach(interlock, pointsOf(interlock)[0] as PointId, possible)?.message;
}

/** Where somebody at the device has already crossed a bound, a move towards it is allowed, or there might be no way back. */
function boundBreach(bound: Bound, point: PointId, from: Possible, writes: readonly Write[]): Finding | undefined {
  const to = after(from, writes);
  const [before, then] = [slack(bound, from), slack(bound, to)];
  const isTowards = Number.isFinite(before) && then > before + EPSILON;
  return isTowards && then >= slack(bound, atBest(bound, from, writes)) - EPSILON
    ? undefined
    : breach(bound, point, to);
}

/** A write that beats a value in doubt may still be a move away from the true one. */
function atBest(bound: Bound, possible: Possible, writes: readonly Write[]): Possible {
  const best = writes.map(({ point }) => {
    const pick = bound.type === 'gap' && point === bound.high ? Math.max : Math.min;
    return { point, value: pick(...possible(point, bound).map(Number)) };
  });
  return after(possible, best);
}

function forbidden(interlock: Forbid, { point, value }: Write, possible: Possible): Finding | undefined {
  const { to = value, while: condition } = interlock;
  if (point !== interlock.point || !sameValue(value, to)) return undefined;
  const states = possible(condition.point, interlock);
  if (states.length > 0 && !states.some((state) => passes(condition, state))) return undefined;
  const found =
    states.length === 0
      ? 'it has no fresh reading'
      : `it is ${[...new Set(states)].map((state) => formatValue(state)).join(' or ')}`;
  return {
    rule: 'forbid',
    point,
    message: `${formatValue(value)} may not be written while ${describeCondition(condition)}, and ${found}`,
  };
}

/** What forbids sending this one write now. */
export function stepBreach(interlocks: readonly Interlock[], write: Write, possible: Possible): Finding | undefined {
  return touching(interlocks, write.point)
    .map((interlock) =>
      interlock.type === 'forbid'
        ? forbidden(interlock, write, possible)
        : boundBreach(interlock, write.point, possible, [write]),
    )
    .find((finding) => finding);
}

export type Ordering = { writes: JudgedWrite[] } | { finding: Finding };

/** Devices are not atomic, so the end state and every state on the way to it must be legal. */
export function orderWrites(interlocks: readonly Interlock[], writes: JudgedWrite[], possible: Possible): Ordering {
  const end = after(possible, writes);
  for (const { point } of writes) {
    for (const interlock of touching(interlocks, point)) {
      // A sum may hold loads that nobody here can write, so shedding is allowed even where it is not enough.
      const finding =
        interlock.type === 'gap'
          ? breach(interlock, point, end)
          : interlock.type === 'sum' && boundBreach(interlock, point, possible, writes);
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
