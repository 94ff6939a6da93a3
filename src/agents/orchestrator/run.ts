import { z } from 'zod';
import { inForce } from '../../building/demand.ts';
import { hundredths, sum } from '../../core/arithmetic.ts';
import { HOUR, MINUTE } from '../../core/duration.ts';
import { isOpen } from '../../core/schedule.ts';
import { name } from '../../core/schema.ts';
import { listSome } from '../../core/text.ts';
import type { RunContext, RunResult, SiteFacts } from '../runtime/agent.ts';
import { bestAgents, needKeys } from '../runtime/team.ts';
import { memberParty } from './members.ts';
import type { Party } from './party.ts';
import { share } from './share.ts';
import { siteParty } from './sites.ts';

/** A run may make as many proposals. */
const MAX_SITES = 1000;
/** It aims this far under the cap, since demand moves between two runs. */
const MARGIN = 0.01;
const METER_MEAN_MS = 5 * MINUTE;
/** One that has refused is left out for this long. */
const REST_MS = 15 * MINUTE;
/** A site whose share has ended would catch up at the others' cost, so while they shed it is held for this long. */
const HOLD_MS = HOUR;

export const configSchema = z.strictObject({
  sites: z
    .array(name)
    .max(MAX_SITES, `one orchestrator takes up to ${MAX_SITES} sites`)
    .default([])
    .describe("devices of the `gateway` driver; with none, the fleet is this site's `demand.meter`"),
  team: z
    .strictObject(needKeys)
    .default({ capabilities: ['shed'] })
    .describe("which of this site's agents take part"),
  cap_kw: z.number().positive().max(1e7).optional().describe('a standing cap; of several caps the lowest holds'),
  during: z.string().optional().describe('the schedule in which `cap_kw` holds; by default always'),
});
export type Config = z.output<typeof configSchema>;

const kwById = z.array(z.tuple([z.string(), z.number()]));

/** This is a stored format. `normal` outlasts a restart, so that a site that is silent then still counts. */
export const stateSchema = z.object({ normal: kwById, asked: kwById });
export type State = z.output<typeof stateSchema>;

/** Why each party last refused. `at` is the monotonic time of the first run to know of it. */
type Refusals = Map<string, { why: string; at?: number }>;

/** What a restart may forget. `sharedAt` is the monotonic time of each party's last share. */
export type Memory = { refusals: Refusals; sharedAt: Map<string, number> };

/** No site or agent can have these ids. */
const OWN_METER = 'demand.meter';
const agentId = (id: string): string => `agent ${id}`;

export async function run(
  config: Config,
  site: SiteFacts,
  { refusals, sharedAt }: Memory,
  context: RunContext<State>,
): Promise<RunResult<State>> {
  const [normal, asked] = [new Map(context.state?.normal), new Map(context.state?.asked)];
  const capKw = capInForce(config, site, context);
  const metered =
    config.sites.length > 0
      ? config.sites.map((id) => siteParty(id, context, { normalKw: normal.get(id), wasAsked: asked.has(id) }))
      : ownMeter(context, normal.get(OWN_METER));
  if (metered.length === 0) {
    const problem = 'it has no "sites", and no reading of "demand.meter", so it can hold no cap';
    return { state: { normal: [], asked: [] }, problem };
  }
  const known = metered.flatMap(({ id, normalKw, trouble }): State['normal'] =>
    trouble === undefined || normal.has(id) ? [[id, hundredths(normalKw)]] : [],
  );
  const team = bestAgents(context.team.list(), config.team).filter(
    ({ id }) => capKw !== undefined || asked.has(agentId(id)),
  );
  const members = await Promise.all(
    team.map(async ({ id }) => ({ ...(await memberParty(id, context, asked.get(agentId(id)) ?? 0)), id: agentId(id) })),
  );
  const parties = [...metered, ...members];
  const now = context.snapshot.now.mono;
  for (const party of parties) rest(party, refusals, now);

  const total = (key: 'normalKw' | 'measuredKw' | 'kw'): number => sum(parties.map((party) => party[key]));
  const needKw = capKw === undefined ? 0 : total('normalKw') - capKw * (1 - MARGIN);
  const shares = shareOut(parties, needKw);
  const aim = capKw === undefined ? 'no fleet cap' : capKw === 0 ? 'fleet event' : `fleet cap of ${capKw} kW`;
  const held: State['asked'] = [];
  await Promise.all(
    [...shares].map(async ([party, kw]) => {
      if (kw > 0) sharedAt.set(party.id, now);
      else if (!asked.has(party.id)) return;
      const isReturning = kw === 0 && needKw > 0 && now - (sharedAt.get(party.id) ?? -Infinity) < HOLD_MS;
      // One that offers nothing is silent or halted, or has refused.
      if (isReturning && party.kw > 0 && party.hold?.(`${aim}: return within the normal demand`)) {
        held.push([party.id, 0]);
        return;
      }
      const why = await party.ask?.(kw, `${aim}: ${kw > 0 ? `shed ${hundredths(kw)} kW` : 'no longer needed'}`);
      if (why !== undefined) refusals.set(party.id, { why });
    }),
  );

  const taken = [...shares].flatMap(([{ id }, kw]): State['asked'] => (kw > 0 ? [[id, hundredths(kw)]] : []));
  const state = { normal: known, asked: [...taken, ...held] };
  const shedKw = sum([...shares.values()]);
  const figures = {
    measured_kw: hundredths(total('measuredKw')),
    normal_kw: hundredths(total('normalKw')),
    offered_kw: hundredths(total('kw')),
    asked_kw: hundredths(shedKw),
  };
  const result = { cap_kw: capKw ?? null, ...figures, shares: Object.fromEntries(taken) };
  const reason = `the meters that are heard show ${figures.measured_kw} kW, of ${figures.normal_kw} kW with nothing shed; ${figures.asked_kw} kW is asked of ${taken.length} of ${parties.length}`;
  if (capKw === undefined && asked.size === 0) return { state, result, answer: `${aim}: ${reason}` };

  const shortKw = capKw ? hundredths(total('normalKw') - shedKw - capKw) : 0;
  const troubles = parties.flatMap(({ id, trouble }) => (trouble ? `${id} ${trouble}` : []));
  const problems = [shortKw > 0 && `the ${aim} is ${shortKw} kW out of reach of what is on offer`, listSome(troubles)];
  return {
    state,
    result,
    decision: { choice: aim, by: 'score', reason, candidates: [], inputs: figures },
    problem: problems.filter(Boolean).join('; ') || undefined,
  };
}

/** The lowest. An event, which takes all that is on offer, is a cap of 0. */
function capInForce({ cap_kw, during }: Config, site: SiteFacts, context: RunContext<State>): number | undefined {
  const { wall } = context.snapshot.now;
  const caps = inForce(context.services.demand().fleetWindows, wall).map(({ capKw }) => capKw ?? 0);
  const schedule = site.schedules.get(during ?? '');
  if (cap_kw !== undefined && (!schedule || isOpen(schedule, site.timezone, wall))) caps.push(cap_kw);
  return caps.length > 0 ? Math.min(...caps) : undefined;
}

/** With no other gateways, the fleet is this site. There is none until its meter has been heard. */
function ownMeter({ services }: RunContext<State>, beforeKw: number | undefined): Party[] {
  const kw = services.demand().meanKw(METER_MEAN_MS);
  const normalKw = kw ?? beforeKw;
  if (normalKw === undefined) return [];
  const trouble = kw === undefined ? `has no fresh reading, and counts as ${normalKw} kW` : undefined;
  return [{ id: OWN_METER, normalKw, measuredKw: kw ?? 0, kw: 0, cost: 0, trouble }];
}

function rest(party: Party, refusals: Refusals, now: number): void {
  const refusal = refusals.get(party.id);
  if (!refusal) return;
  refusal.at ??= now;
  if (now - refusal.at >= REST_MS) refusals.delete(party.id);
  else Object.assign(party, { kw: 0, trouble: party.trouble ?? `did not take its share: ${refusal.why}` });
}

/** What the envelope would not let one be asked goes to the others. */
function shareOut(parties: Party[], needKw: number): Map<Party, number> {
  const judged = new Set<Party>();
  for (;;) {
    const kws = share(parties, needKw);
    const shares = new Map(parties.map((party, index) => [party, kws[index] ?? 0]));
    let isSettled = true;
    for (const [party, kw] of shares) {
      if (kw === 0 || judged.has(party)) continue;
      judged.add(party);
      const objection = party.objection?.(kw);
      if (objection === undefined) continue;
      Object.assign(party, { kw: 0, trouble: `may not be asked: ${objection}` });
      isSettled = false;
    }
    if (isSettled) return shares;
  }
}
