import { type PointId, sameValue, type Value } from '../core/point.ts';
import { goodValue, type Snapshot } from '../core/sample.ts';
import { isOpen } from '../core/schedule.ts';
import { type Condition, describeCondition, passes } from './conditions.ts';
import type { FaultMemory } from './faults.ts';
import { type Limit, modeOf, type Policy, pointsOf, touching } from './limits.ts';
import { type PointState, UNTOUCHED } from './point-state.ts';

/** Everything that a verdict may depend on. */
export type Situation = {
  policy: Policy;
  states: ReadonlyMap<PointId, PointState>;
  /** By network. */
  faults?: ReadonlyMap<string, FaultMemory>;
  snapshot: Snapshot & { lastKnown(point: PointId): Value | undefined };
};

/** A limit with its `when` cases applied. `because` names them, to follow a bound in a message. */
export type LimitNow = Limit & { because?(): string };

export function stateOf({ states }: Situation, point: PointId): PointState {
  return states.get(point) ?? UNTOUCHED;
}

/** A point's fresh value. In shadow mode a lease stands in for the write that it would have made. */
export function currentValue(situation: Situation, point: PointId): Value | undefined {
  const fresh = goodValue(situation.snapshot, point);
  if (fresh === undefined || modeOf(situation.policy, point) === 'live') return fresh;
  return stateOf(situation, point).leases[0]?.value ?? fresh;
}

/** Whether the device holds the value, with no earlier write that could still change that. */
export function alreadyHolds(situation: Situation, point: PointId, value: Value): boolean {
  const { unconfirmed } = stateOf(situation, point);
  return sameValue(currentValue(situation, point), value) && unconfirmed.every((other) => sameValue(other, value));
}

/** The point, and those that share an interlock with it. */
export function withPartners({ interlocks }: Policy, point: PointId): Set<PointId> {
  return new Set([point].concat(...touching(interlocks, point).map(pointsOf)));
}

/** The point itself, or a partner of it, that has a write under way. */
export function busyWith(situation: Situation, point: PointId): PointId | undefined {
  return [...withPartners(situation.policy, point)].find((id) => stateOf(situation, id).flight);
}

/** Undefined where its point has no fresh reading. */
function holds({ policy, snapshot }: Situation, condition: Condition): boolean | undefined {
  const { point, schedule: name = '' } = condition;
  const schedule = policy.schedules.get(name);
  const value =
    point === undefined ? schedule && isOpen(schedule, policy.timezone, snapshot.now.wall) : goodValue(snapshot, point);
  return value === undefined ? undefined : passes(condition, value);
}

/**
 * A case only ever narrows a limit. For a request, one whose state is unknown counts as holding. For what is already
 * in force or owed it does not, so that a dead sensor ends no lease and blocks no fallback.
 */
export function limitNow(situation: Situation, limit: Limit, unknownHolds: boolean): LimitNow {
  const cases = limit.when.filter((condition) => holds(situation, condition) ?? unknownHolds);
  if (cases.length === 0) return limit;
  const describe = (condition: Condition): string =>
    `${describeCondition(condition)}${holds(situation, condition) ? '' : ', for all that is known'}`;
  const narrowed: LimitNow = { ...limit, because: () => ` while ${cases.map(describe).join(' and ')}` };
  for (const { min, max, max_step } of cases) {
    if (min !== undefined) narrowed.min = Math.max(min, narrowed.min ?? min);
    if (max !== undefined) narrowed.max = Math.min(max, narrowed.max ?? max);
    if (max_step !== undefined) narrowed.max_step = Math.min(max_step, narrowed.max_step ?? max_step);
  }
  return narrowed;
}
