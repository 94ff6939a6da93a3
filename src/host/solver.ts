import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { formatDuration, MINUTE, SECOND } from '../core/duration.ts';
import { messageOf } from '../core/errors.ts';
import type { LinearProgram, Solution } from '../core/linear-program.ts';
import { siblingModule } from '../core/sibling.ts';

const DEADLINE_MS = 20 * SECOND;
const IDLE_MS = MINUTE;
const MAX_WAITING = 16;
const MAX_FACTORS = 2_000_000;

/** Typed arrays cross to a thread many times faster than objects. */
function pack({ variables, rows }: LinearProgram) {
  const starts = new Int32Array(rows.length + 1);
  for (const [index, row] of rows.entries()) starts[index + 1] = (starts[index] ?? 0) + row.factors.length;
  const [indices, values] = [new Int32Array(starts.at(-1) ?? 0), new Float64Array(starts.at(-1) ?? 0)];
  for (const [index, row] of rows.entries()) {
    indices.set(row.variables, starts[index]);
    values.set(row.factors, starts[index]);
  }
  return {
    colCost: new Float64Array(variables.map(({ cost }) => cost)),
    colLower: new Float64Array(variables.map(({ min = -Infinity }) => min)),
    colUpper: new Float64Array(variables.map(({ max = Infinity }) => max)),
    rowLower: new Float64Array(rows.map(({ min = -Infinity }) => min)),
    rowUpper: new Float64Array(rows.map(({ max = Infinity }) => max)),
    starts,
    indices,
    values,
  };
}
export type Packed = ReturnType<typeof pack>;

/** HiGHS calls a program with a NaN in it solved. */
function fault({ variables, rows }: LinearProgram): string | undefined {
  if (rows.reduce((count, { factors }) => count + factors.length, variables.length) > MAX_FACTORS) {
    return `the program has over ${MAX_FACTORS} factors, which is the limit`;
  }
  const isSound =
    variables.every(({ cost }) => Number.isFinite(cost)) &&
    rows.every(({ factors }) => factors.every(Number.isFinite)) &&
    [...variables, ...rows].every(({ min, max }) => !Number.isNaN(min) && !Number.isNaN(max));
  if (!isSound) return 'the program holds a number that is not finite';
  const isWhole = rows.every(
    (row) => row.variables.length === row.factors.length && row.variables.every((index) => index in variables),
  );
  return isWhole ? undefined : 'a row of the program does not match its variables';
}

/** Solves one linear program at a time, in a thread that is started on demand and given back when idle. */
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

  async solve(program: LinearProgram, deadlineMs = DEADLINE_MS): Promise<Solution> {
    const why = this.#waiting >= MAX_WAITING ? `${MAX_WAITING} programs already wait for the solver` : fault(program);
    if (why !== undefined) return { solved: false, why };
    this.#waiting++;
    const packed = pack(program);
    const solution = this.#turn.then(() => this.#run(packed, deadlineMs));
    this.#turn = solution;
    return solution;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#turn;
    await this.#end();
  }

  async #run(program: Packed, deadlineMs: number): Promise<Solution> {
    clearTimeout(this.#idle);
    const turn = new AbortController();
    const stop = (): void => turn.abort();
    const deadline = setTimeout(stop, deadlineMs);
    this.#closing.signal.addEventListener('abort', stop);
    try {
      this.#closing.signal.throwIfAborted();
      this.#worker ??= this.#start();
      this.#worker.postMessage(program);
      const [solution] = await once(this.#worker, 'message', { signal: turn.signal });
      this.#idle = setTimeout(() => void this.#end(), this.#idleMs).unref();
      return solution;
    } catch (error) {
      await this.#end();
      if (this.#closing.signal.aborted) return { solved: false, why: 'the solver has been stopped' };
      const late = `the solver took over ${formatDuration(deadlineMs)}`;
      return { solved: false, why: turn.signal.aborted ? late : `the solver failed: ${messageOf(error)}` };
    } finally {
      clearTimeout(deadline);
      this.#closing.signal.removeEventListener('abort', stop);
      this.#waiting--;
    }
  }

  #start(): Worker {
    const worker = new Worker(siblingModule(import.meta.url, 'solver-thread'), {
      resourceLimits: { maxYoungGenerationSizeMb: 4 },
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
