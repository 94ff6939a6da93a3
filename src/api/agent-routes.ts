import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { isAtLeast } from '../agents/runtime/agent-log.ts';
import { agentSchema } from '../config/agents.ts';
import { JOURNAL_LINES_KEPT } from '../core/agent-store.ts';
import { InvalidInput } from '../core/errors.ts';
import { type AgentLogLine, RUN_EVENT_TYPES, type RunEvent } from '../core/events.ts';
import { LOG_LEVELS } from '../core/log.ts';
import { callerName } from '../core/proposal.ts';
import { name } from '../core/schema.ts';
import { Feed } from './feed.ts';
import { type Route, route } from './route.ts';
import * as shapes from './shapes.ts';
import { agentView } from './status.ts';

export const event = z
  .object({
    type: z.enum(RUN_EVENT_TYPES),
    content: z.string(),
    agent_name: z.string(),
    run_id: z.string(),
    time: z.string(),
    data: z.unknown().optional(),
  })
  .meta({ id: 'RunEvent' });

const logLine = z
  .object({ time: z.string(), level: z.enum(LOG_LEVELS), agent_id: z.string(), message: z.string() })
  .meta({ id: 'LogLine' });

const report = z.discriminatedUnion('status', [
  z.object({
    run_id: z.string(),
    status: z.literal('succeeded'),
    answer: z.string(),
    result: z.unknown(),
    records: z.array(shapes.record),
  }),
  z.object({ run_id: z.string(), status: z.literal('failed'), error: z.string() }),
]);

const detail = z.object({
  ...shapes.agent.shape,
  tools: z.array(z.string()),
  points: z.array(z.string()),
  state: z.unknown(),
  checkpoints: z.array(z.object({ name: z.string(), time: z.string() })),
  instances: z.array(shapes.instance),
});

export const agentRoutes: Route[] = [
  route({
    method: 'post',
    path: '/agents',
    summary: 'Make and start an agent, which writes as `api:<id>` and outlasts a restart',
    // The runtime checks the rest, as it does an entry of the site file.
    body: z.looseObject({ id: name.optional(), type: z.string().max(100) }),
    documentedBody: agentSchema.extend({ id: name.optional() }),
    response: shapes.agent,
    async handle({ operations, body: { id, ...settings } }) {
      const madeUp = `${settings.type}-${randomUUID().slice(0, 8)}`;
      const runner = await operations.runtime.add({ id: id ?? madeUp, settings }).catch((error: Error) => {
        // No limit can list a random name, so the advice to do so needs a word more.
        if (!error.message.includes(`"api:${madeUp}"`)) throw error;
        throw new InvalidInput(`${error.message.replaceAll(madeUp, '<id>')}, and start it with that id`);
      });
      operations.step();
      const view = agentView(runner);
      // So that a caller has one word for success, whether or not a first run could begin at once.
      return view.status === 'ready' ? { ...view, status: 'running' as const } : view;
    },
  }),
  route({
    method: 'get',
    path: '/agents',
    summary: 'List the agents',
    response: z.array(shapes.agent),
    handle: ({ operations }) => operations.agents(),
  }),
  route({
    method: 'get',
    path: '/agents/:id',
    summary: "An agent's status, grants, state and checkpoints",
    response: detail,
    handle: ({ operations, params }) => operations.agent(params.id),
  }),
  route({
    method: 'delete',
    path: '/agents/:id',
    summary: 'Stop an agent, and end its leases',
    query: z.strictObject({
      forget: z.stringbool().default(false).describe('also remove it, with its state, memories and log'),
    }),
    response: shapes.agent,
    async handle({ operations: { runtime }, params, query, caller }) {
      const runner = runtime.get(params.id);
      if (query.forget) await runtime.forget(params.id);
      else await runner.hold('stopped', callerName(caller));
      return { ...agentView(runner), status: 'stopped' as const };
    },
  }),
  ...(['pause', 'resume'] as const).map((action) =>
    route({
      method: 'post',
      path: `/agents/:id/${action}`,
      summary: action === 'pause' ? 'Pause an agent' : 'Start a paused, stopped, completed or failing agent again',
      response: shapes.agent,
      async handle({ operations, params, caller }) {
        const runner = operations.runtime.get(params.id);
        await (action === 'pause' ? runner.hold('paused', callerName(caller)) : runner.resume(callerName(caller)));
        return agentView(runner);
      },
    }),
  ),
  route({
    method: 'post',
    path: '/agents/:id/trigger',
    summary: 'Run an agent now and wait for its result, or with `stream` follow its events. Hanging up ends the run',
    body: z.strictObject({ input: z.unknown().optional(), stream: z.boolean().default(false) }),
    response: report,
    streams: event,
    handle({ operations, params, body: { input, stream }, caller, signal }) {
      const runner = operations.runtime.get(params.id);
      if (!stream) return runner.trigger(caller, { input, signal });
      return new Feed<RunEvent>(signal, (feed) => {
        runner.trigger(caller, { input, signal, onEvent: (item) => feed.push(item) }).then(
          () => feed.end(),
          (error) => feed.end(error),
        );
        return undefined;
      });
    },
  }),
  ...(['checkpoint', 'rollback'] as const).map((action) =>
    route({
      method: 'post',
      path: `/agents/:id/${action}`,
      summary: action === 'checkpoint' ? "Save an agent's state under a name" : 'Restore a state. It undoes no write',
      body: z.strictObject({ name }),
      response: detail,
      handle: ({ operations, params, body }) => operations[action](params.id, body.name),
    }),
  ),
  route({
    method: 'get',
    path: '/agents/:id/logs',
    summary: "An agent's log as it is written, or with `limit` its newest lines, oldest first",
    query: z.strictObject({
      limit: z.coerce.number('expected a whole number').int().min(1).max(JOURNAL_LINES_KEPT).optional(),
      level: z.enum(LOG_LEVELS).default('info').describe('the least level'),
    }),
    response: z.array(logLine),
    streams: logLine,
    handle({ operations: { runtime }, params, query: { limit, level }, signal }) {
      const { logbook } = runtime.get(params.id);
      if (limit) return logbook.read(level, limit);
      return new Feed<AgentLogLine>(signal, (feed) => {
        const hear = (line: AgentLogLine): void => {
          if (line.agent_id === params.id && isAtLeast(line.level, level)) feed.push(line);
        };
        runtime.events.on('agent_log', hear);
        return () => runtime.events.off('agent_log', hear);
      });
    },
  }),
  route({
    method: 'get',
    path: '/events',
    summary: 'The events of all runs, as they happen',
    query: z.strictObject({ agent: z.string().optional().describe("only this agent's") }),
    streams: event,
    handle({ operations: { runtime }, query: { agent }, signal }) {
      if (agent !== undefined) runtime.get(agent);
      return new Feed<RunEvent>(signal, (feed) => {
        const hear = (item: RunEvent): void => {
          if (item.agent_name === (agent ?? item.agent_name)) feed.push(item);
        };
        runtime.events.on('run', hear);
        return () => runtime.events.off('run', hear);
      });
    },
  }),
];
