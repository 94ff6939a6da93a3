import { SENSORS, SIDES, type Zone } from '../building/zone.ts';
import type { Site } from '../config/site.ts';
import { mean, rounded, sum } from '../core/arithmetic.ts';
import { DAY, HOUR, MINUTE } from '../core/duration.ts';
import type { PointId } from '../core/point.ts';
import { isOpen } from '../core/schedule.ts';
import { modeOf } from '../safety/limits.ts';
import { periodsOf } from '../store/calendar.ts';
import type { SetpointReport, ZoneReport } from './shape.ts';
import { QUARTER_MS, type Trail } from './sources.ts';

/** `quarters` are the starts of the period's quarter hours. */
export type Past = {
  site: Site;
  quarters: number[];
  means: ReadonlyMap<PointId, ReadonlyMap<number, number>>;
  trails: ReadonlyMap<PointId, Trail>;
};

const meanOrNull = (values: readonly number[]): number | null => (values.length > 0 ? rounded(mean(values), 1) : null);

export function pointsOf(zone: Zone): PointId[] {
  return [...SENSORS, ...SIDES].flatMap((key) => zone[key] ?? []);
}

/** What history and the audit trail say of a zone. */
export function measured(zone: Zone, past: Past): Pick<ZoneReport, 'comfort' | 'heating' | 'cooling' | 'gaps'> {
  const inUse = new Set(past.quarters.filter((at) => isInUse(zone, past, at)));
  return {
    comfort: comfort(zone, past, inUse),
    heating: zone.heating === undefined ? null : setpoint(zone.heating, past, inUse),
    cooling: zone.cooling === undefined ? null : setpoint(zone.cooling, past, inUse),
    gaps: pointsOf(zone).flatMap((point) => gap(point, past)),
  };
}

/** As the agent takes it: either the schedule or the sensor puts a zone in use, and with neither it always is. */
function isInUse({ occupied, occupancy }: Zone, { site, means }: Past, at: number): boolean {
  const schedule = site.facts.schedules.get(occupied ?? '');
  const sensed = means.get(occupancy ?? '')?.get(at);
  if (!schedule) return sensed === undefined || sensed > 0;
  return (sensed ?? 0) > 0 || isOpen(schedule, site.timezone, at + QUARTER_MS / 2);
}

function comfort(zone: Zone, { means }: Past, inUse: ReadonlySet<number>): ZoneReport['comfort'] {
  const point = zone.operative !== undefined && means.get(zone.operative)?.size ? zone.operative : zone.temperature;
  const [low, high] = zone.comfort_c;
  const felt = [...inUse].flatMap((at) => means.get(point)?.get(at) ?? []);
  const kelvinHours = (excess: (c: number) => number): number | null =>
    felt.length > 0 ? rounded((sum(felt.map((c) => Math.max(0, excess(c)))) * QUARTER_MS) / HOUR, 1) : null;
  return {
    point,
    band_c: [low, high],
    hours_in_use: (felt.length * QUARTER_MS) / HOUR,
    percent: meanOrNull(felt.map((c) => (c >= low && c <= high ? 100 : 0))),
    too_cold_kh: kelvinHours((c) => low - c),
    too_warm_kh: kelvinHours((c) => c - high),
  };
}

function setpoint(point: PointId, { site, quarters, means, trails }: Past, inUse: ReadonlySet<number>): SetpointReport {
  const [actual, trail] = [means.get(point), trails.get(point)];
  function compared(isUsed: boolean): SetpointReport['in_use'] {
    const both = quarters.filter((at) => inUse.has(at) === isUsed && actual?.has(at) && trail?.proposed.has(at));
    const proposed = both.flatMap((at) => trail?.proposed.get(at) ?? []).sort((a, b) => a - b);
    return {
      proposed_c: meanOrNull(proposed),
      lowest_proposed_c: proposed[0] ?? null,
      highest_proposed_c: proposed.at(-1) ?? null,
      actual_c: meanOrNull(both.flatMap((at) => actual?.get(at) ?? [])),
    };
  }
  const dayOf = periodsOf(DAY, site.timezone);
  const days = Map.groupBy(trail?.writes ?? [], (at) => dayOf(at).start);
  return {
    point,
    mode: modeOf(site.policy, point),
    in_use: compared(true),
    empty: compared(false),
    // Less than a day is not scaled up to one.
    writes_per_day: rounded((trail?.writes.length ?? 0) / Math.max(1, (quarters.length * QUARTER_MS) / DAY), 1),
    most_writes_in_a_day: Math.max(0, ...[...days.values()].map(({ length }) => length)),
    max_writes_per_day: site.policy.limits.get(point)?.max_writes_per_day ?? null,
  };
}

function gap(point: PointId, { quarters, means }: Past): ZoneReport['gaps'] {
  let [missing, run, longest] = [0, 0, 0];
  for (const at of quarters) {
    run = means.get(point)?.has(at) ? 0 : run + 1;
    missing += Math.min(1, run);
    longest = Math.max(longest, run);
  }
  if (missing === 0) return [];
  return [
    {
      point,
      missing_percent: rounded((100 * missing) / quarters.length, 1),
      longest_minutes: (longest * QUARTER_MS) / MINUTE,
    },
  ];
}
