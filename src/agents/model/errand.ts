import { z } from 'zod';
import { InvalidInput } from '../../core/errors.ts';
import type { Message } from '../../core/model.ts';
import { name } from '../../core/schema.ts';
import type { AgentCard, RunContext, SiteFacts } from '../runtime/agent.ts';
import { type Budget, budget } from '../runtime/budget.ts';
import { type Need, needKeys } from '../runtime/team.ts';
import { type TeamConfig, text } from './config.ts';
import type { RunSummary } from './hand-over.ts';
import { WORDS } from './words.ts';

/** Edits what the model is about to be shown. The run's own record of the messages stays as it is. */
export type BeforeCall = (messages: Message[], step: number, signal: AbortSignal) => Promise<Message[]>;

/** One run of an agent that takes requests in words. */
export type Errand = {
  context: RunContext<unknown>;
  site: SiteFacts;
  /** From whoever began the first run, or from `task`. No model and no tool has had a hand in it. */
  request: string;
  conversation: string | undefined;
  need: Need;
  budget: Budget;
  say: (typeof WORDS)['en'];
  beforeCall: BeforeCall | undefined;
};

type Input = Need & { text: string; conversation?: string };

export function inputSchema(task: string | undefined, takesNeed: boolean): z.ZodType {
  const error = ({ code }: { code?: string }): string | undefined =>
    code === 'invalid_type' ? 'expected a request, as "some text" or {"text":"…","conversation":"…"}' : undefined;
  return z.preprocess(
    (input = task) => (typeof input === 'string' ? { text: input } : input),
    z.strictObject({ text, conversation: name.optional(), ...(takesNeed && needKeys) }, { error }),
  );
}

export function errandOf(
  { task, max_steps }: TeamConfig,
  site: SiteFacts,
  context: RunContext<unknown>,
  beforeCall?: BeforeCall,
): Errand {
  const { handOver, language } = context;
  const { conversation = handOver?.conversation, ...need } = (context.input as Input | undefined) ?? { text: task };
  if (need.text === undefined) throw new InvalidInput('an agent that runs by itself needs a "task" in its "config"');
  return {
    context,
    site,
    conversation,
    need,
    beforeCall,
    request: need.text,
    budget: budget(max_steps, handOver?.budget),
    say: WORDS[language],
  };
}

/** `output` is that of a tool that returns directly. `agents` are offered where a router found none, or several. */
export type Reply = { answer: string; runs: RunSummary[]; output?: unknown; agents?: AgentCard[] };
