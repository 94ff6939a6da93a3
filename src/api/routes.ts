import { getConnInfo } from '@hono/node-server/conninfo';
import { Hono } from 'hono';
import { z } from 'zod';
import { Failure } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import { systemClock } from '../host/clock.ts';
import { packageVersion } from '../host/folders.ts';
import { agentRoutes } from './agent-routes.ts';
import { askRoutes } from './ask-routes.ts';
import { demandRoutes } from './demand-routes.ts';
import { faultRoutes } from './fault-routes.ts';
import { type Access, guard } from './guard.ts';
import { mcpRoutes } from './mcp-routes.ts';
import type { Metrics } from './metrics.ts';
import { modelRoutes } from './model-routes.ts';
import { mount, statusOf } from './mount.ts';
import { noteRoutes } from './note-routes.ts';
import { openApi } from './openapi.ts';
import type { Operations } from './operations.ts';
import { programRoutes } from './program-routes.ts';
import { recordRoutes } from './record-routes.ts';
import { type Route, route } from './route.ts';
import { actRoutes, lookRoutes, upkeepRoutes } from './site-routes.ts';
import { toolRoutes } from './tool-routes.ts';

// biome-ignore format: one line for each group
export const routes: readonly Route[] = [
  ...lookRoutes,
  ...actRoutes,
  ...upkeepRoutes,
  ...agentRoutes,
  ...demandRoutes,
  ...faultRoutes,
  ...recordRoutes,
  ...toolRoutes,
  ...programRoutes,
  ...modelRoutes,
  ...mcpRoutes,
  ...noteRoutes,
  ...askRoutes,
  route({
    method: 'get',
    path: '/openapi.json',
    summary: 'This description of the API',
    response: z.looseObject({}),
    handle: () => openApi(routes, packageVersion()),
  }),
];

/** What is served with no token. Nothing here changes anything. */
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

/** What the TCP port serves besides. A token is no person at the gateway, so its holder writes as `api`. */
function tokenRoutes(operations: Operations, access: Access | undefined): Hono {
  const app = new Hono();
  if (!access)
    return app.all('*', (c) => c.json({ error: 'the API is off here; see "http.api" in the site file' }, 404));
  app.use(guard(access, systemClock));
  const isOpen = ({ socketOnly }: Route): boolean =>
    !socketOnly || (socketOnly === 'or a person' && access.isForPeople === true);
  for (const { method, path } of routes.filter((one) => !isOpen(one))) {
    app.on(method, path, (c) => c.json({ error: 'this route is served only on the control socket' }, 403));
  }
  return app.route(
    '/',
    mount(routes.filter(isOpen), operations, (c) => ({ writer: 'api', user: getConnInfo(c).remote.address })),
  );
}

/** All that the TCP port serves besides the monitoring. A dashboard that is off is not even loaded. */
export async function portRoutes(operations: Operations, metrics: Metrics): Promise<Hono> {
  const { api, dashboard } = operations.site().http ?? {};
  const guarded = tokenRoutes(operations, api);
  if (!dashboard) {
    const error = 'the dashboard is off here; see "http.dashboard" in the site file';
    return new Hono().route('/api/v1', guarded).get('/dashboard/*', (c) => c.json({ error }, 404));
  }
  const [{ dashboardPages }, { dashboardRoutes }] = await Promise.all([
    import('../dashboard/pages.ts'),
    import('../dashboard/routes.ts'),
  ]);
  return dashboardPages({ hasDaemon: true }).route(
    '/api/v1',
    guarded.route('/dashboard', dashboardRoutes(operations, metrics)),
  );
}
