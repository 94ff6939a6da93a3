import { energyAgent } from './energy/agent.ts';
import type { AgentType } from './runtime/agent.ts';

export const agentTypes: Record<string, AgentType> = { energy: energyAgent };
