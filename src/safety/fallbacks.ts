import { type PointId, sameValue } from '../core/point.ts';
import type { Finding, JudgedWrite, Write } from '../core/proposal.ts';
import { isValueFor } from './envelope.ts';
import { type Ordering, orderWrites, possibleForFallback, stepBreach } from './interlocks.ts';
import { target } from './leases.ts';
import { freshInputs, range } from './rules.ts';
import { alreadyHolds, busyWith, partners, type Situation, stateOf } from './situation.ts';

export type OwedPlan = { writes: JudgedWrite[] } | { blocked: JudgedWrite; finding: Finding };

/**
 * How to pay what a point is owed, or undefined where nothing is due. An owed write ignores step, interval, budget
 * and `requires`, and obeys range and interlocks. Partners that are owed too go with it, because a pair may be legal
 * where neither half is.
 */
export function planOwed(situation: Situation, point: PointId): OwedPlan | undefined {
  const own = dueWrite(situation, point);
  if (!own) return undefined;
  // Shadow mode owes nothing, so nothing can block it.
  if (situation.policy.mode === 'shadow') return { writes: [own] };

  const set = new Map([[point, own]]);
  for (const member of set.keys()) {
    for (const partner of partners(situation.policy, member)) {
      const write = dueWrite(situation, partner);
      if (write) set.set(partner, write);
    }
  }
  const together = judgeOwed(situation, [...set.values()]);
  const plan = 'writes' in together ? together : judgeOwed(situation, [own]);
  return 'writes' in plan ? plan : { blocked: own, finding: plan.finding };
}

/** Stale data never drives control, so a lease is handed back only while the inputs that it requires are fresh. */
export function handBackObstacle(situation: Situation, id: PointId): string | undefined {
  const [point, limit] = [situation.policy.points.get(id), situation.policy.limits.get(id)];
  return point && limit && stateOf(situation, id).leases[0] && freshInputs({ situation, point, limit })?.message;
}

/** What may have changed while an owed write waited for its bus. */
export function recheckOwed(situation: Situation, write: Write): string | undefined {
  if (!sameValue(owedValue(situation, write.point), write.value)) return 'it is no longer owed';
  return stepBreach(situation.policy.interlocks, write, possibleForFallback(situation))?.message;
}

function owedValue(situation: Situation, point: PointId): Write['value'] | undefined {
  const [limit, state] = [situation.policy.limits.get(point), stateOf(situation, point)];
  return limit && state.owed ? target(limit, state) : undefined;
}

function dueWrite(situation: Situation, point: PointId): JudgedWrite | undefined {
  const value = owedValue(situation, point);
  const { owed } = stateOf(situation, point);
  if (!owed || value === undefined || situation.snapshot.now.mono < owed.notBefore) return undefined;
  if (busyWith(situation, point) !== undefined) return undefined;
  return { point, value, needed: situation.policy.mode === 'shadow' || !alreadyHolds(situation, point, value) };
}

function judgeOwed(situation: Situation, writes: JudgedWrite[]): Ordering {
  const { points, limits, interlocks } = situation.policy;
  for (const { point: id, value } of writes) {
    const [point, limit] = [points.get(id), limits.get(id)];
    // A value to restore may date from an earlier site file.
    if (!point || !limit || !isValueFor(point, value)) {
      return { finding: { rule: 'type', point: id, message: `it no longer takes ${JSON.stringify(value)}` } };
    }
    const finding = range({ point, limit, value });
    if (finding) return { finding };
  }
  return orderWrites(interlocks, writes, possibleForFallback(situation));
}
