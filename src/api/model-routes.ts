import { z } from 'zod';
import { type Route, route } from './route.ts';

const instance = z.object({
  id: z.int(),
  status: z.enum(['healthy', 'degraded', 'unhealthy']).describe('degraded is idle past the timeout'),
  problem: z.string().nullable(),
  last_used: z.string().nullable(),
  requests: z.int(),
  in_use: z.int(),
});

export const modelRoutes: Route[] = [
  route({
    method: 'get',
    path: '/models',
    summary: "The site's models, with the health of each pool",
    response: z.array(z.object({ name: z.string(), source: z.string(), instances: z.array(instance) })),
    handle: ({ operations }) => operations.models(),
  }),
];
