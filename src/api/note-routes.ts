import { z } from 'zod';
import { durationWithin } from '../core/schema.ts';
import { noteText } from '../notes/requests.ts';
import { noteViewSchema } from '../notes/view.ts';
import { type Route, route } from './route.ts';

export const noteRoutes: Route[] = [
  route({
    method: 'post',
    path: '/notes',
    summary: 'Add a note. One that the model has not read within `wait` is answered as "reading"',
    body: z.strictObject({ text: noteText, wait: durationWithin('0s', '10m').prefault('15s') }),
    response: noteViewSchema,
    handle: ({ operations, body, caller }) => operations.notes.add(body.text, caller, body.wait),
  }),
  route({
    method: 'get',
    path: '/notes',
    summary: 'List the notes that have not expired',
    response: z.array(noteViewSchema),
    handle: ({ operations }) => operations.notes.list(),
  }),
  route({
    method: 'delete',
    path: '/notes/:id',
    summary: 'Remove a note',
    response: noteViewSchema,
    handle: ({ operations, params, caller }) => operations.notes.remove(params.id, caller),
  }),
];
