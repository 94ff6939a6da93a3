import { asTypedFor, type Point, type PointId, type Value } from '../core/point.ts';
import { type Problem, suggestion } from '../core/suggest.ts';
import type { Condition } from '../safety/conditions.ts';
import { misfit } from '../safety/values.ts';
import type { SiteDocument } from './schema.ts';

export type Points = ReadonlyMap<PointId, Point>;
/** Reports a problem at a path below the entry in hand. */
export type Fault = (at: PropertyKey[], message: string) => void;

export function faultsAt(path: Problem['path'], problems: Problem[]): Fault {
  return (at, message) => void problems.push({ path: [...path, ...at], message });
}

export function unknownPoint(id: string, points: Points): string {
  return `unknown point "${id}"; ${suggestion(id, points.keys())}`;
}

/** The value as its point holds it. */
export function readValue(point: Point, typed: Value, at: PropertyKey[], fault: Fault): Value {
  const value = asTypedFor(point, typed);
  const unfit = misfit(point, value);
  if (unfit) fault(at, unfit.message);
  return value;
}

/** Checks a condition against the site, and gives its `is` the type of what it tests. */
export function readCondition<C extends Condition>(
  condition: C,
  document: SiteDocument,
  points: Points,
  fault: Fault,
): C {
  const { point: id, schedule, is } = condition;
  const tests = (['is', 'above', 'below'] as const).filter((key) => condition[key] !== undefined);
  if ((id === undefined) === (schedule === undefined)) fault([], 'it needs either a "point" or a "schedule"');
  if (schedule !== undefined) {
    const isOpen = asTypedFor({ type: 'boolean' }, is ?? true);
    if (!Object.hasOwn(document.schedules, schedule)) {
      fault(['schedule'], `unknown schedule "${schedule}"; ${suggestion(schedule, Object.keys(document.schedules))}`);
    }
    if (typeof isOpen !== 'boolean' || tests.some((key) => key !== 'is'))
      fault([], 'a schedule takes only "is: true" or "is: false"');
    return { ...condition, is: isOpen };
  }
  const point = points.get(id ?? '');
  if (id !== undefined && !point) fault(['point'], unknownPoint(id, points));
  if (tests.length !== 1) fault([], 'it needs exactly one of "is", "above" and "below"');
  else if (point && is === undefined && point.type !== 'number') fault(tests, `${id} is not a number`);
  return point && is !== undefined ? { ...condition, is: readValue(point, is, ['is'], fault) } : condition;
}
