import { EPSILON, formatValue, type Point, type Value } from '../core/point.ts';
import type { Finding } from '../core/proposal.ts';
import { suggestion } from '../core/suggest.ts';
import { intoRange, type Limit } from './limits.ts';

/** Where a register rounds a whole step past the limit, shorter ones are tried. */
const STEP_SHARES = [1, 0.95, 0.9, 0.75, 0.5];

/** Why the point cannot take this at all. NaN passes every comparison with a bound, and JSON turns it into null. */
export function misfit(point: Point, value: unknown): Finding | undefined {
  const found = (rule: string, message: string): Finding => ({ rule, point: point.id, message });
  if (point.type === 'number') {
    return Number.isFinite(value) ? undefined : found('finite', `${shown(value)} is not a finite number, such as 21.5`);
  }
  if (typeof value !== point.type)
    return found('type', `${shown(value)} is not ${point.type === 'boolean' ? 'true or false' : 'text'}`);
  if (!point.values || point.values.includes(String(value))) return undefined;
  return found('register', `the device cannot hold ${shown(value)}; ${suggestion(String(value), point.values)}`);
}

function shown(value: unknown): string {
  if (typeof value === 'object' && value !== null) return 'a list or a table';
  return typeof value === 'string' ? formatValue(value) : String(value);
}

/** What the device would hold after a write of this; undefined where it cannot. */
export function asHeld(point: Point, value: Value): Value | undefined {
  return typeof value === 'number' && point.nearest ? point.nearest(value) : value;
}

/** As far from `from` towards `goal` as range and step allow. */
export function stepTowards(point: Point, limit: Limit, from: Value | undefined, goal: Value): Value {
  const most = limit.max_step;
  if (typeof goal !== 'number') return goal;
  const end = intoRange(limit, goal);
  if (most === undefined || typeof from !== 'number' || Math.abs(end - from) <= most + EPSILON) return end;
  const steps = STEP_SHARES.map((share) => intoRange(limit, from + Math.sign(end - from) * most * share));
  return steps.find((next) => Math.abs(Number(asHeld(point, next)) - from) <= most + EPSILON) ?? (steps[0] as number);
}
