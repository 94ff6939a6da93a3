import { SENSORS, SIDES } from '../building/zone.ts';
import type { PointId } from '../core/point.ts';
import { type Problem, suggestion } from '../core/suggest.ts';
import { standardUnit } from '../core/units.ts';
import { type Points, unknownPoint } from './conditions.ts';
import type { SiteDocument } from './schema.ts';

export function checkZones({ zones, schedules }: SiteDocument, points: Points, problems: Problem[]): void {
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
