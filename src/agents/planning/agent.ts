import { z } from 'zod';
import { MINUTE } from '../../core/duration.ts';
import { Failure } from '../../core/errors.ts';
import { suggestion } from '../../core/suggest.ts';
import type { SiteNetwork } from '../../grid/network/live.ts';
import { type Appraisal, type Study, studyJob } from '../../grid/planning/study.ts';
import type { Agent, AgentType, RunResult, SiteFacts } from '../runtime/agent.ts';
import { Ties } from '../runtime/ties.ts';
import { assumptionsOf, type Config, configSchema, growthPercent, optionsOf } from './config.ts';

const DEADLINE_MS = 10 * MINUTE;

const inputSchema = z.strictObject({ growth_percent: growthPercent.optional() }).optional();

export const planningAgent: AgentType<Config> = {
  description: "Finds the year in which load growth breaks a network's limits, and ranks the reinforcements",
  capabilities: ['planning'],
  configSchema,

  problems(config, site) {
    const ties = new Ties(site);
    const tied = networkOf(config, site, ties);
    if (tied) optionsOf(config, tied.network, ties);
    return ties.problems;
  },

  create(config, site): Agent {
    const ties = new Ties(site);
    const network = networkOf(config, site, ties)?.network;
    if (!network) throw new Failure(`unknown network "${config.network_id}"`);
    const options = optionsOf(config, network, ties);
    // It goes by the site file alone, so the study holds until a reload makes the agent anew.
    let made: RunResult<unknown> | undefined;
    return {
      inputs: [],
      outputs: [],
      deadlineMs: DEADLINE_MS,
      stateSchema: z.unknown(),
      inputSchema,
      async run({ input, state, services, signal }) {
        const supposed = inputSchema.parse(input)?.growth_percent;
        if (made && supposed === undefined) return { ...made, decision: undefined };
        const settings = { ...config, growth_percent: supposed ?? config.growth_percent };
        const study = await services.compute(studyJob, [network, options, assumptionsOf(settings)], {
          signal,
          deadlineMs: DEADLINE_MS,
        });
        const report = reportOf(study, settings);
        if (supposed !== undefined) return { ...report, state, decision: undefined };
        made = report;
        return report;
      },
    };
  },
};

function networkOf({ network_id }: Config, { networks }: SiteFacts, ties: Ties): SiteNetwork | undefined {
  const names = [...(networks?.keys() ?? [])];
  const id = network_id ?? (names.length === 1 ? names[0] : undefined);
  return id === undefined ? ties.fault(['network_id'], `this is required; ${suggestion('', names)}`) : ties.network(id);
}

function reportOf({ asItIs, ranking }: Study, { years, growth_percent }: Config): RunResult<unknown> {
  const [best = asItIs] = ranking;
  const outcome = ({ firstViolation: first }: Appraisal): string =>
    first ? `the first violation is in year ${first.year}: ${first.what}` : `no limit is broken in ${years} years`;
  const views = ranking.map(({ name, buildYear, firstViolation, insecureOutages, netPresentCost }) => ({
    name,
    build_year: buildYear ?? null,
    first_violation: firstViolation ?? null,
    insecure_outages: insecureOutages ?? null,
    net_present_cost: netPresentCost === undefined ? null : Math.round(netPresentCost),
  }));
  const remedy = best === asItIs ? '' : `; with ${best.name} built in year ${best.buildYear}, ${outcome(best)}`;
  const reason = `at ${growth_percent} % growth a year, ${outcome(asItIs)}${remedy}`;
  const candidates = views.flatMap(({ name, first_violation: first, net_present_cost: score }) =>
    score === null ? [] : { name: first ? `${name} (fails in year ${first.year})` : name, score },
  );
  const choice = best === asItIs && best.firstViolation ? 'needs reinforcement' : best.name;
  const result = { first_violation: asItIs.firstViolation ?? null, ranking: views };
  return {
    state: result,
    result,
    answer: `${choice}: ${reason}`,
    decision: { choice, by: 'score', reason, candidates },
  };
}
