import { MARGINS, type Strategy, score, setpointsFor, type ZoneCondition } from '../../building/candidates.ts';
import { type Setpoints, SIDES } from '../../building/zone.ts';
import { hundredths, sum } from '../../core/arithmetic.ts';
import { formatValue } from '../../core/point.ts';
import type { Finding, Write } from '../../core/proposal.ts';
import type { SeenZone } from './observe.ts';

/** `refusal` is the first thing that kept the agent from doing as it wished. */
export type ZonePlan = SeenZone & { writes: Write[]; setpoints: Setpoints; refusal?: Finding };

export type Candidate = { name: Strategy; score: number; zones: ZonePlan[] };

type Objections = (writes: Write[]) => Finding[];

/** Among strategies that come to the same, the first stands for them. */
const STRATEGIES = ['balanced', 'eco', 'comfort'] as const;
const SAME_SCORE = 0.005;

/**
 * One candidate for each strategy that does something different, best first. The envelope passes them all. A zone that
 * is `apart` has its own best in each, so that what it needs cannot tip the choice for the others.
 */
export function candidatesFor(
  zones: SeenZone[],
  apart: ReadonlySet<string>,
  resolution: number,
  objections: Objections,
): Candidate[] {
  const distinct: Candidate[] = [];
  const judged = new Map<string, ZonePlan>();
  function planOf(seen: SeenZone, name: Strategy): ZonePlan {
    const wished = setpointsFor(seen.condition, name, resolution);
    const key = `${seen.id} ${wished.heating} ${wished.cooling}`;
    const plan = judged.get(key) ?? legalPlan(seen, wished, objections);
    judged.set(key, plan);
    return plan;
  }
  const scoreOf = ({ condition, setpoints }: ZonePlan): number => score(condition, setpoints);
  const ownBest = (seen: SeenZone): ZonePlan =>
    STRATEGIES.map((name) => planOf(seen, name)).reduce((a, b) => (scoreOf(b) < scoreOf(a) - SAME_SCORE ? b : a));
  for (const name of STRATEGIES) {
    const plans = zones.map((seen) => (apart.has(seen.id) ? ownBest(seen) : planOf(seen, name)));
    const isKnown = distinct.some((other) => plans.every((plan, index) => writesSame(plan, other.zones[index])));
    if (!isKnown) distinct.push({ name, score: hundredths(sum(plans.map(scoreOf))), zones: plans });
  }
  return distinct.sort((a, b) => a.score - b.score || MARGINS[a.name] - MARGINS[b.name]);
}

function writesSame({ writes }: ZonePlan, other: ZonePlan | undefined): boolean {
  return (
    writes.length === other?.writes.length &&
    writes.every(
      ({ point, value }, index) => point === other.writes[index]?.point && value === other.writes[index].value,
    )
  );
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
function discomfort({ felt, outlook: [{ inUse, band }] }: ZoneCondition): number {
  return inUse ? Math.max(0, felt - band[1]) + Math.min(0, felt - band[0]) : 0;
}

/** The worst zone speaks for the building. */
export function describeComfort(zones: readonly SeenZone[]): string {
  const worst = zones
    .map(({ condition }) => discomfort(condition))
    .reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a), 0);
  if (Math.abs(worst) >= 0.05) return `People are ${Math.abs(worst).toFixed(1)} K too ${worst > 0 ? 'warm' : 'cold'}`;
  return zones.some(({ condition }) => condition.outlook[0].inUse) ? 'People are comfortable' : 'The building is empty';
}

export function describeZone({ id, condition, setpoints, writes, refusal }: ZonePlan): string {
  const state = `${id} is ${condition.outlook[0].inUse ? 'in use' : 'empty'} at ${condition.felt.toFixed(1)} °C`;
  if (writes.length === 0) return `${state}, left alone (${refusal?.rule})`;
  const aims = SIDES.flatMap((side) => {
    const value = setpoints[side];
    return value === undefined ? [] : `${side === 'heating' ? 'heat' : 'cool'} to ${formatValue(value)}`;
  });
  return `${state}, ${aims.join(' and ')}${refusal ? ` (held back by ${refusal.rule})` : ''}`;
}
