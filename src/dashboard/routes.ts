// The operations, cut to the size of a screen. These routes only read, serve only the page, and are no public API.
import type { Hono } from 'hono';
import { z } from 'zod';
import type { Metrics } from '../api/metrics.ts';
import { mount } from '../api/mount.ts';
import type { Operations } from '../api/operations.ts';
import { type Route, route } from '../api/route.ts';
import type { Status } from '../api/views.ts';
import { diagramOf } from './diagram.ts';
import { links } from './links.ts';
import { newestDecisions } from './newest-decisions.ts';
import { pointPage, pointQuery } from './point-page.ts';
import { simulationRoutes } from './simulation-routes.ts';
import { tally } from './tally.ts';
import { pointHistory, span, zoneHistory } from './traces.ts';

export type SiteStatus = Status & {
  timezone: string;
  zones: string[];
  networks: string[];
  is_for_people: boolean;
  /** How many points their own limits keep in shadow mode. */
  in_shadow: number;
};

function siteStatus(operations: Operations): SiteStatus {
  const { timezone, facts, http, policy } = operations.site();
  return {
    ...operations.status(),
    timezone,
    zones: [...facts.zones.keys()],
    networks: [...(facts.networks?.keys() ?? [])],
    in_shadow: [...policy.limits.values()].filter(({ mode }) => mode === 'shadow').length,
    is_for_people: http?.api?.isForPeople === true,
  };
}

function look<Query>(
  path: string,
  query: z.ZodType<Query>,
  answer: (operations: Operations, query: Query) => unknown,
): Route {
  const handle = (request: { operations: Operations; query: Query }): unknown =>
    answer(request.operations, request.query);
  return route({ method: 'get', path, summary: '', query, response: z.unknown(), handle });
}

const id = z.string().max(200);

const routesOf = (metrics: Metrics): Route[] => [
  look('/status', z.object({}), siteStatus),
  look('/points', pointQuery, pointPage),
  look('/point', z.object({ id, span }), pointHistory),
  look('/zone', z.object({ id, span }), zoneHistory),
  look('/network', z.object({ id }), diagramOf),
  look('/decisions', z.object({ id, before: z.iso.datetime().optional() }), newestDecisions),
  look('/links', z.object({}), (operations) => links(operations, metrics)),
  look('/tally', z.object({ span }), tally),
];

/** To be mounted behind the token. */
export function dashboardRoutes(operations: Operations, metrics: Metrics): Hono {
  const app = mount(routesOf(metrics), operations, () => ({ writer: 'api' }));
  return app.route('/simulations', simulationRoutes(operations.site().dataDir));
}
