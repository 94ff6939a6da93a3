import { SENSORS, SIDES } from '../building/zone.ts';
import { EPSILON, type Point, type PointId } from '../core/point.ts';
import { type Problem, suggestion } from '../core/suggest.ts';
import { standardUnit } from '../core/units.ts';
import type { Interlock, Limit } from '../safety/limits.ts';
import { unknownPoint } from './limits.ts';
import type { SiteDocument } from './schema.ts';

/** Heating and cooling that meet would fight each other. */
const DEFAULT_GAP_K = 2;

type Known = { points: ReadonlyMap<PointId, Point>; limits: ReadonlyMap<PointId, Limit> };

export function checkZones({ zones, schedules }: SiteDocument, { points }: Known, problems: Problem[]): void {
  const owners = new Map<PointId, string>();
  for (const [id, zone] of Object.entries(zones)) {
    const fault = (key: string, message: string): unknown => problems.push({ path: ['zones', id, key], message });
    for (const key of [...SENSORS, ...SIDES]) {
      const name = zone[key];
      if (name === undefined) continue;
      const point = points.get(name);
      if (!point) fault(key, unknownPoint(name, points));
      else if (key === 'occupancy' ? point.type === 'string' : point.type !== 'number')
        fault(key, `${name} is not a number`);
      else if (key !== 'occupancy' && standardUnit(point.unit ?? 'degC') !== 'degC')
        fault(key, `${name} is in ${point.unit}, not degC; give it "unit: degC" and "device_unit: ${point.unit}"`);
    }
    for (const side of SIDES) {
      const point = zone[side];
      if (point === undefined) continue;
      if (owners.has(point)) fault(side, `${point} is already ${owners.get(point)}, and the two would fight over it`);
      owners.set(point, `the ${side} setpoint of ${id}`);
    }
    if (zone.occupied !== undefined && !Object.hasOwn(schedules, zone.occupied)) {
      fault('occupied', `unknown schedule "${zone.occupied}"; ${suggestion(zone.occupied, Object.keys(schedules))}`);
    }
  }
}

/** The site file's interlocks, and a gap for each zone with two setpoints that has none. */
export function readInterlocks(document: SiteDocument, { points, limits }: Known, problems: Problem[]): Interlock[] {
  const entries = Object.entries(document.interlocks).map(([id, interlock]) => ({
    path: ['interlocks', id],
    interlock,
  }));
  for (const { path, interlock } of entries) {
    for (const key of ['low', 'high'] as const) {
      const point = points.get(interlock[key]);
      const message = point ? `${point.id} is not a number` : unknownPoint(interlock[key], points);
      if (point?.type !== 'number') problems.push({ path: [...path, key], message });
    }
    if (interlock.low === interlock.high) problems.push({ path, message: '"low" and "high" are the same point' });
  }
  for (const [id, { heating: low, cooling: high }] of Object.entries(document.zones)) {
    const isCovered = entries.some(({ interlock }) => interlock.low === low && interlock.high === high);
    if (low === undefined || high === undefined || low === high || isCovered) continue;
    entries.push({ path: ['zones', id], interlock: { type: 'gap', low, high, min: DEFAULT_GAP_K } });
  }
  for (const { path, interlock } of entries) {
    const { low, high, min } = interlock;
    const [below, above] = [limits.get(low)?.fallback, limits.get(high)?.fallback];
    if (typeof below === 'number' && typeof above === 'number' && above - below < min - EPSILON) {
      const message = `${high} must stay at least ${min} above ${low}, but their fallbacks are ${above} and ${below}`;
      problems.push({ path, message });
    }
  }
  return entries.map(({ interlock }) => interlock);
}
