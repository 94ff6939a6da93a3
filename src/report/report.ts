import { SIDES } from '../building/zone.ts';
import type { Site } from '../config/site.ts';
import { mean, rounded } from '../core/arithmetic.ts';
import { isoTime } from '../core/clock.ts';
import { DAY, formatDuration } from '../core/duration.ts';
import { Failure } from '../core/errors.ts';
import { itemsOf } from '../core/paging.ts';
import { listSome } from '../core/text.ts';
import type { Report, ZoneReport } from './shape.ts';
import { QUARTER_MS, quarterMeans, readTrails, type Source } from './sources.ts';
import { measured, pointsOf } from './zone.ts';

const NOTABLE_GAP_PERCENT = 5;
const NOTABLE_REFUSAL_SHARE = 0.25;
const NOTABLE_ERROR_K = 0.5;

type Counts = Record<string, number>;
type Tally = { decisions: number; heldBack: string[]; errors: number[] };

function counted(names: readonly string[]): Counts {
  const groups = [...Map.groupBy(names, (name) => name)].map(([name, { length }]): [string, number] => [name, length]);
  return Object.fromEntries(groups.sort(([, a], [, b]) => b - a));
}

/** Of the whole quarter hours in the `sinceMs` before `wall`. */
export async function buildReport(
  source: Source,
  site: Site,
  wall: number,
  sinceMs: number,
): Promise<Omit<Report, 'simulated'>> {
  const { zones } = site.facts;
  if (zones.size === 0) throw new Failure('a report is about zones, and the site file has none under "zones"');
  const to = wall - (wall % QUARTER_MS);
  const asked = to - Math.ceil(sinceMs / QUARTER_MS) * QUARTER_MS;
  const means = new Map<string, Map<number, number>>();
  for (const point of new Set([...zones.values()].flatMap(pointsOf)))
    means.set(point, await quarterMeans(source, site, point, asked));
  const from = Math.min(...[...means.values()].map((values) => values.keys().next().value ?? to));
  if (from >= to) {
    throw new Failure(`no zone has a good reading in a whole quarter hour of the last ${formatDuration(sinceMs)}`);
  }

  const quarters = Array.from({ length: (to - from) / QUARTER_MS }, (_, index) => from + index * QUARTER_MS);
  const { points: trails, refusals } = await readTrails(source, from);
  const { agents, tallies } = await readDecisions(source, site, from);
  const reports = [...zones].map(([id, zone]): ZoneReport => {
    const { decisions = 0, heldBack = [], errors = [] } = tallies.get(id) ?? {};
    const refused = refusals.filter(({ point }) => SIDES.some((side) => zone[side] === point));
    const latest = errors.at(-1);
    return {
      id,
      ...measured(zone, { site, quarters, means, trails }),
      decisions,
      refusals: counted([...refused.map(({ rule }) => rule), ...heldBack]),
      model_error_k: latest === undefined ? null : { latest: rounded(latest, 2), mean: rounded(mean(errors), 2) },
    };
  });
  const period = { from: isoTime(from), to: isoTime(to) };
  return {
    site: site.id,
    mode: site.policy.mode,
    ...period,
    agents,
    zones: reports,
    concerns: concerns(reports, to - from),
  };
}

async function readDecisions(
  source: Source,
  site: Site,
  from: number,
): Promise<Pick<Report, 'agents'> & { tallies: Map<string, Tally> }> {
  const agents: Report['agents'] = [];
  const tallies = new Map<string, Tally>();
  for (const { id } of site.agents) {
    const choices: string[] = [];
    for await (const { choice, zones = {} } of itemsOf((after) => source.readBareDecisions(id, { from, after }))) {
      choices.push(choice);
      for (const [zone, { held_back_by, model_error_k }] of Object.entries(zones)) {
        const tally = tallies.get(zone) ?? { decisions: 0, heldBack: [], errors: [] };
        tallies.set(zone, tally);
        tally.decisions++;
        if (held_back_by !== undefined) tally.heldBack.push(held_back_by);
        if (model_error_k !== undefined) tally.errors.push(model_error_k);
      }
    }
    agents.push({ id, decisions: choices.length, choices: counted(choices) });
  }
  return { agents, tallies };
}

/** What an engineer should look into before going live. */
function concerns(zones: readonly ZoneReport[], spanMs: number): string[] {
  const tests: Record<string, (zone: ZoneReport) => boolean> = {
    'No decisions': ({ decisions }) => decisions === 0,
    [`Over ${NOTABLE_GAP_PERCENT} % of a point's data is missing`]: ({ gaps }) =>
      gaps.some(({ missing_percent }) => missing_percent > NOTABLE_GAP_PERCENT),
    "A day's budget of writes was used up": (zone) =>
      SIDES.some((side) => (zone[side]?.most_writes_in_a_day ?? 0) >= (zone[side]?.max_writes_per_day ?? Infinity)),
    'One rule stopped over a quarter of the decisions': ({ refusals, decisions }) =>
      Object.values(refusals).some((count) => count > NOTABLE_REFUSAL_SHARE * decisions),
    [`The model's error is over ${NOTABLE_ERROR_K} K`]: ({ model_error_k }) =>
      (model_error_k?.latest ?? 0) > NOTABLE_ERROR_K,
  };
  const found = Object.entries(tests).flatMap(([what, test]) => {
    const ids = zones.filter(test).map(({ id }) => id);
    return ids.length > 0 ? `${what}: ${listSome(ids)}.` : [];
  });
  const isShort = spanMs < 6.5 * DAY;
  return [...(isShort ? [`This covers ${formatDuration(spanMs)}, which is less than a week.`] : []), ...found];
}
