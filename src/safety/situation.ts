import { type PointId, sameValue, type Value } from '../core/point.ts';
import { goodValue, type Snapshot } from '../core/sample.ts';
import { type PointState, UNTOUCHED } from './leases.ts';
import type { Policy } from './limits.ts';

/** Everything that a verdict may depend on. */
export type Situation = {
  policy: Policy;
  states: ReadonlyMap<PointId, PointState>;
  snapshot: Snapshot & { lastKnown(point: PointId): Value | undefined };
};

export function stateOf({ states }: Situation, point: PointId): PointState {
  return states.get(point) ?? UNTOUCHED;
}

/** A point's fresh value. In shadow mode a lease stands in for the write that it would have made. */
export function currentValue(situation: Situation, point: PointId): Value | undefined {
  const fresh = goodValue(situation.snapshot, point);
  if (fresh === undefined || situation.policy.mode === 'live') return fresh;
  return stateOf(situation, point).leases[0]?.value ?? fresh;
}

/** Whether the device holds the value, with no earlier write that could still change that. */
export function alreadyHolds(situation: Situation, point: PointId, value: Value): boolean {
  const { unconfirmed } = stateOf(situation, point);
  return sameValue(currentValue(situation, point), value) && unconfirmed.every((other) => sameValue(other, value));
}

/** The points that share an interlock with this one. */
export function partners({ interlocks }: Policy, point: PointId): PointId[] {
  return interlocks.flatMap(({ low, high }) => (low === point ? [high] : high === point ? [low] : []));
}

/** The point itself, or a partner of it, that has a write under way. */
export function busyWith(situation: Situation, point: PointId): PointId | undefined {
  return [point, ...partners(situation.policy, point)].find((id) => stateOf(situation, id).flight);
}
