import { z } from 'zod';
import { durationWithin } from '../core/schema.ts';
import { outcomeSchema } from '../demand/outcome.ts';
import { cancelSchema, capSchema, eventSchema, viewSchema } from '../demand/request.ts';
import { type Route, route } from './route.ts';

const placed = viewSchema.extend({ warnings: z.array(z.string()).describe('what may keep it from being met') });

export const demandRoutes: Route[] = [
  route({
    method: 'get',
    path: '/demand',
    summary: 'Caps and events, with what the meter showed',
    query: z.object({ since: durationWithin('1s', '90d').prefault('7d') }),
    response: z.array(viewSchema.extend(outcomeSchema.shape)),
    handle: ({ operations, query }) => operations.demand.list(query.since),
  }),
  route({
    method: 'post',
    path: '/demand/cap',
    summary: "Keep the site's meter under a power, for a time",
    body: capSchema,
    response: placed,
    handle: ({ operations, body, caller }) => operations.demand.place(body, caller),
  }),
  route({
    method: 'post',
    path: '/demand/event',
    summary: 'Shed all that may be shed, for a time',
    body: eventSchema,
    response: placed,
    handle: ({ operations, body, caller }) => operations.demand.place(body, caller),
  }),
  route({
    method: 'post',
    path: '/demand/cancel',
    summary: 'End a cap or an event',
    body: cancelSchema,
    response: z.object({ cancelled: z.array(viewSchema) }),
    handle: async ({ operations, body, caller }) => ({
      cancelled: await operations.demand.cancel(body.request, caller),
    }),
  }),
];
