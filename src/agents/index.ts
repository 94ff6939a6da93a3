import { dispatchAgent } from './dispatch/agent.ts';
import { energyAgent } from './energy/agent.ts';
import { hostAgent, reactAgent, routerAgent } from './model/types.ts';
import { operationAgent } from './operation/agent.ts';
import { orchestratorAgent } from './orchestrator/agent.ts';
import { planningAgent } from './planning/agent.ts';
import type { AgentType } from './runtime/agent.ts';
import { selfHealingAgent } from './self-healing/agent.ts';
import { tradingAgent } from './trading/agent.ts';

export const agentTypes: Record<string, AgentType> = {
  energy: energyAgent,
  'self-healing': selfHealingAgent,
  react: reactAgent,
  host: hostAgent,
  router: routerAgent,
  orchestrator: orchestratorAgent,
  dispatch: dispatchAgent,
  operation: operationAgent,
  planning: planningAgent,
  trading: tradingAgent,
};
