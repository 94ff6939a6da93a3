import { z } from 'zod';
import { rounded, sum } from '../../core/arithmetic.ts';
import { MINUTE } from '../../core/duration.ts';
import { listSome } from '../../core/text.ts';
import { hourlyCost, type Sharing } from '../../grid/dispatch/merit-order.ts';
import { megawatts } from '../../tools/grid/economic-dispatch.ts';
import type { Agent, AgentType, RunContext, RunResult } from '../runtime/agent.ts';
import { measure, Ties } from '../runtime/ties.ts';
import { available, type Config, configSchema, type Fleet, flagsOf, fleetOf, type Generator, unread } from './fleet.ts';
import { dayAhead, describePlan, isCurrent, planSchema } from './plan.ts';
import { nearest, share } from './share.ts';

const stateSchema = z.object({ dispatched_at: z.number().optional(), plan: planSchema.optional() });
type State = z.output<typeof stateSchema>;

const supposition = z.strictObject({ load_mw: megawatts }, { error: 'expected a load, such as {"load_mw":250}' });
const inputSchema = supposition.partial().optional();

export const dispatchAgent: AgentType<Config> = {
  description: 'Shares the measured load among generators at the least cost, and keeps a day-ahead plan',
  capabilities: ['dispatch'],
  configSchema,

  problems(config, site) {
    const ties = new Ties(site);
    const { generators } = fleetOf(config, ties);
    if (config.load === undefined && generators.some(({ setpoint }) => setpoint))
      ties.fault([], 'to set outputs it needs a "load": the point that measures it, or a list to add up');
    return ties.problems;
  },

  create(config, site): Agent<State> {
    const fleet = fleetOf(config, new Ties(site));
    const outputs = fleet.generators.flatMap(({ setpoint }) => setpoint?.point ?? []);
    return {
      inputs: [...fleet.loads.map(({ point }) => point), ...flagsOf(fleet), ...outputs],
      outputs,
      tools: ['load_forecast'],
      trigger: fleet.loads.length === 0 ? 'manual' : undefined,
      everyMs: MINUTE,
      stateSchema,
      inputSchema: fleet.loads.length === 0 ? supposition : inputSchema,
      run: (context) => run(fleet, context),
    };
  },
};

async function run(fleet: Fleet, context: RunContext<State>): Promise<RunResult<State>> {
  const { snapshot, state = {} } = context;
  const { wall } = snapshot.now;
  const supposedMw = inputSchema.parse(context.input)?.load_mw;
  const units = available(fleet, snapshot);
  const needed = supposedMw === undefined ? [...fleet.loads, ...units.flatMap(({ setpoint }) => setpoint ?? [])] : [];
  const missing = unread(fleet, needed, snapshot);
  if (missing.length > 0 || units.length === 0) {
    const problem = missing.length > 0 ? `no fresh reading of ${listSome(missing)}` : 'no generator is available';
    const reason = `${problem}, so it sets nothing and its leases run out`;
    return { state: { plan: state.plan }, problem, decision: { choice: 'none', by: 'score', reason, candidates: [] } };
  }
  if (supposedMw !== undefined) return { state, result: viewOf(units, supposedMw, nearest(units, supposedMw)) };

  const plan =
    state.plan && isCurrent(state.plan, units, wall) ? state.plan : await dayAhead(fleet.loads, units, context);
  const loadMw = sum(fleet.loads.map((tie) => measure(snapshot, tie) ?? Number.NaN));
  const shared = share(units, loadMw, state.dispatched_at, context);
  const view = viewOf(units, loadMw, shared);
  const { load_mw, unmet_mw, cost_per_hour, marginal_price_per_mwh: price } = view;
  const choice = view.dispatch.map(({ name, output_mw }) => `${name} ${rounded(output_mw, 3)} MW`).join(', ');
  const summary = `a load of ${load_mw} MW, at ${cost_per_hour} an hour`;
  // Apart, so that one generator that does not answer holds up no other.
  for (const write of shared.writes) context.propose([write], `least cost for ${summary}`);

  const gap = unmet_mw === 0 ? undefined : `the generators ${unmet_mw > 0 ? 'fall short of' : 'exceed'} the load`;
  const reason = [summary, gap && `${gap} by ${Math.abs(unmet_mw)} MW`, ...shared.heldBack, describePlan(plan)];
  const inputs = { load_mw, cost_per_hour, ...(price === null ? {} : { marginal_price_per_mwh: price }) };
  return {
    state: { dispatched_at: wall, plan },
    decision: { choice, by: 'score', reason: reason.filter(Boolean).join('; '), candidates: [], inputs },
    problem: gap,
    answer: `${choice}, for ${summary}`,
    result: { ...view, plan },
  };
}

type View = Record<'load_mw' | 'unmet_mw' | 'cost_per_hour', number> & {
  marginal_price_per_mwh: number | null;
  dispatch: { name: string; output_mw: number }[];
};

function viewOf(units: Generator[], loadMw: number, { outputsMw, pricePerMwh }: Sharing): View {
  const outputOf = (index: number): number => outputsMw[index] ?? Number.NaN;
  return {
    load_mw: rounded(loadMw),
    unmet_mw: rounded(loadMw - sum(outputsMw)),
    cost_per_hour: rounded(sum(units.map((unit, index) => hourlyCost(unit, outputOf(index)))), 2),
    marginal_price_per_mwh: pricePerMwh === undefined ? null : rounded(pricePerMwh, 2),
    dispatch: units.map(({ name }, index) => ({ name, output_mw: rounded(outputOf(index)) })),
  };
}
