import { type PointId, sameValue, type Value } from '../core/point.ts';
import type { Finding, JudgedWrite, Write } from '../core/proposal.ts';
import { type Ordering, orderWrites, possibleForFallback, stepBreach } from './interlocks.ts';
import type { PointEvent } from './leases.ts';
import { modeOf } from './limits.ts';
import { type Lease, target } from './point-state.ts';
import { freshInputs, minRun, range } from './rules.ts';
import { alreadyHolds, busyWith, limitNow, type Situation, stateOf, withPartners } from './situation.ts';
import { asHeld, misfit, stepTowards } from './values.ts';

export type OwedPlan = { writes: JudgedWrite[] } | { blocked: JudgedWrite; finding: Finding };

/**
 * The leases on a point that must end now: expired, out of a range that has narrowed, or due to be handed the point
 * while an input that they require is not fresh.
 */
export function lapses(situation: Situation, id: PointId): PointEvent[] {
  const [point, widest] = [situation.policy.points.get(id), situation.policy.limits.get(id)];
  const { leases, owed } = stateOf(situation, id);
  if (!point || !widest) return [];
  const limit = limitNow(situation, widest, false);
  const hasExpired = ({ expires }: Lease): boolean => expires <= situation.snapshot.now.mono;
  const events: PointEvent[] = [{ type: 'ended', ends: hasExpired, why: `the lease of ${leases[0]?.writer} expired` }];
  for (const lease of leases) {
    const { writer, value } = lease;
    const finding = range({ point, limit, value }) ?? (owed && freshInputs({ situation, point, limit }, writer));
    if (finding)
      events.push({
        type: 'ended',
        ends: (other) => other === lease,
        why: `the lease of ${writer} ends, as ${finding.message}`,
      });
  }
  return events;
}

/**
 * How to pay what a point is owed, or undefined where nothing is due. An owed write ignores step, interval, budget
 * and `requires`, and obeys range, run times, interlocks and, where `mayRamp`, its ramp. Partners that are owed too go
 * with it, because a set may be legal where no part of it is.
 */
export function planOwed(situation: Situation, point: PointId, mayRamp: boolean): OwedPlan | undefined {
  const { policy } = situation;
  const own = dueWrite(situation, point, mayRamp);
  if (!own) return undefined;
  // Shadow mode owes nothing, so nothing can block it.
  if (modeOf(policy, point) === 'shadow') return { writes: [own] };

  const set = new Map([[point, own]]);
  for (const member of set.keys()) {
    for (const partner of withPartners(policy, member)) {
      const write = modeOf(policy, partner) === 'live' && dueWrite(situation, partner, mayRamp);
      if (write) set.set(partner, write);
    }
  }
  const together = judgeOwed(situation, [...set.values()]);
  const plan = 'writes' in together ? together : judgeOwed(situation, [own]);
  return 'writes' in plan ? plan : { blocked: own, finding: plan.finding };
}

export function owedValue(situation: Situation, point: PointId): Value | undefined {
  const [limit, state] = [situation.policy.limits.get(point), stateOf(situation, point)];
  return limit && state.owed ? target(limit, state) : undefined;
}

/** What may have changed while an owed write waited for its bus. `goal` is what was owed when it was planned. */
export function recheckOwed(situation: Situation, write: Write, goal: Value | undefined): string | undefined {
  if (!sameValue(owedValue(situation, write.point), goal)) return 'it is no longer owed';
  return (
    ownObstacle(situation, write) ?? stepBreach(situation.policy.interlocks, write, possibleForFallback(situation))
  )?.message;
}

function dueWrite(situation: Situation, id: PointId, mayRamp: boolean): JudgedWrite | undefined {
  const { policy, snapshot } = situation;
  const [point, limit, goal] = [policy.points.get(id), policy.limits.get(id), owedValue(situation, id)];
  const { owed } = stateOf(situation, id);
  if (!point || !limit || !owed || goal === undefined || snapshot.now.mono < owed.notBefore) return undefined;
  if (busyWith(situation, id) !== undefined) return undefined;
  if (modeOf(policy, id) === 'shadow') return { point: id, value: goal, needed: true };
  const isRamped = mayRamp && limit.fallback_ramp !== undefined && !ownObstacle(situation, { point: id, value: goal });
  const from = snapshot.lastKnown(id);
  const next = isRamped ? stepTowards(point, limitNow(situation, limit, false), from, goal) : goal;
  // A step that the register rounds away would be taken for ever, and the point never paid.
  const value = asHeld(point, sameValue(asHeld(point, next), from) ? goal : next) ?? goal;
  return { point: id, value, needed: !alreadyHolds(situation, id, value) };
}

/** A value to restore may date from an earlier site file, so even its type is checked. */
function ownObstacle(situation: Situation, { point: id, value }: Write): Finding | undefined {
  const [point, widest] = [situation.policy.points.get(id), situation.policy.limits.get(id)];
  if (!point || !widest) return { rule: 'allow_list', point: id, message: 'the site file no longer allows it' };
  const write = {
    point,
    limit: limitNow(situation, widest, false),
    state: stateOf(situation, id),
    value,
    now: situation.snapshot.now.mono,
  };
  return misfit(point, value) ?? range(write) ?? minRun(write);
}

function judgeOwed(situation: Situation, writes: JudgedWrite[]): Ordering {
  const sent = writes.filter(({ needed }) => needed);
  const finding = sent.map((write) => ownObstacle(situation, write)).find((found) => found);
  if (finding) return { finding };
  // A point that already holds its fallback is paid, whatever its partners do.
  const ordering = orderWrites(situation.policy.interlocks, sent, possibleForFallback(situation));
  return 'writes' in ordering ? { writes: [...writes.filter(({ needed }) => !needed), ...ordering.writes] } : ordering;
}
