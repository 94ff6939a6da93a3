import picomatch from 'picomatch';
import { EPSILON, type Point, type PointId, sameValue, type Value } from '../core/point.ts';
import { name } from '../core/schema.ts';
import { type Problem, suggestion } from '../core/suggest.ts';
import { describeCondition } from '../safety/conditions.ts';
import type { Limit } from '../safety/limits.ts';
import { range } from '../safety/rules.ts';
import { asHeld } from '../safety/values.ts';
import { type Fault, type Points, readCondition, readValue, unknownPoint } from './conditions.ts';
import type { SiteDocument } from './schema.ts';

/** Gives each point its one limit. A point's own entry wins over a glob, and two globs may not share a point. */
export function readLimits(document: SiteDocument, points: Points, problems: Problem[]): Map<PointId, Limit> {
  const limits = new Map<PointId, Limit>();
  const keyOf = new Map<PointId, string>();
  const writable = [...points.values()].filter((point) => point.writable);

  for (const [key, entry] of Object.entries(document.limits)) {
    // A glob would repeat a fault for each of its points.
    const found = new Map<string, Problem>();
    const fault: Fault = (at, message) =>
      found.has(`${at}`) || found.set(`${at}`, { path: ['limits', key, ...at], message });
    const exact = points.get(key);
    const isMatch = picomatch.scan(key).isGlob ? picomatch(key) : undefined;
    const matches = isMatch ? writable.filter(({ id }) => isMatch(id)) : exact ? [exact] : [];
    if (matches.length === 0) fault([], isMatch ? 'it matches no writable point' : unknownPoint(key, points));
    if (exact && !exact.writable) fault([], 'the point is not writable; give it "writable: true" under its device');
    checkNames(entry, document, points, fault);
    const when = entry.when.map((typed, index) =>
      readCondition(typed, document, points, (at, message) => fault(['when', index, ...at], message)),
    );

    for (const point of matches) {
      if (isMatch && Object.hasOwn(document.limits, point.id)) continue;
      if (keyOf.has(point.id))
        fault([], `"${keyOf.get(point.id)}" matches ${point.id} too; give the point an entry of its own`);
      const values = entry.values?.map((value, index) => readValue(point, value, ['values', index], fault));
      const limit = { ...entry, when, values, fallback: readFallback(point, entry.fallback, fault) };
      checkBounds(point, limit, fault);
      checkFallback(point, limit, fault);
      keyOf.set(point.id, key);
      limits.set(point.id, limit);
    }
    problems.push(...found.values());
  }
  return limits;
}

export function isFixed(fallback: Limit['fallback']): fallback is Value {
  return fallback !== undefined && fallback !== 'restore' && fallback !== 'hold';
}

/** Whoever types "hold" for a thermostat that has such a mode may expect it to be written. */
export function* keywordWarnings(limits: ReadonlyMap<PointId, Limit>, points: Points): Generator<Problem> {
  for (const [id, { fallback }] of limits) {
    if (isFixed(fallback) || !points.get(id)?.values?.some((value) => value.toLowerCase() === fallback)) continue;
    const message = `"${fallback}" is taken as the keyword, and not as that value of ${id}; to write the value, rename it under the point's "values"`;
    yield { path: ['limits', id, 'fallback'], message };
  }
}

function readFallback(point: Point, typed: Limit['fallback'], fault: Fault): Limit['fallback'] {
  if (!isFixed(typed)) return typed;
  const isWord = point.type === 'number' && typeof typed === 'string' && /^[a-z]+$/i.test(typed);
  if (!isWord) return readValue(point, typed, ['fallback'], fault);
  fault(['fallback'], `"${typed}" is not a finite number, nor "restore" or "hold"`);
  return 'hold';
}

/** Why a value that the daemon must be able to write at any time could not be written. */
export function whyUnwritable(point: Point, limit: Limit, value: Value): string | undefined {
  const cases = limit.when.map(({ min, max, ...condition }) => ({
    ...limit,
    min,
    max,
    because: () => ` while ${describeCondition(condition)}`,
  }));
  const outside = [limit, ...cases].map((bounds) => range({ point, limit: bounds, value })).find((finding) => finding);
  const held = asHeld(point, value);
  if (outside || sameValue(held, value)) return outside?.message;
  return `${point.id} cannot hold exactly ${value}${held === undefined ? '' : `; the nearest is ${held}`}`;
}

function checkNames(limit: Limit, document: SiteDocument, points: Points, fault: Fault): void {
  const known = ['operator', 'scada', 'api', 'mcp', ...Object.keys(document.agents).map((id) => `agent:${id}`)];
  for (const [index, input] of limit.requires.entries()) {
    if (!points.has(input)) fault(['requires', index], unknownPoint(input, points));
  }
  for (const [index, writer] of limit.writers.entries()) {
    const isGuest = writer.startsWith('api:') && name.safeParse(writer.slice(4)).success;
    if (!known.includes(writer) && !isGuest)
      fault(['writers', index], `unknown writer "${writer}"; ${suggestion(writer, known)}`);
    if (limit.writers.indexOf(writer) < index) fault(['writers', index], `"${writer}" is listed twice`);
  }
  for (const key of ['exempt', 'needs_approval'] as const) {
    for (const [index, writer] of limit[key].entries()) {
      if (!limit.writers.includes(writer))
        fault([key, index], `"${writer}" is not among its "writers"; ${suggestion(writer, limit.writers)}`);
    }
  }
}

function checkBounds(point: Point, limit: Limit, fault: Fault): void {
  const { min = -Infinity, max = Infinity, max_step: step, values, when } = limit;
  const unfitting = {
    number: [],
    boolean: ['min', 'max', 'max_step', 'clamp'],
    string: ['min', 'max', 'max_step', 'clamp', 'min_on', 'min_off'],
  } as const;
  for (const key of unfitting[point.type]) {
    if (limit[key] !== undefined && limit[key] !== false)
      fault([key], `it does not apply to ${point.id}, which is not a number`);
  }
  if (point.type !== 'number' && when.length > 0)
    fault(['when'], `${point.id} is not a number; use an interlock of type forbid`);
  if (point.type === 'number' && !values && !Number.isFinite(max - min)) {
    fault([], `${point.id} is a number, so it needs both "min" and "max", or "values"`);
  }
  if (min > max) fault(['min'], `${min} is over "max", which is ${max}`);
  if (values && limit.clamp) fault(['clamp'], 'a list of "values" cannot be clamped to');
  for (const [index, value] of values?.entries() ?? []) {
    const obstacle = whyUnwritable(point, { ...limit, when: [] }, value);
    if (obstacle) fault(['values', index], obstacle);
  }
  for (const [index, bounds] of when.entries()) {
    const { min: low = min, max: high = max, max_step: own = step ?? 0 } = bounds;
    if ((bounds.min ?? bounds.max ?? bounds.max_step) === undefined)
      fault(['when', index], 'it needs a "min", "max" or "max_step"');
    if (low < min || high > max || own > (step ?? Infinity))
      fault(['when', index], 'a case may only narrow its limit, and this one is wider');
    if (low > high) fault(['when', index], `it leaves no value, from ${low} to ${high}`);
  }
  if (step !== undefined && point.type === 'number') checkStep(point, limit, step, fault);
}

function checkStep(point: Point, { min = 0, values = [] }: Limit, step: number, fault: Fault): void {
  const start = asHeld(point, min);
  if (typeof start !== 'number') return;
  // A register may round a step up past the limit, and then a shorter one has to move it.
  const moves = [step, step / 2].map((tried) => Number(asHeld(point, start + tried) ?? start + tried) - start);
  if (!moves.some((move) => move > EPSILON && move <= step + EPSILON))
    fault(['max_step'], `it is smaller than the least change that ${point.id} can hold`);
  const sorted = [...new Set(values.map(Number))].sort((a, b) => a - b);
  const gaps = sorted.slice(1).map((value, index) => value - (sorted[index] as number));
  if (gaps.length > 0 && gaps.every((gap) => gap > step + EPSILON))
    fault(['max_step'], 'it is smaller than every step from one of the "values" to the next');
}

function checkFallback(point: Point, limit: Limit, fault: Fault): void {
  const { kind, fallback, max_hold = Infinity } = limit;
  if (limit.default_hold > max_hold) fault(['default_hold'], 'it is longer than "max_hold"');
  if (limit.fallback_ramp !== undefined && (limit.max_step === undefined || limit.values)) {
    fault(['fallback_ramp'], 'a ramp needs a "max_step", and no list of "values"');
  }
  if (kind !== 'setpoint') {
    if (fallback !== undefined) fault(['fallback'], `a point of kind ${kind} has no lease, and so no fallback`);
    if (limit.max_hold !== undefined)
      fault(['max_hold'], `a point of kind ${kind} has no lease, so nothing would switch it back`);
  } else if (fallback === undefined) {
    fault([], 'a setpoint needs a "fallback" for when its lease ends: a value, "restore" or "hold"');
  } else if (isFixed(fallback)) {
    const obstacle = whyUnwritable(point, limit, fallback);
    if (obstacle) fault(['fallback'], obstacle);
  }
}
