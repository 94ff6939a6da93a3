import { type Demand, workingSide } from '../building/demand.ts';
import { hundredths } from '../core/arithmetic.ts';
import { MINUTE } from '../core/duration.ts';
import { isOpen } from '../core/schedule.ts';
import type { SiteView } from '../tools/site-view.ts';
import type { Standing, ZoneRoom } from './flexibility.ts';

const MEAN_MS = 15 * MINUTE;

/** What the site draws, and the room that its zones have. `shifts` are the kelvins that zones have given already. */
export async function standingOf(
  site: SiteView,
  demand: Demand,
  shifts: ReadonlyMap<string, number> = new Map(),
): Promise<Omit<Standing, 'obstacle' | 'events'>> {
  const { rules, hvacMeter } = demand;
  const values = new Map(site.points().map(({ id, value }) => [id, value]));
  const read = (point: string | undefined): number | undefined => {
    const value = values.get(point ?? '');
    return typeof value === 'number' || typeof value === 'boolean' ? Number(value) : undefined;
  };
  const hvac = read(hvacMeter?.point);
  const zones: ZoneRoom[] = [];
  for (const id of rules.ranked) {
    const leftK = hundredths(rules.maxShiftK - (shifts.get(id) ?? 0));
    for (const zone of await roomOf(id, site, demand, read))
      zones.push({ ...zone, room_k: Math.min(zone.room_k, leftK) });
  }
  const hvacKw = hvacMeter && hvac !== undefined ? hvac * hvacMeter.kwPerUnit : undefined;
  return { ...rules, powerKw: demand.meanKw(MEAN_MS), hvacKw, zones };
}

async function roomOf(
  id: string,
  site: SiteView,
  demand: Demand,
  read: (point?: string) => number | undefined,
): Promise<ZoneRoom[]> {
  const { zones, schedules, timezone } = site.facts();
  const zone = zones.get(id);
  if (!zone) return [];
  const [schedule, sensed] = [schedules.get(zone.occupied ?? ''), read(zone.occupancy)];
  const in_use = schedule ? Boolean(sensed) || isOpen(schedule, timezone, site.now().wall) : sensed !== 0;
  const side = workingSide(zone, read);
  const point = side && zone[side];
  const setpoint = read(point);
  if (!side || !point || setpoint === undefined || read(zone.temperature) === undefined)
    return [{ id, side: null, in_use, room_k: 0 }];
  const { limit } = await site.explain(point);
  const room = side === 'heating' ? setpoint - (limit?.min ?? setpoint) : (limit?.max ?? setpoint) - setpoint;
  const isOnOffer = in_use && demand.driven().includes(point);
  return [
    { id, side, in_use, room_k: isOnOffer ? hundredths(Math.max(0, Math.min(demand.rules.maxShiftK, room))) : 0 },
  ];
}
