import { z } from 'zod';
import { questionSchema } from '../ask/desk.ts';
import type { RunEvent } from '../core/events.ts';
import { event } from './agent-routes.ts';
import { Feed } from './feed.ts';
import { type Route, route } from './route.ts';

export const askRoutes: Route[] = [
  route({
    method: 'post',
    path: '/ask',
    summary: 'Ask in plain words. It changes nothing: for a change, the final answer holds a `confirmation`',
    body: questionSchema,
    streams: event,
    handle: ({ operations, body, caller, signal }) =>
      new Feed<RunEvent>(signal, (feed) => {
        void operations.ask.ask(body, caller, signal, (item) => feed.push(item)).then(() => feed.end());
        return undefined;
      }),
  }),
  route({
    method: 'post',
    path: '/ask/:confirmation/confirm',
    summary: 'Carry out the change that `ask` showed to this caller, once and within 2 minutes',
    response: z.array(event),
    handle: ({ operations, params, caller }) => operations.ask.confirm(params.confirmation, caller),
  }),
];
