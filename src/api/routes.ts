import { Hono } from 'hono';
import { Failure } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import { agentRoutes } from './agent-routes.ts';
import { demandRoutes } from './demand-routes.ts';
import type { Metrics } from './metrics.ts';
import { mount, statusOf } from './mount.ts';
import { noteRoutes } from './note-routes.ts';
import type { Operations } from './operations.ts';
import { recordRoutes } from './record-routes.ts';
import type { Route } from './route.ts';
import { actRoutes, lookRoutes, upkeepRoutes } from './site-routes.ts';

// biome-ignore format: one line for each group
export const routes: readonly Route[] = [
  ...lookRoutes,
  ...actRoutes,
  ...upkeepRoutes,
  ...agentRoutes,
  ...demandRoutes,
  ...recordRoutes,
  ...noteRoutes,
];

/** What the TCP port serves. Nothing here changes anything. */
export function monitoringRoutes(operations: Operations, metrics: Metrics, log: Log): Hono {
  return new Hono()
    .get('/health', (c) => {
      const health = operations.health();
      return c.json(health, health.status === 'failing' ? 503 : 200);
    })
    .get('/metrics', async (c) => c.body(await metrics.render(), 200, { 'content-type': metrics.contentType }))
    .notFound((c) => c.json({ error: 'no such route' }, 404))
    .onError((error, c) => {
      if (!(error instanceof Failure)) log.error(`api: ${c.req.method} ${c.req.path} failed: ${error.stack}`);
      return c.json({ error: error.message }, statusOf(error));
    });
}

/** What the control socket serves besides. Whoever may open the socket writes as `operator`. */
export function apiRoutes(operations: Operations): Hono {
  return mount(routes, operations, (_, user) => ({ writer: 'operator', user }));
}
