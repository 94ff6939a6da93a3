// The health of one part of a piece of equipment, from the readings of this moment.

import { z } from 'zod';
import { rounded } from '../../core/arithmetic.ts';
import { HOUR } from '../../core/duration.ts';
import { goodNumber, type Snapshot } from '../../core/sample.ts';
import { ALARM_AT, gasFindings, heatFindings, STATUSES, statusOf } from '../../grid/equipment/condition.ts';
import { diagnoseGases, type Gases } from '../../grid/equipment/gases.ts';
import { ageingFactor, risesAfter, steadyRises, temperaturesOf } from '../../grid/equipment/thermal.ts';
import { MAX_LOAD_PU, transformerFrom, wearOf } from '../../tools/grid/equipment-health.ts';
import { measure } from '../runtime/ties.ts';
import type { Equipment, Item } from './config.ts';

/** Of a longer time between two readings, nothing is known. */
const MAX_GAP_MS = HOUR;
const HYSTERESIS_K = 2;

export const PARTS = ['heat', 'gases', 'wear'] as const;

export const healthSchema = z.object({
  status: z.enum(STATUSES),
  evidence: z.string(),
  /** The share of the way to an alarm that is left. */
  margin: z.number(),
  thermal: z.object({ at: z.number(), topOilK: z.number(), hotSpotK: z.number(), aged_hours: z.number() }).optional(),
});
export type Health = z.output<typeof healthSchema>;

/** A text says why the health is not known now. There is no entry for a part that it lacks. */
export type Assessed = Partial<Record<(typeof PARTS)[number], Health | string>>;

export function assess(item: Equipment, snapshot: Snapshot, heatBefore: Health | undefined): Assessed {
  return {
    heat: item.transformer && heat(item, item.transformer, snapshot, heatBefore),
    gases: item.gases_ppm && gases(item.gases_ppm, snapshot),
    wear: item.breaker && wear(item.breaker, snapshot),
  };
}

const noReading = (point: unknown): string => `no fresh reading of ${point}`;
const told = (findings: { evidence: string }[]): string => findings.map(({ evidence }) => evidence).join(', ');

function heat(
  { ambient }: Equipment,
  given: NonNullable<Item['transformer']>,
  snapshot: Snapshot,
  before: Health | undefined,
): Health | string {
  const load = goodNumber(snapshot, given.point);
  const ambientC = ambient ? measure(snapshot, ambient) : given.ambient_c;
  if (load === undefined || ambientC === undefined) return noReading(load === undefined ? given.point : given.ambient);
  const loadPu = Math.abs(load) / given.rated_load;
  if (loadPu > MAX_LOAD_PU)
    return `${given.point} is over ${MAX_LOAD_PU} times "rated_load"; are both in the same unit?`;

  const transformer = transformerFrom(given);
  const { wall } = snapshot.now;
  const last = before?.thermal;
  const ms = Math.max(0, wall - (last?.at ?? wall));
  const from = last ?? steadyRises(transformer, loadPu);
  const rises = risesAfter(transformer, from, loadPu, ms);
  const midway = temperaturesOf(risesAfter(transformer, from, loadPu, ms / 2), ambientC);
  const aged_hours = (last?.aged_hours ?? 0) + (ms > MAX_GAP_MS ? 0 : (ageingFactor(midway.hotSpotC) * ms) / HOUR);

  const now = temperaturesOf(rises, ambientC);
  const findings = heatFindings(now);
  const warmer = statusOf(heatFindings(temperaturesOf(rises, ambientC + HYSTERESIS_K)));
  const status = warmer === before?.status ? warmer : statusOf(findings);
  const seen = told(findings) || `the hot spot is at ${now.hotSpotC.toFixed(1)} °C`;
  const cause = `at ${Math.round(100 * loadPu)} % load in air of ${rounded(ambientC, 1)} °C`;
  const ageing = `ageing at ${ageingFactor(now.hotSpotC).toPrecision(2)} times the normal rate`;
  return {
    status,
    evidence: `${seen}, ${cause}, ${ageing}`,
    margin: 1 - Math.max(now.hotSpotC / ALARM_AT.hotSpotC, now.topOilC / ALARM_AT.topOilC),
    thermal: { at: wall, ...rises, aged_hours },
  };
}

/** A monitor may show a fault of its own as a negative number. */
function amount(source: number | string | undefined, snapshot: Snapshot): number | undefined {
  const value = typeof source === 'string' ? goodNumber(snapshot, source) : source;
  return value !== undefined && value >= 0 ? value : undefined;
}

function gases(given: NonNullable<Item['gases_ppm']>, snapshot: Snapshot): Health | string {
  const missing = Object.values(given).find((source) => amount(source, snapshot) === undefined);
  if (missing !== undefined) return noReading(missing);
  const levels = Object.entries(given).map(([gas, source]) => [gas, amount(source, snapshot)]);
  const diagnosis = diagnoseGases(Object.fromEntries(levels) as Gases);
  const findings = gasFindings(diagnosis);
  const margin = 1 - (diagnosis.condition - 1) / (ALARM_AT.gasCondition - 1);
  return { status: statusOf(findings), evidence: told(findings) || 'its gases are normal', margin };
}

function wear(given: NonNullable<Item['breaker']>, snapshot: Snapshot): Health | string {
  const operations = amount(given.operations, snapshot);
  if (given.operations !== undefined && operations === undefined) return noReading(given.operations);
  const { view, findings } = wearOf({ ...given, operations });
  const percent = Math.max(view.mechanism_used_percent ?? 0, view.contacts_used_percent ?? 0);
  const evidence = told(findings) || `${Math.round(percent)} % of its life is used`;
  return { status: statusOf(findings), evidence, margin: 1 - percent / 100 };
}
