import { z } from 'zod';
import { SENSORS, SIDES, type Zone } from '../../building/zone.ts';
import { type Problem, suggestion } from '../../core/suggest.ts';
import { listSome } from '../../core/text.ts';
import type { Agent, AgentType, RunContext, RunResult, SiteFacts } from '../runtime/agent.ts';
import { choose } from './choose.ts';
import { guidanceSchema, guide } from './guidance.ts';
import { observe } from './observe.ts';
import { candidatesFor, describeComfort, describeZone, type SeenZone } from './plan.ts';

const configSchema = z.strictObject({
  controller: z.enum(['rule', 'llm']).default('rule'),
  zones: z.array(z.string()).min(1).optional(),
  model: z.string().optional(),
  step_c: z.number().min(0.01).max(2).default(0.5),
});
type Config = z.output<typeof configSchema>;

/** This is a stored format. */
const stateSchema = z.object({
  decided_by: z.object({ model: z.int(), score: z.int() }),
  guidance: guidanceSchema.optional(),
  radiant: z.array(z.object({ zone: z.string(), c: z.number(), at: z.number() })),
});
type State = z.output<typeof stateSchema>;

/** Keeps zones in their comfort band while they are in use, and sets them back while they are not. */
export const energyAgent: AgentType<Config> = {
  configSchema,

  problems({ controller, zones = [], model }, site): Problem[] {
    const problems: Problem[] = zones.flatMap((zone, index) => {
      const path = ['zones', index];
      if (zones.indexOf(zone) < index) return { path, message: `"${zone}" is listed twice` };
      return site.zones.has(zone)
        ? []
        : { path, message: `unknown zone "${zone}"; ${suggestion(zone, site.zones.keys())}` };
    });
    if (site.zones.size === 0)
      problems.push({ path: [], message: 'an energy agent needs at least one entry under "zones"' });
    if (model !== undefined && !site.models.has(model)) {
      problems.push({ path: ['model'], message: `unknown model "${model}"; ${suggestion(model, site.models.keys())}` });
    }
    if (controller === 'llm' && model === undefined && site.models.size > 1) {
      problems.push({ path: ['controller'], message: 'the site has several models; name one with "model"' });
    }
    return problems;
  },

  create(config, site): Agent<State> {
    const zones = [...site.zones].filter(([id]) => config.zones?.includes(id) ?? true);
    const pointsOf = (keys: readonly (keyof Zone)[]): string[] =>
      zones.flatMap(([, zone]) => keys.map((key) => zone[key]).filter((point) => typeof point === 'string'));
    return {
      inputs: pointsOf([...SENSORS, ...SIDES]),
      outputs: pointsOf(SIDES),
      model: config.controller === 'llm' ? (config.model ?? [...site.models.keys()][0]) : undefined,
      stateSchema,
      run: (context) => run(config, site, zones, context),
    };
  },
};

async function run(
  { controller, step_c }: Config,
  site: SiteFacts,
  zones: [string, Zone][],
  context: RunContext<State>,
): Promise<RunResult<State>> {
  const before = new Map(context.state?.radiant.map((entry) => [entry.zone, entry]));
  const state: State = { decided_by: context.state?.decided_by ?? { model: 0, score: 0 }, radiant: [] };
  const { goals, guidance } = guide(site, context, context.state?.guidance);
  state.guidance = guidance;
  const seen: SeenZone[] = [];
  const blind: string[] = [];
  for (const [id, zone] of zones) {
    const observation = observe(id, zone, site, context, goals, before.get(id));
    if ('lacks' in observation) {
      blind.push(`${id} (${observation.lacks})`);
      continue;
    }
    seen.push({ id, zone, condition: observation.condition });
    if (observation.radiant) state.radiant.push({ zone: id, ...observation.radiant });
  }
  const problem = blind.length > 0 ? `no fresh reading, so it leaves alone ${listSome(blind)}` : undefined;
  const [best, ...others] = seen.length > 0 ? candidatesFor(seen, step_c, context.objections) : [];
  if (!best) return { state, problem };

  const { chosen, ...how } = await choose(context.model, describeComfort(seen), [best, ...others]);
  if (controller === 'llm' && !context.model) how.model_problem = 'the site file names none under "models"';
  state.decided_by[how.by]++;
  // One proposal for each zone, so that trouble in one holds up no other.
  for (const plan of chosen.zones) {
    if (plan.writes.length > 0) context.propose(plan.writes, `${chosen.name}: ${describeZone(plan)}`);
  }
  const reasons = chosen.zones.map(describeZone);
  const decision = {
    choice: chosen.name,
    ...how,
    reason: reasons.slice(0, 3).join('; ') + (reasons.length > 3 ? `; and ${reasons.length - 3} more` : ''),
    candidates: [best, ...others].map(({ name, score }) => ({ name, score })),
  };
  return { state, decision, problem };
}
