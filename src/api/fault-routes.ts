import { z } from 'zod';
import { type Route, route } from './route.ts';

const held = z.object({ network: z.string(), buses: z.array(z.int()) });

export const faultRoutes: Route[] = [
  route({
    method: 'get',
    path: '/faults',
    summary: 'The buses that are held as faulted, and that no close may feed',
    response: z.array(held),
    handle: ({ operations }) => operations.faults.list(),
  }),
  route({
    method: 'post',
    path: '/faults/:network/clear',
    summary: "Say that a network's faults are repaired",
    socketOnly: true,
    body: z.strictObject({ reason: z.string().max(500).optional() }),
    response: held,
    handle: ({ operations, params, body, caller }) => operations.faults.clear(params.network, caller, body.reason),
  }),
];
