import { z } from 'zod';
import { type Route, route } from './route.ts';
import * as shapes from './shapes.ts';

export const modelRoutes: Route[] = [
  route({
    method: 'get',
    path: '/models',
    summary: "The site's models, with the health of each pool",
    response: z.array(shapes.model),
    handle: ({ operations }) => operations.models(),
  }),
];
