import { sameValue, type Value } from '../core/point.ts';
import type { Problem } from '../core/suggest.ts';
import { type Condition, describeCondition, passes } from '../safety/conditions.ts';
import { conflict } from '../safety/interlocks.ts';
import { type Interlock, type Protection, pointsOf } from '../safety/limits.ts';
import { faultsAt, readCondition, readValue, unknownPoint } from './conditions.ts';
import type { Known } from './interlocks.ts';
import { isFixed, whyUnwritable } from './limits.ts';
import type { SiteDocument } from './schema.ts';

/** A protection that the envelope would refuse is found here, and not in the night that it is needed. */
export function readProtections(
  document: SiteDocument,
  { points, limits }: Known,
  interlocks: Interlock[],
  problems: Problem[],
  warnings: Problem[],
): Map<string, Protection> {
  const protections = new Map<string, Protection>();
  for (const [name, typed] of Object.entries(document.protections)) {
    const fault = faultsAt(['protections', name], problems);
    const write = new Map<string, Value>();
    for (const [id, given] of Object.entries(typed.write)) {
      const [point, limit] = [points.get(id), limits.get(id)];
      if (!point || limit?.kind !== 'setpoint') {
        fault(
          ['write', id],
          point ? 'a protection writes only a setpoint that has an entry under "limits"' : unknownPoint(id, points),
        );
        continue;
      }
      const value = readValue(point, given, ['write', id], fault);
      const obstacle = whyUnwritable(point, limit, value);
      if (obstacle) fault(['write', id], obstacle);
      write.set(id, value);
    }
    if (Object.keys(typed.write).length === 0) fault(['write'], 'it needs at least one point and its value');
    if (new Set([...write.keys()].map((id) => limits.get(id)?.mode)).size > 1)
      fault(['write'], 'some of its points are in shadow mode, and some are not');
    for (const interlock of interlocks.filter((other) => pointsOf(other).some((id) => write.has(id)))) {
      const obstacle = conflict(interlock, (id) => write.get(id) ?? [limits.get(id)?.fallback].find(isFixed));
      if (obstacle) fault(['write'], `${obstacle}; have it write the other points too`);
    }
    const protection = { ...readCondition(typed, document, points, fault), write: Object.fromEntries(write) };
    for (const { isCertain, point, message } of interlocks.flatMap((other) => bar(other, protection, limits) ?? []))
      (isCertain ? problems : warnings).push({ path: ['protections', name, 'write', point], message });
    protections.set(name, protection);
  }
  return protections;
}

/** How a `forbid` stands in a protection's way. One that only may do so could be meant, as for a pump that is dry. */
function bar(
  interlock: Interlock,
  protection: Protection,
  limits: Known['limits'],
): { isCertain: boolean; point: string; message: string } | undefined {
  if (interlock.type !== 'forbid') return undefined;
  const { point, to, while: condition } = interlock;
  const [value, cleared] = [protection.write[point], protection.write[condition.point]];
  if (value === undefined || !sameValue(value, to ?? value)) return undefined;
  const refusal = `an interlock forbids this while ${describeCondition(condition)}`;
  const certain = (why: string) => ({ isCertain: true, point, message: `${refusal}, ${why}` });

  if (condition.point === protection.point) {
    if (implies(protection, condition)) return certain('which is so whenever the protection acts');
    if (excludes(protection, condition)) return undefined;
  } else if (condition.point !== point && cleared !== undefined && !passes(condition, cleared)) {
    return undefined;
  }
  const atRest = limits.get(condition.point)?.fallback;
  if (condition.point !== protection.point && isFixed(atRest) && passes(condition, atRest))
    return certain(`and that is its fallback; have the protection write ${condition.point} too`);
  return { isCertain: false, point, message: `${refusal} or has no fresh reading, and then the protection cannot act` };
}

/** The numbers between which a test by `above` or `below` holds. */
function span({ above = -Infinity, below = Infinity }: Condition): [low: number, high: number] {
  return [above, below];
}

function implies(test: Condition, other: Condition): boolean {
  if (test.is !== undefined) return passes(other, test.is);
  return other.is === undefined && span(other)[0] <= span(test)[0] && span(test)[1] <= span(other)[1];
}

function excludes(test: Condition, other: Condition): boolean {
  if (test.is !== undefined) return !passes(other, test.is);
  if (other.is !== undefined) return !passes(test, other.is);
  return span(test)[1] <= span(other)[0] || span(other)[1] <= span(test)[0];
}

/** A protection acts even on a point that was never read, and then there is no value to go back to. */
export function* restoreWarnings(
  protections: ReadonlyMap<string, Protection>,
  limits: Known['limits'],
): Generator<Problem> {
  for (const [name, { write }] of protections) {
    for (const id of Object.keys(write).filter((point) => limits.get(point)?.fallback === 'restore')) {
      const message = `should it act before ${id} has been read, its value would stay; give the point a fixed "fallback"`;
      yield { path: ['protections', name, 'write', id], message };
    }
  }
}
