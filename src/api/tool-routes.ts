import { z } from 'zod';
import { untilAborted } from '../core/abort.ts';
import type { ToolRegistry } from '../tools/registry.ts';
import type { Operations } from './operations.ts';
import { type Route, route } from './route.ts';

const CALL_DEADLINE_MS = 60_000;
const DISCOVERY_MS = 5000;

const summary = z.object({ name: z.string(), description: z.string(), calls: z.int(), failures: z.int() });
const jsonSchema = z.record(z.string(), z.unknown());

export const toolDescription = summary.extend({ input: jsonSchema, output: jsonSchema });

/** A slow MCP server does not hold up the list. */
export async function discovered({ runtime: { tools } }: Operations, names?: string[]): Promise<ToolRegistry> {
  await untilAborted(AbortSignal.timeout(DISCOVERY_MS), () => tools.discover(names)).catch(() => undefined);
  return tools;
}

export const toolRoutes: Route[] = [
  route({
    method: 'get',
    path: '/tools',
    summary: 'List the tools, with their calls since the start',
    response: z.array(summary),
    handle: async ({ operations }) => (await discovered(operations)).list(),
  }),
  route({
    method: 'get',
    path: '/tools/:name',
    summary: "The JSON Schemas of a tool's input and output",
    response: toolDescription,
    handle: async ({ operations, params: { name } }) => (await discovered(operations, [name])).describe(name),
  }),
  route({
    method: 'post',
    path: '/tools/:name/call',
    summary: "Call a tool. The answer is the tool's output",
    body: z.strictObject({ input: z.unknown().default({}) }),
    response: z.unknown(),
    handle({ operations, params, body, caller, signal }) {
      const ended = AbortSignal.any([signal, AbortSignal.timeout(CALL_DEADLINE_MS)]);
      return operations.runtime.callTool(params.name, body.input, caller.writer, ended);
    },
  }),
  route({
    method: 'get',
    path: '/tool-calls',
    summary: 'The last 1,000 calls of tools, oldest first',
    response: z.array(
      z.object({
        time: z.string(),
        tool: z.string(),
        caller: z.string(),
        input: z.string(),
        duration_ms: z.int(),
        error: z.string().nullable(),
      }),
    ),
    handle: ({ operations }) => operations.runtime.toolCalls(),
  }),
];
