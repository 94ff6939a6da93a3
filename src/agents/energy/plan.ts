import {
  felt,
  MARGINS,
  type Setpoints,
  type Strategy,
  score,
  setpointsFor,
  type ZoneCondition,
} from '../../building/candidates.ts';
import { SIDES, type Zone } from '../../building/zone.ts';
import { formatValue } from '../../core/point.ts';
import type { Finding, Write } from '../../core/proposal.ts';

export type SeenZone = { id: string; zone: Zone; condition: ZoneCondition };

/** `refusal` is the first thing that kept the agent from doing as it wished. */
export type ZonePlan = SeenZone & { writes: Write[]; setpoints: Setpoints; refusal?: Finding };

export type Candidate = { name: Strategy; score: number; zones: ZonePlan[] };

type Objections = (writes: Write[]) => Finding[];

/** One candidate for each strategy that does something different, best first. The envelope passes them all. */
export function candidatesFor(zones: SeenZone[], resolution: number, objections: Objections): Candidate[] {
  const distinct = new Map<string, Candidate>();
  // Among strategies that come to the same, the first named stands for them.
  for (const name of ['balanced', 'eco', 'comfort'] as const) {
    const plans = zones.map((seen) => legalPlan(seen, setpointsFor(seen.condition, name, resolution), objections));
    const key = JSON.stringify(plans.map(({ writes }) => writes));
    const total = plans.reduce((sum, { condition, setpoints }) => sum + score(condition, setpoints), 0);
    if (!distinct.has(key)) distinct.set(key, { name, score: Math.round(total * 100) / 100, zones: plans });
  }
  return [...distinct.values()].sort((a, b) => a.score - b.score || MARGINS[a.name] - MARGINS[b.name]);
}

/** A setpoint that may not move yet is held where it is, and one that another writer holds is left out. */
function legalPlan(seen: SeenZone, wished: Setpoints, objections: Objections): ZonePlan {
  const currents = { heating: seen.condition.sides.heating?.current, cooling: seen.condition.sides.cooling?.current };
  const asked = { ...wished };
  let refusal: Finding | undefined;
  for (;;) {
    const writes = SIDES.flatMap((side) => {
      const [point, value] = [seen.zone[side], asked[side]];
      return point === undefined || value === undefined ? [] : [{ point, value }];
    });
    const [finding] = writes.length > 0 ? objections(writes) : [];
    if (!finding) {
      const setpoints = { heating: asked.heating ?? currents.heating, cooling: asked.cooling ?? currents.cooling };
      return { ...seen, writes, setpoints, refusal };
    }
    refusal ??= finding;
    const side = finding.point === seen.zone.heating ? 'heating' : 'cooling';
    asked[side] = asked[side] === currents[side] ? undefined : currents[side];
  }
}

/** Kelvins above the band, or below it if negative; zero in a zone that is empty. */
function discomfort(condition: ZoneCondition): number {
  const temperature = felt(condition, condition.air);
  const [low, high] = condition.band;
  return condition.inUse ? Math.max(0, temperature - high) + Math.min(0, temperature - low) : 0;
}

/** The worst zone speaks for the building. */
export function describeComfort(zones: readonly SeenZone[]): string {
  const worst = zones
    .map(({ condition }) => discomfort(condition))
    .reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a));
  if (Math.abs(worst) >= 0.05) return `People are ${Math.abs(worst).toFixed(1)} K too ${worst > 0 ? 'warm' : 'cold'}`;
  return zones.some(({ condition }) => condition.inUse) ? 'People are comfortable' : 'The building is empty';
}

export function describeZone({ id, condition, setpoints, writes, refusal }: ZonePlan): string {
  const state = `${id} is ${condition.inUse ? 'in use' : 'empty'} at ${felt(condition, condition.air).toFixed(1)} °C`;
  if (writes.length === 0) return `${state}, left alone (${refusal?.rule})`;
  const aims = SIDES.flatMap((side) => {
    const value = setpoints[side];
    return value === undefined ? [] : `${side === 'heating' ? 'heat' : 'cool'} to ${formatValue(value)}`;
  });
  return `${state}, ${aims.join(' and ')}${refusal ? ` (held back by ${refusal.rule})` : ''}`;
}
