import { z } from 'zod';
import { MINUTE } from '../../core/duration.ts';
import type { Agent, AgentType, SiteFacts } from '../runtime/agent.ts';
import {
  type HostConfig,
  hostSchema,
  type ReactConfig,
  reactSchema,
  routerSchema,
  type TeamConfig,
  talkerProblems,
  teamProblems,
} from './config.ts';
import { type BeforeCall, type Errand, errandOf, inputSchema, type Reply } from './errand.ts';
import { host } from './host.ts';
import { react } from './react.ts';
import { route } from './router.ts';
import { pointsIn } from './template.ts';

type Work<Config> = (errand: Errand, config: Config) => Promise<Reply>;

/** Only a program can bring `beforeCall`. */
export type ModelAgentType<Config = unknown> = Omit<AgentType<Config>, 'create'> & {
  create(config: Config, site: SiteFacts, beforeCall?: BeforeCall): Agent;
};

function agentOf<Config extends TeamConfig>(
  work: Work<Config>,
  config: Config,
  site: SiteFacts,
  hook?: BeforeCall,
): Agent {
  return {
    inputs: Object.values(config.guards).flatMap(({ point }) => point ?? []),
    outputs: [],
    members: config.members,
    pool: config.pool,
    takesOrders: true,
    trigger: 'manual',
    deadlineMs: 5 * MINUTE,
    stateSchema: z.unknown(),
    inputSchema: inputSchema(config.task, work === route),
    async run(context) {
      const errand = errandOf(config, site, context, hook);
      const reply = await work(errand, config);
      return { state: undefined, answer: reply.answer, result: { ...reply, steps: errand.budget.spent() } };
    },
  };
}

function talkerOf<Config extends HostConfig>(
  work: Work<Config>,
  config: Config,
  site: SiteFacts,
  hook?: BeforeCall,
): Agent {
  const agent = agentOf(work, config, site, hook);
  const inputs = [...agent.inputs, ...pointsIn(config.prompt), ...pointsIn(config.summary)];
  return { ...agent, inputs, model: config.model ?? [...site.models.keys()][0] };
}

export const reactAgent: ModelAgentType<ReactConfig> = {
  configSchema: reactSchema,
  problems: talkerProblems,
  create: (config, site, hook) => ({ ...talkerOf(react, config, site, hook), outputs: config.writes }),
};

export const hostAgent: ModelAgentType<HostConfig> = {
  configSchema: hostSchema,
  problems: talkerProblems,
  create: (config, site, hook) => talkerOf(host, config, site, hook),
};

export const routerAgent: ModelAgentType<TeamConfig> = {
  configSchema: routerSchema,
  problems: teamProblems,
  create: (config, site) => agentOf(route, config, site),
};
