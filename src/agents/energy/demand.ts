import {
  type Demand,
  type DemandWindow,
  inForce,
  isTracking,
  nextShedding,
  type Preparable,
  preconditionGoals,
  type Shedding,
  shedGoals,
  shiftsAt,
  workingSide,
} from '../../building/demand.ts';
import type { Goal } from '../../building/goals.ts';
import { DAY, MINUTE } from '../../core/duration.ts';
import { goodNumber, type Snapshot } from '../../core/sample.ts';
import { isOpen } from '../../core/schedule.ts';
import { plural } from '../../core/text.ts';
import type { SiteFacts } from '../runtime/agent.ts';

/** Over less than this, the mean shows only whether a compressor happens to run. */
const LEAST_MEAN_MS = 5 * MINUTE;
/** Full shedding has this long to show, before a cap is given up for lost. */
const SETTLING_MS = 30 * MINUTE;

export type Response = {
  goals: Goal[];
  shedding?: Shedding;
  /** What it is doing, for the record of the decision. */
  summary?: string;
  problem?: string;
};

/** What this run must do for the caps and events that are in force, have just ended or are to come. */
export function respond(demand: Demand, site: SiteFacts, snapshot: Snapshot, before: Shedding | undefined): Response {
  const { rules, windows } = demand;
  const { wall } = snapshot.now;
  const active = inForce(windows, wall);
  const leastMs = before && isTracking(active) ? MINUTE : LEAST_MEAN_MS;
  const kw = demand.meanKw(Math.max(leastMs, wall - (before?.at ?? wall)));
  const shedding = nextShedding(rules, active, { at: wall, kw }, before);
  if (shedding) {
    const shifts = shiftsAt(rules, shedding.depth);
    const why = active.length === 0 ? 'returning' : shedding.cap_kw ? `cap of ${shedding.cap_kw} kW` : 'event';
    const meter = kw === undefined ? '' : `, at ${kw.toFixed(1)} kW`;
    const summary = `${why}${meter}: ${shifts.size} of ${plural(rules.ranked.length, 'zone')} shed`;
    const problem = trouble(demand, shedding);
    return { goals: shedGoals(rules, active, shedding), shedding, summary, problem };
  }
  const next = windows.find(({ from }) => from > wall);
  if (!next || next.from > wall + DAY) return { goals: [] };
  const zones = rules.ranked.flatMap((id) => preparable(id, site, snapshot, next));
  const goals = preconditionGoals(rules, next, zones);
  return { goals, summary: goals.some(({ from }) => from <= wall) ? 'pre-conditioning' : undefined };
}

function trouble({ rules, meter }: Demand, { at, kw, cap_kw, deepest_since = at }: Shedding): string | undefined {
  if (cap_kw === undefined) return undefined;
  if (kw === undefined) {
    const why = meter ? `${meter.point} has no fresh reading` : 'the site file names no meter';
    return `the cap of ${cap_kw} kW is not being watched, as ${why}; shedding stays as it is`;
  }
  if (kw <= cap_kw || at - deepest_since < SETTLING_MS) return undefined;
  return `the cap of ${cap_kw} kW cannot be met: every zone that may be shed is, by ${rules.maxShiftK} K, and the meter is still above it`;
}

function preparable(id: string, site: SiteFacts, snapshot: Snapshot, { from }: DemandWindow): Preparable[] {
  const zone = site.zones.get(id);
  const side = zone && workingSide(zone, (point) => goodNumber(snapshot, point));
  if (!zone || !side) return [];
  const schedule = site.schedules.get(zone.occupied ?? '');
  const opens = schedule !== undefined && isOpen(schedule, site.timezone, from);
  return [{ zone: id, side, bandK: zone.comfort_c[1] - zone.comfort_c[0], opens }];
}
