import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { untilAborted } from '../core/abort.ts';
import { formatDuration, MINUTE, SECOND } from '../core/duration.ts';
import { Failure, InvalidInput, messageOf } from '../core/errors.ts';
import type { Compute } from '../core/job.ts';
import type { LinearProgram, Solution } from '../core/linear-program.ts';
import { siblingModule } from '../core/sibling.ts';
import { fault, pack } from './packed-program.ts';
import type { Reply, Request } from './solver-thread.ts';

const PROGRAM_DEADLINE_MS = 20 * SECOND;
/** Under the minute that the API gives a tool. */
const JOB_DEADLINE_MS = 50 * SECOND;
const IDLE_MS = MINUTE;
const MAX_WAITING = 16;

/** Does one piece of work at a time, in a thread that is started on demand and given back when idle. */
export class Solver {
  readonly #idleMs: number;
  #worker: Worker | undefined;
  #idle: NodeJS.Timeout | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  readonly #closing = new AbortController();

  constructor(idleMs = IDLE_MS) {
    this.#idleMs = idleMs;
  }

  get isRunning(): boolean {
    return this.#worker !== undefined;
  }

  /** How many pieces of work it has in hand. */
  get load(): number {
    return this.#waiting;
  }

  async solve(program: LinearProgram, deadlineMs = PROGRAM_DEADLINE_MS): Promise<Solution> {
    const why = fault(program);
    if (why !== undefined) return { solved: false, why };
    const module = pathToFileURL(siblingModule(import.meta.url, 'highs')).href;
    const solution = this.#queue({ module, name: 'solve', args: [pack(program)] }, deadlineMs) as Promise<Solution>;
    return solution.catch((error) => ({ solved: false, why: messageOf(error) }));
  }

  readonly compute: Compute = (job, args, { signal = new AbortController().signal, deadlineMs = JOB_DEADLINE_MS }) => {
    const request = { module: job.module, name: job.name, args };
    return untilAborted(signal, () => this.#queue(request, deadlineMs, signal)) as Promise<never>;
  };

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#turn;
    await this.#end();
  }

  /** The deadline runs from the start of the request's turn. */
  async #queue(request: Request, deadlineMs: number, signal?: AbortSignal): Promise<unknown> {
    if (this.#waiting >= MAX_WAITING) throw new Failure(`${MAX_WAITING} programs already wait for the solver`);
    this.#waiting++;
    const turn = this.#turn
      .then(() => (signal?.aborted ? Promise.reject(signal.reason) : this.#run(request, deadlineMs, signal)))
      .finally(() => this.#waiting--);
    this.#turn = turn.catch(() => undefined);
    const reply = await turn;
    if ('result' in reply) return reply.result;
    throw reply.isInvalid ? new InvalidInput(reply.failure) : new Failure(reply.failure);
  }

  async #run(request: Request, deadlineMs: number, signal: AbortSignal | undefined): Promise<Reply> {
    clearTimeout(this.#idle);
    const turn = new AbortController();
    const stop = (): void => turn.abort();
    const deadline = setTimeout(stop, deadlineMs);
    for (const source of [this.#closing.signal, signal]) source?.addEventListener('abort', stop);
    try {
      this.#closing.signal.throwIfAborted();
      this.#worker ??= this.#start();
      this.#worker.postMessage(request);
      const [reply] = await once(this.#worker, 'message', { signal: turn.signal });
      this.#idle = setTimeout(() => void this.#end(), this.#idleMs).unref();
      return reply;
    } catch (error) {
      await this.#end();
      if (this.#closing.signal.aborted) return { failure: 'the solver has been stopped' };
      const late = `the solver took over ${formatDuration(deadlineMs)}`;
      return { failure: turn.signal.aborted ? late : `the solver failed: ${messageOf(error)}` };
    } finally {
      clearTimeout(deadline);
      for (const source of [this.#closing.signal, signal]) source?.removeEventListener('abort', stop);
    }
  }

  #start(): Worker {
    const worker = new Worker(siblingModule(import.meta.url, 'solver-thread'), {
      resourceLimits: { maxYoungGenerationSizeMb: 4, maxOldGenerationSizeMb: 1024 },
    });
    // A turn reports its own error, and one that comes after the turn's end is of a thread that is being ended.
    worker.on('error', () => {});
    worker.unref();
    return worker;
  }

  async #end(): Promise<void> {
    clearTimeout(this.#idle);
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }
}

/** A daemon's threads: one for linear programs, and two for jobs, so that a long study holds up no controller. */
export class Solvers {
  readonly #programs = new Solver();
  readonly #jobs = [new Solver(), new Solver()] as const;

  readonly solve: Solver['solve'] = (program, deadlineMs) => this.#programs.solve(program, deadlineMs);

  readonly compute: Compute = (job, args, limits) => {
    const [first, second] = this.#jobs;
    return (second.load < first.load ? second : first).compute(job, args, limits);
  };

  async close(): Promise<void> {
    await Promise.all([this.#programs, ...this.#jobs].map((solver) => solver.close()));
  }
}
