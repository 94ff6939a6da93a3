import { Failure } from '../../core/errors.ts';
import type { HostTime } from './parts.ts';

/** Ends a job through no fault of its agent. */
export class CutShort extends Failure {}

const OVER = new CutShort('this run is over');

/** An agent's runs and hooks, one at a time and each under a deadline. */
export class Jobs {
  readonly #host: HostTime;
  #count = 0;
  #last: Promise<unknown> = Promise.resolve();
  #current: AbortController | undefined;

  constructor(host: HostTime) {
    this.#host = host;
  }

  get isIdle(): boolean {
    return this.#count === 0;
  }

  /** It starts at once where nothing is ahead of it. The job must settle once its signal aborts. */
  async add<T>(deadline: { ms: number; missed: string }, job: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const [ahead, ended] = [this.#last, Promise.withResolvers<void>()];
    this.#last = ended.promise;
    if (this.#count++ > 0) await ahead;
    const controller = new AbortController();
    this.#current = controller;
    const cancel = this.#host.after(deadline.ms, () => controller.abort(new Failure(deadline.missed)));
    try {
      return await job(controller.signal);
    } finally {
      cancel();
      controller.abort(OVER);
      this.#count--;
      ended.resolve();
    }
  }

  /** Ends the job that is under way. */
  cut(why: string): void {
    this.#current?.abort(new CutShort(why));
  }

  finished(): Promise<unknown> {
    return this.#last;
  }
}
