import { z } from 'zod';
import { commandSchema, historySchema, rangeSchema } from './operations.ts';
import { type Route, route } from './route.ts';
import * as shapes from './shapes.ts';

export const lookRoutes: Route[] = [
  route({
    method: 'get',
    path: '/status',
    summary: 'Mode, devices, leases, alarms and agents',
    response: shapes.status,
    handle: ({ operations }) => operations.status(),
  }),
  route({
    method: 'get',
    path: '/points',
    summary: 'Present values',
    query: z.object({ match: z.string().max(200).optional().describe('a point, a device or a glob') }),
    response: z.array(shapes.point),
    handle: ({ operations, query }) => operations.points(query.match),
  }),
  route({
    method: 'get',
    path: '/points/:id/history',
    summary: "A page of a point's readings, or with `every` their aggregates",
    query: historySchema,
    response: shapes.page(z.union([shapes.sample, shapes.aggregate])),
    handle: ({ operations, params, query }) => operations.history(params.id, query),
  }),
  route({
    method: 'get',
    path: '/points/:id/explain',
    summary: 'Why a point is as it is',
    response: shapes.explanation,
    handle: ({ operations, params }) => operations.explain(params.id),
  }),
  route({
    method: 'get',
    path: '/audit',
    summary: 'A page of requests, refusals and fallbacks',
    query: rangeSchema.extend({ point: z.string().optional() }),
    response: shapes.page(shapes.record),
    handle: ({ operations, query }) => operations.audit(query.point, query),
  }),
  route({
    method: 'get',
    path: '/alarms',
    summary: 'Alarms that are active or not yet acknowledged',
    response: z.array(shapes.alarm),
    handle: ({ operations }) => operations.supervision.alarms(),
  }),
];

export const actRoutes: Route[] = [
  route({
    method: 'post',
    path: '/commands',
    summary: 'Ask for values, through the envelope. A refusal is a result with the verdict `rejected`',
    body: commandSchema,
    response: shapes.record,
    handle: ({ operations, body, caller }) => operations.command(body, caller),
  }),
  route({
    method: 'post',
    path: '/points/:id/release',
    summary: "End the caller's lease on a point",
    response: shapes.record,
    handle: ({ operations, params, caller }) => operations.release(params.id, caller),
  }),
  ...(['approve', 'deny'] as const).map((how) =>
    route({
      method: 'post',
      path: `/commands/:id/${how}`,
      summary: `${how === 'approve' ? 'Approve' : 'Deny'} a request that waits for a person`,
      socketOnly: 'or a person',
      response: shapes.record,
      handle: ({ operations, params, caller }) => operations.supervision.answer(params.id, how === 'approve', caller),
    }),
  ),
  route({
    method: 'post',
    path: '/halt',
    summary: 'Apply all fallbacks and refuse every writer',
    body: z.strictObject({ reason: z.string().optional() }),
    response: shapes.halted,
    handle: ({ operations, body, caller }) => operations.supervision.halt(caller, body.reason?.slice(0, 500)),
  }),
  route({
    method: 'post',
    path: '/resume',
    summary: 'End a halt',
    socketOnly: 'or a person',
    response: shapes.halted,
    handle: ({ operations, caller }) => operations.supervision.resume(caller),
  }),
  route({
    method: 'post',
    path: '/alarms/:id/ack',
    summary: 'Acknowledge an alarm',
    response: shapes.alarm,
    handle: ({ operations, params, caller }) => operations.supervision.acknowledge(params.id, caller),
  }),
];

export const upkeepRoutes: Route[] = [
  route({
    method: 'post',
    path: '/reload',
    summary: 'Apply a changed site file',
    socketOnly: true,
    response: shapes.reloaded,
    handle: ({ operations, caller }) => operations.reload(caller),
  }),
  route({
    method: 'post',
    path: '/flush',
    summary: 'Write the buffered history to disk',
    socketOnly: true,
    response: shapes.empty,
    handle: ({ operations }) => operations.flush().then(() => ({})),
  }),
  route({
    method: 'post',
    path: '/diagnoses',
    summary: "Examine the site's ports and brokers, for `doctor`",
    socketOnly: true,
    response: z.array(z.unknown()),
    handle: ({ operations, signal }) => operations.probes.examine(signal),
  }),
  route({
    method: 'post',
    path: '/drivers/:driver/probe',
    summary: 'Scan, read or trace a bus, for the commissioning commands',
    socketOnly: true,
    body: z.looseObject({}),
    streams: z.object({ result: z.unknown() }),
    async *handle({ operations, params, body, signal }) {
      for await (const result of operations.probes.probe(params.driver, body, signal)) yield { result };
    },
  }),
];
