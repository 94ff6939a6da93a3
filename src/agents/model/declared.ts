// A model-backed agent that a program declares. Its loop runs here, and its tools and hooks run there.
import { z } from 'zod';
import { parseExactly } from '../../core/parse.ts';
import type { Agent, AgentType, RunContext } from '../runtime/agent.ts';
import type { Link } from '../runtime/program.ts';
import type { BeforeCall } from './errand.ts';
import { hostAgent, type ModelAgentType, reactAgent, routerAgent } from './types.ts';

const TYPES = { react: reactAgent, host: hostAgent, router: routerAgent };

export const modelDeclaration = z.strictObject({
  type: z.enum(['react', 'host', 'router']),
  config: z.unknown(),
  has_hook: z.boolean(),
  tools: z.array(z.strictObject({ name: z.string(), description: z.string().max(1000), input: z.looseObject({}) })),
});

const messagesSchema = z
  .array(z.strictObject({ role: z.enum(['system', 'user', 'assistant']), content: z.string() }))
  .min(1);

/** `program` has its hooks and its own tools. `look` shows those tools a run's readings. */
export function declaredType(
  declared: z.output<typeof modelDeclaration>,
  program: Agent,
  link: Link,
  look: (context: RunContext<unknown>) => void,
): AgentType {
  const type: ModelAgentType = TYPES[declared.type];
  const beforeCall: BeforeCall = async (messages, step, signal) => {
    const { result } = await link.perform({ kind: 'before_call', messages, step }, signal);
    return parseExactly(messagesSchema, result, '"beforeCall" must give messages: ');
  };
  // The model needs each tool's schema. The program, which has the real one, still does the checking.
  const ownTools = program.ownTools?.map((tool) => {
    const { description = '', input = {} } = declared.tools.find(({ name }) => name === tool.name) ?? {};
    return { ...tool, description, input: z.unknown().meta(input) };
  });
  return {
    configSchema: z.preprocess(() => declared.config, type.configSchema),
    problems: type.problems,
    create(config, site) {
      const agent = type.create(config, site, declared.has_hook ? beforeCall : undefined);
      return {
        ...program,
        ...agent,
        ownTools,
        inputs: [...program.inputs, ...agent.inputs],
        run(context) {
          look(context);
          return agent.run(context);
        },
      };
    },
  };
}
