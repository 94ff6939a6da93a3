import { z } from 'zod';
import { durationWithin } from '../core/schema.ts';
import { reportSchema } from '../report/shape.ts';
import { rangeSchema } from './operations.ts';
import { type Route, route } from './route.ts';
import * as shapes from './shapes.ts';

const value = z.union([z.number(), z.boolean(), z.string()]);

const decision = z.object({
  agent: z.string(),
  time: z.string(),
  readings: z.record(z.string(), value.nullable()).describe('null for a point that was not good'),
  inputs: z.record(z.string(), value).optional(),
  zones: z.record(z.string(), z.looseObject({ air_c: z.number(), in_use: z.boolean() })).optional(),
  candidates: z.array(z.object({ name: z.string(), score: z.number() })),
  choice: z.string(),
  by: z.string(),
  reason: z.string(),
  run_ms: z.number(),
  latency_ms: z.number().optional().describe("the model's part of run_ms"),
  tool_calls: z
    .array(
      z.object({
        tool: z.string(),
        input: z.string(),
        duration_ms: z.number(),
        output: z.string().optional(),
        error: z.string().optional(),
      }),
    )
    .optional()
    .describe('the first 20, each text cut to 300 characters'),
  proposals: z.array(
    shapes.record
      .pick({ mode: true, verdict: true, outcome: true, findings: true, writes: true })
      .partial()
      .extend({ id: z.string() }),
  ),
});

export const recordRoutes: Route[] = [
  route({
    method: 'get',
    path: '/agents/:id/decisions',
    summary: "A page of an agent's decisions, with their inputs and verdicts",
    query: rangeSchema,
    response: shapes.page(decision),
    handle: ({ operations, params, query }) => operations.decisions(params.id, query),
  }),
  route({
    method: 'get',
    path: '/report',
    summary: "Each zone's comfort, setpoints, refusals, writes, gaps and model error",
    query: z.object({ since: durationWithin('1s', '90d').prefault('7d') }),
    response: reportSchema,
    handle: ({ operations, query }) => operations.report(query.since),
  }),
];
