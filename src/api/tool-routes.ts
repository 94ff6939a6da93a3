import { z } from 'zod';
import { type Route, route } from './route.ts';

const CALL_DEADLINE_MS = 60_000;

const summary = z.object({ name: z.string(), description: z.string(), calls: z.int(), failures: z.int() });
const jsonSchema = z.record(z.string(), z.unknown());

export const toolRoutes: Route[] = [
  route({
    method: 'get',
    path: '/tools',
    summary: 'List the tools, with their calls since the start',
    response: z.array(summary),
    handle: ({ operations }) => operations.runtime.tools.list(),
  }),
  route({
    method: 'get',
    path: '/tools/:name',
    summary: "The JSON Schemas of a tool's input and output",
    response: summary.extend({ input: jsonSchema, output: jsonSchema }),
    handle: ({ operations, params }) => operations.runtime.tools.describe(params.name),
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
