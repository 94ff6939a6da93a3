import picomatch from 'picomatch';
import { type Point, type PointId, parseBoolean, parseNumber, sameValue } from '../core/point.ts';
import { type Problem, suggestion } from '../core/suggest.ts';
import { isValueFor } from '../safety/envelope.ts';
import type { Limit } from '../safety/limits.ts';
import { range } from '../safety/rules.ts';
import type { SiteDocument } from './schema.ts';

type Points = ReadonlyMap<PointId, Point>;

export function unknownPoint(id: string, points: Points): string {
  return `unknown point "${id}"; ${suggestion(id, points.keys())}`;
}

/** Gives each point its one limit. A point's own entry wins over a glob, and two globs may not share a point. */
export function readLimits(document: SiteDocument, points: Points, problems: Problem[]): Map<PointId, Limit> {
  const limits = new Map<PointId, Limit>();
  const keyOf = new Map<PointId, string>();
  const writable = [...points.values()].filter((point) => point.writable);
  const writers = ['operator', 'scada', ...Object.keys(document.agents).map((id) => `agent:${id}`)];

  for (const [key, entry] of Object.entries(document.limits)) {
    const found = new Map<string, Problem>();
    const fault = (at: PropertyKey[], message: string): unknown =>
      found.set(`${at}`, { path: ['limits', key, ...at], message });
    const exact = points.get(key);
    const isGlob = picomatch.scan(key).isGlob;
    const isMatch = isGlob ? picomatch(key) : undefined;
    const matches = isMatch ? writable.filter(({ id }) => isMatch(id)) : exact ? [exact] : [];
    if (matches.length === 0) fault([], isGlob ? 'it matches no writable point' : unknownPoint(key, points));
    if (exact && !exact.writable) fault([], 'the point is not writable; give it "writable: true" under its device');

    for (const [index, input] of entry.requires.entries()) {
      if (!points.has(input)) fault(['requires', index], unknownPoint(input, points));
    }
    for (const [index, writer] of entry.writers.entries()) {
      if (!writers.includes(writer))
        fault(['writers', index], `unknown writer "${writer}"; ${suggestion(writer, writers)}`);
      if (entry.writers.indexOf(writer) < index) fault(['writers', index], `"${writer}" is listed twice`);
    }
    for (const point of matches) {
      if (isGlob && Object.hasOwn(document.limits, point.id)) continue;
      if (keyOf.has(point.id))
        fault([], `"${keyOf.get(point.id)}" matches ${point.id} too; give the point an entry of its own`);
      const limit = { ...entry, fallback: typedFallback(point, entry) };
      for (const [at, message] of contradictions(point, limit)) fault(at, message);
      keyOf.set(point.id, key);
      limits.set(point.id, limit);
    }
    problems.push(...found.values());
  }
  return limits;
}

/** `off` for a relay, or `"21"` for a number. */
function typedFallback({ type }: Point, { fallback }: Limit): Limit['fallback'] {
  if (fallback === undefined || type === 'string') return fallback;
  return (type === 'boolean' ? parseBoolean(String(fallback)) : parseNumber(String(fallback))) ?? fallback;
}

function* contradictions(point: Point, limit: Limit): Generator<[at: string[], message: string]> {
  const { kind, min, max, fallback, max_hold = Infinity } = limit;
  if (point.type === 'number') {
    if (min === undefined || max === undefined) yield [[], `${point.id} is a number, so it needs both "min" and "max"`];
    else if (min > max) yield [['min'], `${min} is over "max", which is ${max}`];
  } else {
    for (const key of ['min', 'max', 'max_step', 'clamp'] as const) {
      if (limit[key] !== undefined && limit[key] !== false) yield [[key], `${point.id} is not a number`];
    }
  }
  if (limit.default_hold > max_hold) yield [['default_hold'], 'it is longer than "max_hold"'];

  if (kind !== 'setpoint') {
    if (fallback !== undefined) yield [['fallback'], `a point of kind ${kind} has no lease, and so no fallback`];
  } else if (fallback === undefined) {
    yield [[], 'a setpoint needs a "fallback" for when its lease ends: a value, "restore" or "hold"'];
  } else if (fallback !== 'restore' && fallback !== 'hold') {
    if (!isValueFor(point, fallback)) yield [['fallback'], `expected a ${point.type}, "restore" or "hold"`];
    else if (point.values && !point.values.includes(String(fallback))) {
      yield [['fallback'], `unknown value "${fallback}"; ${suggestion(String(fallback), point.values)}`];
    }
    const outside = range({ point, limit, value: fallback });
    if (outside) yield [['fallback'], outside.message];
    else if (typeof fallback === 'number' && point.nearest && !sameValue(point.nearest(fallback), fallback)) {
      const near = point.nearest(fallback);
      yield [
        ['fallback'],
        `${point.id} cannot hold exactly ${fallback}${near === undefined ? '' : `; the nearest is ${near}`}`,
      ];
    }
  }
}
