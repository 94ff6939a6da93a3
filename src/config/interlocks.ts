import type { PointId, Value } from '../core/point.ts';
import type { Problem } from '../core/suggest.ts';
import { conflict } from '../safety/interlocks.ts';
import { type Interlock, type Limit, pointsOf } from '../safety/limits.ts';
import { type Fault, faultsAt, type Points, readCondition, readValue, unknownPoint } from './conditions.ts';
import { isFixed } from './limits.ts';
import type { SiteDocument } from './schema.ts';

/** Heating and cooling that meet would fight each other. */
const DEFAULT_GAP_K = 2;

export type Known = { points: Points; limits: ReadonlyMap<PointId, Limit> };

/** The site file's interlocks, and a gap for each zone with two setpoints that has none. */
export function readInterlocks(document: SiteDocument, known: Known, problems: Problem[]): Interlock[] {
  const interlocks = Object.entries(document.interlocks).map(([id, typed]) => {
    const fault = faultsAt(['interlocks', id], problems);
    const interlock = readInterlock(typed, document, known.points, fault);
    checkAgainstLimits(interlock, known, fault);
    return interlock;
  });
  for (const [id, { heating: low, cooling: high }] of Object.entries(document.zones)) {
    const isCovered = interlocks.some((other) => other.type === 'gap' && other.low === low && other.high === high);
    if (low === undefined || high === undefined || low === high || isCovered) continue;
    const gap: Interlock = { type: 'gap', low, high, min: DEFAULT_GAP_K };
    checkAgainstLimits(gap, known, faultsAt(['zones', id], problems));
    interlocks.push(gap);
  }
  return interlocks;
}

function readInterlock(interlock: Interlock, document: SiteDocument, points: Points, fault: Fault): Interlock {
  const ids = pointsOf(interlock);
  if (interlock.type === 'forbid') {
    const point = points.get(interlock.point);
    if (!point?.writable)
      fault(['point'], point ? `${point.id} is not writable` : unknownPoint(interlock.point, points));
    const to = point && interlock.to !== undefined ? readValue(point, interlock.to, ['to'], fault) : interlock.to;
    return {
      ...interlock,
      to,
      while: readCondition(interlock.while, document, points, (at, message) => fault(['while', ...at], message)),
    };
  }
  const measured = ids.map((id) => points.get(id)).find((point) => point?.unit);
  for (const [index, id] of ids.entries()) {
    const at = interlock.type === 'gap' ? [index === 0 ? 'low' : 'high'] : ['points', index];
    const type = points.get(id)?.type;
    if (!type) fault(at, unknownPoint(id, points));
    else if (type === 'string' || (type === 'boolean' && interlock.type === 'gap')) fault(at, `${id} is not a number`);
    if (ids.indexOf(id) < index) fault(at, `${id} is named twice`);
    const unit = points.get(id)?.unit;
    if (unit && measured && unit !== measured.unit)
      fault(
        at,
        `${id} is in ${unit} and ${measured.id} in ${measured.unit}; give them one "unit", with "device_unit" to convert`,
      );
  }
  return interlock;
}

function checkAgainstLimits(interlock: Interlock, { limits }: Known, fault: Fault): void {
  const kindest = (point: PointId): number | undefined =>
    limits.get(point)?.[interlock.type === 'gap' && point === interlock.high ? 'max' : 'min'];
  const fallback = (point: PointId): Value | undefined => [limits.get(point)?.fallback].find(isFixed);
  const [always, atRest] = [conflict(interlock, kindest), conflict(interlock, fallback)];
  if (always) fault([], `no values in range can meet it: at best, ${always}`);
  else if (atRest) fault([], `the fallbacks break it: ${atRest}`);
}
