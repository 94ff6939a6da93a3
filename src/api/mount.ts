import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { stream, streamSSE } from 'hono/streaming';
import { z } from 'zod';
import { Failure, InvalidInput, messageOf, NotFound } from '../core/errors.ts';
import { parseExactly } from '../core/parse.ts';
import type { Caller } from '../core/proposal.ts';
import type { Operations } from './operations.ts';
import type { Route, Stream } from './route.ts';

const MAX_BODY_BYTES = 64 * 1024;
const MAX_DEPTH = 100;

const login = z.strictObject({ user: z.string().max(100).optional() });
const nothing = z.strictObject({});

/** Says who is asking. `user` is the login name that the request claims. */
export type Identify = (c: Context, user: string | undefined) => Caller;

export function mount(routes: readonly Route[], operations: Operations, identify: Identify): Hono {
  const tooLarge = { error: `the request is over the limit of ${MAX_BODY_BYTES} bytes` };
  const app = new Hono().use(bodyLimit({ maxSize: MAX_BODY_BYTES, onError: (c) => c.json(tooLarge, 413) }));
  for (const route of routes) {
    app.on(route.method, route.path, async (c) => {
      const { user, ...sent } = route.method === 'get' ? {} : await jsonBody(c);
      const result = await route.handle({
        params: c.req.param(),
        query: route.query && parseExactly(route.query, c.req.query()),
        body: parseExactly(route.body ?? nothing, sent),
        caller: identify(c, parseExactly(login, { user }).user),
        signal: c.req.raw.signal,
        operations,
      });
      return Symbol.asyncIterator in Object(result) ? lines(c, result as Stream<unknown>) : c.json(result ?? {});
    });
  }
  return app;
}

export function statusOf(error: unknown): 400 | 404 | 409 | 500 {
  if (error instanceof InvalidInput) return 400;
  return error instanceof NotFound ? 404 : error instanceof Failure ? 409 : 500;
}

async function jsonBody(c: Context): Promise<Record<string, unknown>> {
  const text = await c.req.text();
  let json: unknown;
  try {
    json = JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw new InvalidInput(`the request is not JSON: ${messageOf(error)}`);
  }
  if (isDeeper(json, MAX_DEPTH)) throw new InvalidInput(`the request is nested over ${MAX_DEPTH} deep`);
  return parseExactly(z.record(z.string(), z.unknown(), 'the request must be a JSON object'), json);
}

function isDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((part) => isDeeper(part, levels - 1));
}

/** Lines of JSON, or server-sent events for a client that asks for those. A failure is the last item. */
function lines(c: Context, items: Stream<unknown>): Response {
  async function send(write: (json: string) => Promise<unknown>): Promise<void> {
    try {
      for await (const item of items) await write(JSON.stringify(item));
    } catch (error) {
      await write(JSON.stringify({ error: messageOf(error), status: statusOf(error) }));
    }
  }
  if (c.req.header('accept')?.includes('text/event-stream')) {
    return streamSSE(c, (out) => send((data) => out.writeSSE({ data })));
  }
  c.header('content-type', 'application/x-ndjson');
  return stream(c, (out) => send((json) => out.writeln(json)));
}
