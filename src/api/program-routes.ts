// How the library runs an agent in its own process. That agent proposes like any other, as `api:<id>`.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { RunReport } from '../agents/runtime/agent.ts';
import type { Guest } from '../agents/runtime/guests.ts';
import {
  declarationSchema,
  type Job,
  type JobOutcome,
  type JobRequest,
  type Link,
  outcomeSchema,
  programType,
  requestSchema,
} from '../agents/runtime/program.ts';
import { untilAborted } from '../core/abort.ts';
import { Failure } from '../core/errors.ts';
import { name } from '../core/schema.ts';
import { Feed } from './feed.ts';
import { type Route, route } from './route.ts';
import * as shapes from './shapes.ts';

/** A line of the stream that a program follows. */
export type Order =
  { session: string } | { id: string; job: Job } | { abort: string; why: string } | { report: RunReport };

type OpenJob = PromiseWithResolvers<JobOutcome> & { serve?(request: JobRequest): unknown };

// Their keys are random, so the daemons of one process can share these.
const jobs = new Map<string, OpenJob>();
const sessions = new Map<string, Guest>();

function linkOver(feed: Feed<Order>, gone: AbortSignal): Link {
  return {
    report: (report) => feed.push({ report }),
    async perform(job, signal, serve) {
      if (gone.aborted && job.kind === 'stop') return {};
      const [id, open] = [randomUUID(), Promise.withResolvers<JobOutcome>()];
      jobs.set(id, { ...open, serve });
      feed.push({ id, job });
      try {
        return await untilAborted(AbortSignal.any([signal, gone]), () => open.promise);
      } catch (error) {
        if (signal.aborted) feed.push({ abort: id, why: (signal.reason as Error).message });
        throw error;
      } finally {
        jobs.delete(id);
      }
    },
  };
}

function openJob(id: string): OpenJob {
  const job = jobs.get(id);
  if (!job) throw new Failure('this run is over');
  return job;
}

export const programRoutes: Route[] = [
  route({
    method: 'post',
    path: '/programs',
    summary: "For the library: attach a program's agent, and follow its jobs",
    socketOnly: true,
    body: z.strictObject({ id: name, settings: z.looseObject({}), declared: declarationSchema, again: z.boolean() }),
    streams: z.looseObject({}),
    async handle({ operations: { runtime }, body: { id, settings, declared, again }, signal }) {
      const [session, gone] = [randomUUID(), new AbortController()];
      const feed = new Feed<Order>(signal, () => () => gone.abort(new Failure('its program has gone')));
      const guest = { id, settings, type: programType(declared, linkOver(feed, gone.signal)), isBack: again };
      feed.push({ session });
      await runtime.add(guest);
      sessions.set(session, guest);
      const leave = (): void => {
        sessions.delete(session);
        runtime.abandon(guest);
      };
      if (gone.signal.aborted) leave();
      else gone.signal.addEventListener('abort', leave);
      return feed;
    },
  }),
  route({
    method: 'delete',
    path: '/programs/:session',
    summary: "For the library: take a program's agent away",
    socketOnly: true,
    response: shapes.empty,
    async handle({ operations, params }) {
      const guest = sessions.get(params.session);
      if (guest) await operations.runtime.leave(guest);
      return {};
    },
  }),
  route({
    method: 'post',
    path: '/jobs/:id/requests',
    summary: 'For the library: propose, call a tool, log or remember, within a job',
    socketOnly: true,
    body: requestSchema,
    response: z.object({ value: z.unknown() }),
    handle: async ({ params, body }) => ({ value: await openJob(params.id).serve?.(body) }),
  }),
  route({
    method: 'post',
    path: '/jobs/:id/end',
    summary: 'For the library: end a job',
    socketOnly: true,
    body: outcomeSchema.extend({ error: z.string().optional() }),
    response: shapes.empty,
    handle({ params, body: { error, ...outcome } }) {
      const job = openJob(params.id);
      if (error === undefined) job.resolve(outcome);
      else job.reject(new Failure(error));
      return {};
    },
  }),
];
