import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { HOOKS, type RunReport } from '../agents/runtime/agent.ts';
import type { Job } from '../agents/runtime/program.ts';
import { type Client, NotRunning } from '../api/client.ts';
import type { Order } from '../api/program-routes.ts';
import { Failure, InvalidInput, messageOf } from '../core/errors.ts';
import type { Agent, ModelAgent, Tool } from './definitions.ts';
import { type Ask, ownTools, perform } from './perform.ts';

const RETRY_MS = 1000;

/** Hears a stream, and opens it again whenever it ends, until `signal` aborts. Only the first opening can fail. */
export async function keepFollowing<Item>(
  open: (again: boolean) => Promise<AsyncIterable<Item>>,
  hear: (item: Item) => void,
  { signal, onLoss }: { signal: AbortSignal; onLoss(error: unknown): void },
): Promise<void> {
  let items: AsyncIterable<Item> | undefined = await open(false);
  async function follow(): Promise<void> {
    while (!signal.aborted) {
      try {
        for await (const item of items ?? (await open(true))) hear(item);
      } catch (error) {
        if (!signal.aborted) onLoss(error);
      }
      items = undefined;
      await sleep(RETRY_MS, undefined, { signal }).catch(() => undefined);
    }
  }
  void follow();
}

/** One agent of this program, attached to a daemon. It comes back by itself after the daemon's restart. */
export class Attachment {
  readonly #agent: Agent;
  readonly #daemon: Client;
  readonly #closed = new AbortController();
  readonly #jobs = new Map<string, AbortController>();
  #session = Promise.withResolvers<string>();
  #unclaimed: RunReport | undefined;
  #waiting: PromiseWithResolvers<RunReport> | undefined;
  #lastTrouble = '';

  constructor(agent: Agent, daemon: Client) {
    this.#agent = agent;
    this.#daemon = daemon;
  }

  async open(): Promise<void> {
    const { signal } = this.#closed;
    const open = (again: boolean): Promise<AsyncIterable<Order>> =>
      this.#daemon.follow('/programs', { ...declare(this.#agent), again }, signal);
    await keepFollowing(open, (order) => this.#obey(order), { signal, onLoss: (error) => this.#lose(error) }).catch(
      (error) =>
        Promise.reject(
          error instanceof InvalidInput ? new InvalidInput(`agent ${this.#agent.id}: ${error.message}`) : error,
        ),
    );
    await this.#session.promise;
  }

  /** The newest report that has not been asked for, or else the next. */
  async report(): Promise<RunReport> {
    const report = this.#unclaimed;
    this.#unclaimed = undefined;
    if (report) return report;
    this.#closed.signal.throwIfAborted();
    this.#waiting ??= Promise.withResolvers();
    return this.#waiting.promise;
  }

  async close(): Promise<void> {
    // A daemon that is down has nothing to be told.
    await this.#daemon.delete(`/programs/${await this.#session.promise}`, {}).catch(() => undefined);
    const closed = new Failure('the connection is closed');
    this.#closed.abort(closed);
    this.#waiting?.reject(closed);
    for (const job of this.#jobs.values()) job.abort(closed);
  }

  #obey(order: Order): void {
    if ('job' in order) void this.#work(order.id, order.job);
    else if ('abort' in order) this.#jobs.get(order.abort)?.abort(new Failure(order.why));
    else if ('session' in order) {
      this.#session.resolve(order.session);
      this.#session.promise = Promise.resolve(order.session);
      this.#lastTrouble = '';
    } else {
      this.#unclaimed = this.#waiting ? undefined : order.report;
      this.#waiting?.resolve(order.report);
      this.#waiting = undefined;
    }
  }

  #lose(error: unknown): void {
    for (const job of this.#jobs.values()) job.abort(error);
    const trouble = error instanceof NotRunning || this.#jobs.size > 0 ? 'the daemon is away' : messageOf(error);
    if (trouble !== this.#lastTrouble) console.error(`gridwarden: agent ${this.#agent.id} is trying again: ${trouble}`);
    this.#lastTrouble = trouble;
  }

  async #work(id: string, job: Job): Promise<void> {
    const controller = new AbortController();
    const ask: Ask = async (request) =>
      (await this.#daemon.post<{ value: unknown }>(`/jobs/${id}/requests`, request)).value;
    this.#jobs.set(id, controller);
    try {
      const outcome = await perform(this.#agent, job, ask, controller.signal);
      await this.#daemon.post(`/jobs/${id}/end`, outcome).catch((error) => {
        throw new Failure(`its state or its result was not taken: ${messageOf(error)}`);
      });
    } catch (error) {
      // The daemon refuses the end of a job that it has given up.
      await this.#daemon.post(`/jobs/${id}/end`, { error: messageOf(error).slice(0, 2000) }).catch(() => undefined);
    } finally {
      this.#jobs.delete(id);
    }
  }
}

/** Keys that are not the library's go to the daemon, which names those that it does not know. */
function declare(agent: Agent): object {
  const { type, config = {}, beforeCall, ...rest } = agent as ModelAgent;
  const {
    id,
    version,
    writes = [],
    tools = [],
    state,
    input,
    run,
    init,
    pause,
    resume,
    stop,
    ...settings
  } = type ? rest : agent;
  return {
    id,
    settings: { ...settings, tools: tools.filter((tool) => typeof tool === 'string') },
    declared: {
      version,
      inputs: [agent.reads ?? []].flat().filter((point) => /^[^*?[{]+\.[^*?[{]+$/.test(point)),
      outputs: [writes].flat(),
      hooks: HOOKS.filter((hook) => agent[hook]),
      own_tools: ownTools(agent).map(({ name }) => name),
      model_agent: type && { type, config, has_hook: beforeCall !== undefined, tools: ownTools(agent).map(describe) },
    },
  };
}

function describe({ name, description, input }: Tool): object {
  return { name, description, input: z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' }) };
}
