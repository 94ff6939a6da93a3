import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { Failure, messageOf } from '../core/errors.ts';
import { siblingModule } from '../core/sibling.ts';
import type { Tables } from './database.ts';
import type { Call, Reply, ThreadData } from './thread.ts';

const DEADLINE_MS = 5000;
const MAX_CALLS = 10_000;

type Pending = { resolve(result: unknown): void; reject(error: Error): void; timer: NodeJS.Timeout };

/** Calls into the store thread. Each is one transaction, and settles within a deadline. */
export class StoreClient {
  readonly #worker: Worker;
  readonly #pending = new Map<number, Pending>();
  readonly #exited: Promise<unknown>;
  #lastId = 0;
  /** While this is set calls fail at once, so that nothing piles up behind a disk that does not answer. */
  #outage: string | undefined;

  static async open(workerData: ThreadData): Promise<StoreClient> {
    const worker = new Worker(siblingModule(import.meta.url, 'thread'), { workerData, execArgv: [] });
    const [{ error }] = (await once(worker, 'message')) as [Reply];
    if (error !== undefined) throw new Failure(error);
    return new StoreClient(worker);
  }

  private constructor(worker: Worker) {
    this.#worker = worker;
    this.#exited = new Promise((resolve) => worker.once('exit', resolve));
    worker.on('error', (error) => {
      this.#outage = `its thread failed: ${messageOf(error)}`;
    });
    worker.on('message', ({ id, result, error }: Reply) => {
      const call = this.#pending.get(id);
      this.#pending.delete(id);
      if (this.#pending.size === 0) this.#outage = undefined;
      clearTimeout(call?.timer);
      if (error === undefined) call?.resolve(result);
      else call?.reject(new Failure(error));
    });
  }

  call<Method extends keyof Tables>(
    method: Method,
    ...args: Parameters<Tables[Method]>
  ): Promise<ReturnType<Tables[Method]>> {
    const refusal = this.#outage ?? (this.#pending.size >= MAX_CALLS ? 'the disk cannot keep up' : undefined);
    if (refusal !== undefined) return Promise.reject(new Failure(refusal));
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      const timer = setTimeout(() => {
        this.#outage ??= `the disk has not answered for ${DEADLINE_MS / 1000}s`;
        reject(new Failure(this.#outage));
      }, DEADLINE_MS);
      this.#pending.set(id, { resolve: resolve as Pending['resolve'], reject, timer });
      this.#worker.postMessage({ id, method, args } satisfies Call);
    });
  }

  async close(): Promise<void> {
    this.#worker.postMessage('close' satisfies Call);
    await Promise.race([this.#exited, sleep(DEADLINE_MS, undefined, { ref: false })]);
    this.#outage = 'it is closed';
    this.#worker.unref();
  }
}
