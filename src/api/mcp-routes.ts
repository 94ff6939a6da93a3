// What `gridwarden mcp` does under a name of its own. Its client is not the operator, whoever started it.
import { z } from 'zod';
import { type Route, route } from './route.ts';
import { actRoutes } from './site-routes.ts';
import { discovered, toolDescription, toolRoutes } from './tool-routes.ts';

const WRITER = 'mcp';
const SHARED_PATHS = ['/commands', '/points/:id/release', '/tools/:name/call'];

export const mcpRoutes: Route[] = [
  route({
    method: 'get',
    path: '/mcp/offer',
    summary: 'The tools and the writable points, for `gridwarden mcp`',
    socketOnly: true,
    response: z.object({ tools: z.array(toolDescription), writable: z.array(z.string()) }),
    async handle({ operations }) {
      const registry = await discovered(operations);
      return {
        tools: registry.list().map(({ name }) => registry.describe(name)),
        writable: operations.writable(WRITER),
      };
    },
  }),
  ...[...actRoutes, ...toolRoutes]
    .filter(({ path }) => SHARED_PATHS.includes(path))
    .map(
      (shared): Route => ({
        ...shared,
        path: `/mcp${shared.path}`,
        summary: `As ${shared.path}, by the writer \`${WRITER}\``,
        socketOnly: true,
        handle: (request) => shared.handle({ ...request, caller: { ...request.caller, writer: WRITER } }),
      }),
    ),
];
