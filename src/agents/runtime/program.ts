// An agent whose code runs in a user's program. The daemon keeps its state, its timing and its grants, and sends it jobs.
import { z } from 'zod';
import { isoTime } from '../../core/clock.ts';
import { Failure } from '../../core/errors.ts';
import { LOG_LEVELS } from '../../core/log.ts';
import type { Message } from '../../core/model.ts';
import type { PointId, Value } from '../../core/point.ts';
import type { Write } from '../../core/proposal.ts';
import { goodValue } from '../../core/sample.ts';
import { durationWithin } from '../../core/schema.ts';
import { toolName } from '../../tools/tool.ts';
import { declaredType, modelDeclaration } from '../model/declared.ts';
import {
  AGENT_EVENT_TYPES,
  type Agent,
  type AgentType,
  HOOKS,
  type Hook,
  type HookContext,
  type RunContext,
  type RunReport,
} from './agent.ts';

/** What a program says of its agent, besides the settings that any agent has. */
export const declarationSchema = z.strictObject({
  version: z.string().max(100).optional(),
  inputs: z.array(z.string()),
  outputs: z.array(z.string()),
  hooks: z.array(z.enum(HOOKS)),
  own_tools: z.array(toolName).max(100),
  model_agent: modelDeclaration.optional(),
});

/** `values` has every granted point, with null for one that is not good. */
export type Job =
  | { kind: Hook }
  | { kind: 'run'; time: string; values: Record<PointId, Value | null>; state: unknown; input: unknown }
  | { kind: 'before_call'; messages: Message[]; step: number }
  | { kind: 'tool'; name: string; input: unknown; values: Record<PointId, Value | null> };

/** What a job may ask of the daemon. Values stay unchecked here, for the envelope to refuse. */
export const requestSchema = z.discriminatedUnion('method', [
  z.strictObject({ method: z.literal('log'), level: z.enum(LOG_LEVELS), message: z.string() }),
  z.strictObject({
    method: z.literal('propose'),
    writes: z
      .array(z.strictObject({ point: z.string().max(200), value: z.unknown() }))
      .min(1)
      .max(100),
    reason: z.string().max(500),
    for: durationWithin('1s', '366d').optional(),
  }),
  z.strictObject({ method: z.literal('call'), tool: z.string(), input: z.unknown().optional() }),
  z.strictObject({
    method: z.literal('emit'),
    type: z.enum(AGENT_EVENT_TYPES),
    content: z.string(),
    data: z.unknown().optional(),
  }),
  z.strictObject({ method: z.literal('remember'), memory: z.looseObject({ text: z.string() }) }),
  z.strictObject({ method: z.literal('recall'), query: z.looseObject({}) }),
  z.strictObject({ method: z.literal('checkpoint'), name: z.string() }),
]);
export type JobRequest = z.output<typeof requestSchema>;

export const outcomeSchema = z.strictObject({
  state: z.unknown().optional(),
  result: z.unknown().optional(),
  done: z.boolean().optional(),
});
export type JobOutcome = z.output<typeof outcomeSchema>;

/** The way to a program. */
export type Link = {
  perform(job: Job, signal: AbortSignal, serve?: (request: JobRequest) => unknown): Promise<JobOutcome>;
  report(report: RunReport): void;
};

export function programType(declared: z.output<typeof declarationSchema>, link: Link): AgentType {
  let values: Record<PointId, Value | null> = {};
  function look({ snapshot, points }: RunContext<unknown>): void {
    values = Object.fromEntries(points.map((point) => [point, goodValue(snapshot, point) ?? null]));
  }
  const hook = (kind: Hook) => (context: HookContext) =>
    link.perform({ kind }, context.signal, (request) => serveHook(context, request));
  const agent: Agent = {
    ...Object.fromEntries(declared.hooks.map((kind) => [kind, hook(kind)])),
    inputs: declared.inputs,
    outputs: declared.outputs,
    trigger: 'manual',
    stateSchema: z.unknown(),
    // The program checks these against the schemas, which only it has.
    ownTools: declared.own_tools.map((name) => ({
      name,
      description: '',
      input: z.unknown(),
      output: z.unknown(),
      run: async (input, { signal }) => (await link.perform({ kind: 'tool', name, input, values }, signal)).result,
    })),
    onReport: link.report,
    async run(context) {
      const { snapshot, state, input, signal } = context;
      look(context);
      const job = { kind: 'run', time: isoTime(snapshot.now.wall), values, state, input } as const;
      return { state, ...(await link.perform(job, signal, (request) => serveRun(context, request))) };
    },
  };
  if (declared.model_agent) return declaredType(declared.model_agent, agent, link, look);
  return { version: declared.version, configSchema: z.unknown(), problems: () => [], create: () => agent };
}

function serveHook({ log }: HookContext, request: JobRequest): void {
  if (request.method !== 'log') throw new Failure(`only a run may ${request.method}`);
  log[request.level](request.message);
}

function serveRun(context: RunContext<unknown>, request: JobRequest): unknown {
  switch (request.method) {
    case 'log':
      return serveHook(context, request);
    case 'propose':
      context.propose(request.writes as Write[], request.reason, request.for);
      return context.objections(request.writes as Write[], request.for);
    case 'call':
      return context.tools.call(request.tool, request.input);
    case 'emit':
      return context.emit(request.type, request.content, request.data);
    case 'remember':
      return context.remember(request.memory);
    case 'recall':
      return context.recall(request.query);
    case 'checkpoint':
      return context.checkpoint(request.name);
  }
}
