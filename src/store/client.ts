import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { Failure, messageOf } from '../core/errors.ts';
import { siblingModule } from '../core/sibling.ts';
import type { Keeper, News } from './keeper.ts';
import type { Report } from './report.ts';
import type { Call, Method, Reply, ThreadData } from './thread.ts';

const DEADLINE_MS = 5000;
/** What may wait for a disk that does not answer. */
const MAX_WAITING = { calls: 10_000, samples: 1_000_000 };
/** Its garbage dies young. Without this, V8 would let tens of megabytes of it gather. */
const HEAP = { maxYoungGenerationSizeMb: 3 };

type Pending = { resolve(result: unknown): void; reject(error: Error): void; timer?: NodeJS.Timeout; samples: number };

/** A call that was never passed to the thread. */
export class NotSent extends Failure {}

/** Calls into the store thread. Each settles within a deadline. */
export class StoreClient {
  readonly opened: Promise<unknown>;
  readonly #worker: Worker;
  readonly #report: Report;
  readonly #pending = new Map<number, Pending>();
  readonly #exited: Promise<unknown>;
  #lastId = 0;
  #samples = 0;
  /** While this is set calls fail at once, so that nobody waits for a disk that does not answer. */
  #stall: string | undefined;
  #end: string | undefined;

  constructor(workerData: ThreadData, report: Report) {
    const worker = new Worker(siblingModule(import.meta.url, 'thread'), {
      workerData,
      execArgv: [],
      resourceLimits: HEAP,
    });
    this.#worker = worker;
    this.#report = report;
    this.#exited = new Promise((resolve) => worker.once('exit', resolve));
    this.opened = new Promise((resolve, reject) => this.#pending.set(0, { resolve, reject, samples: 0 }));
    worker.on('error', (error) => {
      this.#end = `its thread failed: ${messageOf(error)}`;
      report.setProblem(this.#end);
      for (const id of this.#pending.keys()) this.#settle({ id, error: this.#end });
    });
    worker.on('message', (message: Reply | News) => ('id' in message ? this.#settle(message) : report.hear(message)));
  }

  call<Name extends Method>(
    method: Name,
    args: Parameters<Keeper[Name]>,
    samples = 0,
    transfer: ArrayBuffer[] = [],
  ): Promise<unknown> {
    // History and records still queue behind a stall, to be written once it ends.
    const mayQueue = method.startsWith('saveRecord') || method === 'flush' || method === 'retain';
    const isFull = this.#pending.size >= MAX_WAITING.calls || (samples > 0 && this.#samples >= MAX_WAITING.samples);
    if (this.#end || isFull || (this.#stall && !mayQueue)) {
      return Promise.reject(new NotSent(this.#end ?? this.#stall ?? 'the disk cannot keep up'));
    }
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      const giveUp = (): void => {
        this.#stall ??= `the disk has not answered for ${DEADLINE_MS / 1000}s`;
        this.#report.setProblem(this.#stall);
        reject(new Failure(this.#stall));
      };
      this.#worker.postMessage({ id, method, args } satisfies Call, transfer);
      this.#pending.set(id, {
        resolve,
        reject,
        samples,
        timer: this.#stall ? undefined : setTimeout(giveUp, DEADLINE_MS),
      });
      this.#samples += samples;
      if (this.#stall) giveUp();
    });
  }

  async close(): Promise<void> {
    this.#worker.postMessage('close' satisfies Call);
    await Promise.race([this.#exited, sleep(DEADLINE_MS, undefined, { ref: false })]);
    this.#end = 'it is closed';
    this.#worker.unref();
  }

  #settle({ id, result, error, condition }: Reply): void {
    const call = this.#pending.get(id);
    this.#pending.delete(id);
    this.#samples -= call?.samples ?? 0;
    clearTimeout(call?.timer);
    if (this.#pending.size === 0) this.#stall = undefined;
    if (condition) this.#report.setCondition({ ...condition, fault: this.#stall ?? condition.fault });
    if (error === undefined) call?.resolve(result);
    else call?.reject(new Failure(error));
  }
}
