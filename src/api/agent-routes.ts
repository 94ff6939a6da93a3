import { z } from 'zod';
import { name } from '../core/schema.ts';
import { type Route, route } from './route.ts';
import * as shapes from './shapes.ts';

export const agentRoutes: Route[] = [
  route({
    method: 'get',
    path: '/agents',
    summary: 'List the agents',
    response: z.array(shapes.agent),
    handle: ({ operations }) => operations.agents(),
  }),
  route({
    method: 'get',
    path: '/agents/:id',
    summary: "An agent's status, state and checkpoints",
    response: shapes.agent,
    handle: ({ operations, params }) => operations.agent(params.id),
  }),
  ...(['checkpoint', 'rollback'] as const).map((action) =>
    route({
      method: 'post',
      path: `/agents/:id/${action}`,
      summary: action,
      body: z.strictObject({ name }),
      response: shapes.agent,
      handle: ({ operations, params, body }) => operations[action](params.id, body.name),
    }),
  ),
];
