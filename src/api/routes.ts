import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { stream } from 'hono/streaming';
import { z } from 'zod';
import { Failure, InvalidInput, messageOf, NotFound } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import type { Caller } from '../core/proposal.ts';
import { name } from '../core/schema.ts';
import type { Metrics } from './metrics.ts';
import { commandSchema, historySchema, type Operations, rangeSchema } from './operations.ts';

const MAX_BODY_BYTES = 64 * 1024;

const user = z.string().max(100).optional();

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
  const { supervision } = operations;
  const tooLarge = { error: `the request is over the limit of ${MAX_BODY_BYTES} bytes` };
  return new Hono()
    .use(bodyLimit({ maxSize: MAX_BODY_BYTES, onError: (c) => c.json(tooLarge, 413) }))
    .get('/status', (c) => c.json(operations.status()))
    .get('/points', (c) => c.json(operations.points(c.req.query('match'))))
    .get('/points/:id/history', async (c) =>
      c.json(await operations.history(c.req.param('id'), parse(historySchema, c.req.query()))),
    )
    .post('/flush', (c) => operations.flush().then(() => c.json({})))
    .get('/audit', async (c) => c.json(await operations.audit(c.req.query('point'), parse(rangeSchema, c.req.query()))))
    .post('/commands', async (c) => {
      const { user: login, ...command } = await body(c, commandSchema.extend({ user }));
      return c.json(await operations.command(command, { writer: 'operator', user: login }));
    })
    .get('/points/:id/explain', async (c) => c.json(await operations.explain(c.req.param('id'))))
    .post('/points/:id/release', async (c) => c.json(await operations.release(c.req.param('id'), await caller(c))))
    .post('/commands/:id/approve', async (c) =>
      c.json(await supervision.answer(c.req.param('id'), true, await caller(c))),
    )
    .post('/commands/:id/deny', async (c) =>
      c.json(await supervision.answer(c.req.param('id'), false, await caller(c))),
    )
    .post('/halt', async (c) => {
      const { reason, ...login } = await body(c, z.strictObject({ user, reason: z.string().optional() }));
      return c.json(await supervision.halt({ writer: 'operator', ...login }, reason?.slice(0, 500)));
    })
    .post('/resume', async (c) => c.json(await supervision.resume(await caller(c))))
    .get('/alarms', (c) => c.json(supervision.alarms()))
    .post('/alarms/:id/ack', async (c) => c.json(supervision.acknowledge(c.req.param('id'), await caller(c))))
    .post('/reload', async (c) => c.json(await operations.reload(await caller(c))))
    .post('/diagnoses', async (c) => c.json(await operations.probes.examine(c.req.raw.signal)))
    .post('/drivers/:driver/probe', async (c) => {
      const request = await body(c, z.unknown());
      return lines(c, (signal) => operations.probes.probe(c.req.param('driver'), request, signal));
    })
    .get('/agents', (c) => c.json(operations.agents()))
    .get('/agents/:id', async (c) => c.json(await operations.agent(c.req.param('id'))))
    .post('/agents/:id/checkpoint', async (c) => {
      const request = await body(c, z.strictObject({ name }));
      return c.json(await operations.checkpoint(c.req.param('id'), request.name));
    })
    .post('/agents/:id/rollback', async (c) => {
      const request = await body(c, z.strictObject({ name }));
      return c.json(await operations.rollback(c.req.param('id'), request.name));
    });
}

async function caller(c: Context): Promise<Caller> {
  return { writer: 'operator', ...(await body(c, z.strictObject({ user }))) };
}

function statusOf(error: unknown): 400 | 404 | 409 | 500 {
  if (error instanceof InvalidInput) return 400;
  return error instanceof NotFound ? 404 : error instanceof Failure ? 409 : 500;
}

/** Streams results as lines of JSON, until they end or the reader goes. */
function lines(c: Context, results: (signal: AbortSignal) => AsyncIterable<object>): Response {
  c.header('content-type', 'application/x-ndjson');
  return stream(c, async (out) => {
    const gone = new AbortController();
    out.onAbort(() => gone.abort());
    try {
      for await (const result of results(gone.signal)) await out.writeln(JSON.stringify({ result }));
    } catch (error) {
      await out.writeln(JSON.stringify({ error: messageOf(error), status: statusOf(error) }));
    }
  });
}

async function body<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  const json: unknown = await c.req.json().catch((error) => {
    throw new InvalidInput(`the request is not JSON: ${messageOf(error)}`);
  });
  return parse(schema, json);
}

function parse<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  throw new InvalidInput(result.error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; '));
}
