import type { PointSpec } from '../../../src/core/point.ts';
import type { MapSettings } from '../settings.ts';
import { nearest } from './codec.ts';
import { withoutNoise } from './decimal.ts';
import { declaredPoints, type Point } from './points.ts';

const PERIODS_UNTIL_STALE = 3;

const specs = new WeakMap<readonly Point[], Record<string, PointSpec>>();

export function pointSpecs(settings: MapSettings): Record<string, PointSpec> {
  const points = declaredPoints(settings);
  const own = specs.get(points) ?? Object.fromEntries(points.map((point) => [point.name, specOf(point)]));
  specs.set(points, own);
  return own;
}

function specOf(point: Point): PointSpec {
  const { unit, writable = false, counter, codec, scale = 1 } = point;
  const spec = { unit, writable, maxAgeMs: point.max_age ?? PERIODS_UNTIL_STALE * point.every };
  if (point.type === 'bool') return { ...spec, type: 'boolean' };
  if (point.values) return { ...spec, type: 'string', values: Object.values(point.values) };
  if (point.type === 'string') return { ...spec, type: 'string' };
  if (counter === true) return { ...spec, type: 'number', counter: {} };
  if (counter) return { ...spec, type: 'number', counter: { modulus: withoutNoise(counter * scale) } };
  return { ...spec, type: 'number', nearest: (value) => nearest(codec, value) };
}
