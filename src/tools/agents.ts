import { z } from 'zod';
import { findAgents, needKeys } from '../agents/runtime/team.ts';
import { defineTool, NeedsSite } from './tool.ts';

const words = z.array(z.string());

export const findAgentsTool = defineTool({
  name: 'find_agents',
  description: 'Finds agents by type, capabilities, tags or words. Where none matches it says so, and lists them all.',
  input: z.strictObject({ text: z.string().max(2000).optional().describe('words to match'), ...needKeys }),
  output: z.object({
    matched: z.boolean(),
    message: z.string(),
    agents: z.array(
      z.object({ id: z.string(), type: z.string(), description: z.string(), capabilities: words, tags: words }),
    ),
  }),
  run(need, { services }) {
    if (!services?.agents) throw new NeedsSite();
    return findAgents(services.agents(), need);
  },
});
