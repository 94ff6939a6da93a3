import { energyAgent } from './energy/agent.ts';
import { hostAgent, reactAgent, routerAgent } from './model/types.ts';
import type { AgentType } from './runtime/agent.ts';

export const agentTypes: Record<string, AgentType> = {
  energy: energyAgent,
  react: reactAgent,
  host: hostAgent,
  router: routerAgent,
};
