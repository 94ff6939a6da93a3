import { z } from 'zod';
import { startingSide } from '../../building/candidates.ts';
import { modelError } from '../../building/learn.ts';
import { isNearPeak, learnPower, newPowerModel, type PowerModel, powerModelSchema } from '../../building/power.ts';
import { STEP_MS } from '../../building/thermal.ts';
import { SIDES, SIGN, type Side, type Zone } from '../../building/zone.ts';
import { hundredths } from '../../core/arithmetic.ts';
import type { ZoneDecision } from '../../core/decision.ts';
import { listSome } from '../../core/text.ts';
import type { RunContext, RunResult, SiteFacts } from '../runtime/agent.ts';
import { dayPlan, dayPlanSchema, follow } from './ahead.ts';
import { choose } from './choose.ts';
import { type Future, isExpected, middleOf, skies, UNKNOWN_OUTDOOR_C } from './foresee.ts';
import { guidanceSchema, guide, notedZones } from './guidance.ts';
import { observe, type SeenZone, zoneMemorySchema } from './observe.ts';
import { candidatesFor, describeComfort, describeZone, type ZonePlan } from './plan.ts';

export const configSchema = z.strictObject({
  controller: z
    .enum(['rule', 'mpc', 'llm'])
    .default('rule')
    .describe('feedback and setback; that with a day-ahead plan; or that with a model to pick among candidates'),
  zones: z.array(z.string()).min(1).optional().describe('the zones that it controls; by default all'),
  model: z.string().optional().describe('for `llm`: an alias under `models`; by default the only one'),
  step_c: z
    .number()
    .min(0.01)
    .max(2)
    .default(0.5)
    .describe("it aims at multiples of this, so give the thermostat's own step"),
  electric_heating: z
    .boolean()
    .default(false)
    .describe('heat is paid for at the price of electricity; it counts only where the site has no meter'),
});
export type Config = z.output<typeof configSchema>;

/** This is a stored format. */
export const stateSchema = z.object({
  decided_by: z.object({ model: z.int(), score: z.int() }),
  guidance: guidanceSchema.optional(),
  outdoor_c: z.number(),
  zones: z.array(zoneMemorySchema),
  power: powerModelSchema.optional(),
  plan: dayPlanSchema.optional(),
});
export type State = z.output<typeof stateSchema>;

/** Every controller learns, so that a site can go from `rule` to `mpc` with its models ready. */
export async function run(
  config: Config,
  site: SiteFacts,
  zones: [string, Zone][],
  context: RunContext<State>,
): Promise<RunResult<State>> {
  const { services, snapshot } = context;
  const { wall } = snapshot.now;
  const state = context.state ?? { decided_by: { model: 0, score: 0 }, outdoor_c: UNKNOWN_OUTDOOR_C, zones: [] };
  const { goals, guidance, demand } = guide(site, context, state.guidance);
  state.guidance = guidance;
  const forecast = services.forecast();
  const future: Future = { site, wall, goals, sky: skies(forecast?.hours ?? [], wall, state.outdoor_c) };
  state.outdoor_c = future.sky(0).outdoor;

  const { seen, blind } = observeAll(zones, future, context, state);
  const kw = services.demand().meanKw(STEP_MS);
  if (kw !== undefined && blind.length === 0) state.power = withReading(state.power, kw, seen, future);

  const planner = { future, power: state.power, isHeatElectric: config.electric_heating, solve: services.solve };
  const plan = config.controller === 'rule' ? undefined : await dayPlan(planner, seen, state.plan);
  state.plan = plan;
  const isHigh = kw !== undefined && state.power !== undefined && isNearPeak(state.power, kw);
  const handovers = plan ? seen.flatMap((zone) => follow(plan, zone, wall, isHigh) ?? []) : [];
  const problems = [
    blind.length > 0 && `no fresh reading, so it leaves alone ${listSome(blind)}`,
    plan?.failure && `it has no plan, so the rule is in charge: ${plan.failure}`,
    demand.problem,
  ];
  const problem = problems.filter(Boolean).join('; ') || undefined;
  const noted = notedZones(context);
  const [best, ...others] = seen.length > 0 ? candidatesFor(seen, noted, config.step_c, context.objections) : [];
  if (!best) return { state, problem };

  const situation = describeComfort(seen.filter(({ id }) => !noted.has(id)));
  const { chosen, ...how } = await choose(context.model, situation, [best, ...others]);
  if (config.controller === 'llm' && !context.model) how.model_problem = 'the site file names none under "models"';
  state.decided_by[how.by]++;
  // One proposal for each zone, so that trouble in one holds up no other.
  for (const zone of chosen.zones) {
    if (zone.writes.length > 0) context.propose(zone.writes, `${demand.summary ?? chosen.name}: ${describeZone(zone)}`);
    const [{ inUse, band, bounds }] = zone.condition.outlook;
    const hasRoom = (side: Side): boolean =>
      zone.setpoints[side] !== (side === 'heating' ? bounds[side]?.max : bounds[side]?.min);
    zone.memory.held = inUse && !zone.refusal ? { band, sides: SIDES.filter(hasRoom) } : undefined;
    zone.memory.start.starting =
      'rates' in zone.condition.ahead ? startingSide(zone.condition, zone.setpoints) : undefined;
  }
  const reasons = chosen.zones.map(describeZone);
  const decision = {
    choice: chosen.name,
    ...how,
    reason: reasons.slice(0, 3).join('; ') + (reasons.length > 3 ? `; and ${reasons.length - 3} more` : ''),
    candidates: [best, ...others].map(({ name, score }) => ({ name, score })),
    zones: Object.fromEntries(chosen.zones.map((zone) => [zone.id, recordOf(zone)])),
    inputs: {
      controller: config.controller,
      ...(plan && { planned_zones: seen.length - handovers.length }),
      ...(handovers.length > 0 && { left_to_rule_as: [...new Set(handovers)].join('; ') }),
      ...(demand.summary && { demand: demand.summary }),
      forecast: forecast?.source ?? 'none',
      ...(forecast && { forecast_perfect: forecast.perfect, outdoor_c: hundredths(state.outdoor_c) }),
    },
  };
  return { state, decision, problem };
}

/** What was learned of a zone outlasts a gap in its readings, and goes when the zone leaves the site file. */
function observeAll(
  zones: readonly [string, Zone][],
  future: Future,
  context: RunContext<State>,
  state: State,
): { seen: SeenZone[]; blind: string[] } {
  const memories = new Map(state.zones.map((memory) => [memory.zone, memory]));
  const seen: SeenZone[] = [];
  const blind: string[] = [];
  for (const [id, zone] of zones) {
    const observation = observe([id, zone], future, context, memories.get(id));
    if ('lacks' in observation) blind.push(`${id} (${observation.lacks})`);
    else memories.set(id, observation.memory);
    if ('memory' in observation) seen.push(observation);
  }
  state.zones = zones.flatMap(([id]) => memories.get(id) ?? []);
  return { seen, blind };
}

function withReading(
  before: PowerModel | undefined,
  kw: number,
  seen: readonly SeenZone[],
  future: Future,
): PowerModel | undefined {
  if (seen.some(({ effort }) => effort === undefined)) return before;
  const mean = (side: Side): number =>
    seen.reduce((sum, { effort = 0 }) => sum + Math.max(0, SIGN[side] * effort), 0) / seen.length;
  const inUse = seen.filter(({ zone, presence }) => isExpected(future, zone, presence, -1));
  const step = {
    wall: middleOf(future.wall, -1),
    isInUse: inUse.length > seen.length / 2,
    outdoor: future.sky(-1).outdoor,
  };
  const model = before ?? newPowerModel();
  learnPower(model, future.site.timezone, step, kw, { heating: mean('heating'), cooling: mean('cooling') });
  return model;
}

function recordOf({ condition, setpoints, refusal }: ZonePlan): ZoneDecision {
  const { air, felt, model, outlook } = condition;
  return {
    air_c: hundredths(air),
    operative_c: model.feel && hundredths(felt),
    in_use: outlook[0].inUse,
    band_c: outlook[0].band,
    heating_c: setpoints.heating,
    cooling_c: setpoints.cooling,
    model_error_k: model.steps.all > 0 ? hundredths(modelError(model)) : undefined,
    held_back_by: refusal?.rule,
  };
}
