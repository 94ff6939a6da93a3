// Does the daemon's jobs with a user's agent.
import type { z } from 'zod';
import type { Job, JobOutcome, requestSchema } from '../agents/runtime/program.ts';
import { Failure } from '../core/errors.ts';
import { LOG_LEVELS } from '../core/log.ts';
import { parseExactly } from '../core/parse.ts';
import type { Value } from '../core/point.ts';
import { suggestion } from '../core/suggest.ts';
import type { Agent, AgentContext, HookContext, ModelAgent, Readings, Tool } from './definitions.ts';

/** Sends a request to the daemon, or to a mock of it. */
export type Ask = (request: z.input<typeof requestSchema>) => Promise<unknown>;

export function ownTools({ tools = [] }: Agent): Tool[] {
  return tools.filter((tool) => typeof tool !== 'string');
}

export function readings(read: Readings['read']): Readings {
  return {
    read,
    readNumber(point) {
      const value = read(point);
      if (value === undefined || typeof value === 'number') return value;
      throw new Failure(`${point} holds ${JSON.stringify(value)}, which is no number`);
    },
  };
}

function readingsOf(values: Record<string, Value | null>): Readings {
  return readings((point) => {
    if (Object.hasOwn(values, point)) return values[point] ?? undefined;
    throw new Failure(`"${point}" is not among the points under "reads"; ${suggestion(point, Object.keys(values))}`);
  });
}

export async function perform(agent: Agent, job: Job, ask: Ask, signal: AbortSignal): Promise<JobOutcome> {
  if (job.kind === 'tool') {
    const tool = ownTools(agent).find(({ name }) => name === job.name) as Tool;
    const input = parseExactly(tool.input, job.input, `${tool.name} cannot take this input: `);
    const output = await tool.run(input, { ...readingsOf(job.values), signal });
    return { result: parseExactly(tool.output, output, `${tool.name} gave a result that breaks its own schema: `) };
  }
  if (job.kind === 'before_call') {
    const edited = await (agent as ModelAgent).beforeCall?.(job.messages, { step: job.step, signal });
    return { result: edited ?? job.messages };
  }
  // These reach the daemon in order, and one that fails spoils the job, whether or not the agent awaits it.
  let sent: Promise<unknown> = Promise.resolve();
  const send: Ask = (request) => {
    sent = sent.then(() => ask(request));
    sent.catch(() => undefined);
    return sent;
  };
  const log = Object.fromEntries(
    LOG_LEVELS.map((level) => [
      level,
      (text: unknown) => void send({ method: 'log', level, message: String(text).slice(0, 2000) }),
    ]),
  ) as HookContext['log'];
  const askAfter: Ask = (request) => sent.then(() => ask(request));
  try {
    if (job.kind === 'run') return await run(agent, job, { log, signal }, send, askAfter);
    await agent[job.kind]?.({ log, signal });
    return {};
  } finally {
    await sent;
  }
}

async function run(
  agent: Agent,
  job: Job & { kind: 'run' },
  base: HookContext,
  send: Ask,
  ask: Ask,
): Promise<JobOutcome> {
  let done = false;
  const context = {
    ...base,
    ...readingsOf(job.values),
    now: new Date(job.time),
    input: agent.input ? parseExactly(agent.input, job.input, `${agent.id} cannot take this input: `) : job.input,
    state: { ...structuredClone(agent.state), ...(job.state as object | undefined) },
    propose(values, reason = '', options = {}) {
      const writes = Object.entries(values).map(([point, value]) => ({ point, value: value ?? null }));
      return send({ method: 'propose', writes, reason, ...options });
    },
    call: (tool: Tool | string, input: unknown) =>
      ask({ method: 'call', tool: typeof tool === 'string' ? tool : tool.name, input }),
    emit: (type, content, data) => void send({ method: 'emit', type, content, data }),
    remember: (memory) => send({ method: 'remember', memory }),
    recall: (query = {}) => ask({ method: 'recall', query }),
    checkpoint: (name) => void send({ method: 'checkpoint', name }),
    complete() {
      done = true;
    },
  } as AgentContext;
  const result = await agent.run(context);
  return { state: context.state, result, done };
}
