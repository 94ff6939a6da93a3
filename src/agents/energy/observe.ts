import type { ZoneCondition } from '../../building/candidates.ts';
import { type Goal, withGoals } from '../../building/goals.ts';
import { SIDES, type Zone } from '../../building/zone.ts';
import { HOUR } from '../../core/duration.ts';
import { goodNumber, goodValue, type Snapshot } from '../../core/sample.ts';
import { isOpen } from '../../core/schedule.ts';
import type { RunContext, SiteFacts } from '../runtime/agent.ts';

/** Conditioning starts this long before a schedule opens. */
const EARLY_START_MINUTES = 60;
/** A jump in a sensor's reading is no trend. */
const MAX_TREND_K = 0.5;

export type Radiant = { c: number; at: number };

export type Observation = { condition: ZoneCondition; radiant?: Radiant } | { lacks: string };

/** A zone as the agent sees it, or the point without which it must leave the zone alone. */
export function observe(
  id: string,
  zone: Zone,
  site: SiteFacts,
  context: RunContext<unknown>,
  goals: readonly Goal[],
  before?: Radiant,
): Observation {
  const { snapshot } = context;
  const air = goodNumber(snapshot, zone.temperature);
  if (air === undefined) return { lacks: zone.temperature };

  const sides: ZoneCondition['sides'] = {};
  for (const side of SIDES) {
    const point = zone[side];
    if (point === undefined) continue;
    const latitude = context.latitude(point);
    if (latitude?.current === undefined) return { lacks: point };
    sides[side] = { ...latitude, current: latitude.current };
  }

  const operative = zone.operative === undefined ? undefined : goodNumber(snapshot, zone.operative);
  const radiant = operative === undefined ? undefined : { c: 2 * operative - air, at: snapshot.now.wall };
  const gaps = site.interlocks.filter(({ low, high }) => low === zone.heating && high === zone.cooling);
  const condition = {
    air,
    radiant: radiant && radiant.c + trend(before, radiant),
    ...withGoals({ inUse: isInUse(zone, site, snapshot), band: zone.comfort_c }, goals, id, snapshot.now.wall),
    gap: Math.max(0, ...gaps.map(({ min }) => min)),
    sides,
  };
  return { condition, radiant };
}

function trend(before: Radiant | undefined, now: Radiant): number {
  if (!before || Math.abs(now.at - before.at) > HOUR) return 0;
  return Math.min(MAX_TREND_K, Math.max(-MAX_TREND_K, now.c - before.c));
}

/** Either the schedule or the sensor puts a zone in use. With no word from either, it is taken to be. */
function isInUse({ occupied, occupancy }: Zone, site: SiteFacts, snapshot: Snapshot): boolean {
  const schedule = occupied === undefined ? undefined : site.schedules.get(occupied);
  const sensed = occupancy === undefined ? undefined : goodValue(snapshot, occupancy);
  if (!schedule && sensed === undefined) return true;
  const isScheduled =
    schedule !== undefined &&
    [0, EARLY_START_MINUTES].some((ahead) => isOpen(schedule, site.timezone, snapshot.now.wall + ahead * 60_000));
  return isScheduled || Number(sensed) > 0;
}
