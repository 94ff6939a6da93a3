import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { formatDuration, MINUTE, SECOND } from '../core/duration.ts';
import type { Log } from '../core/log.ts';
import type { Answer, Model, Turn, TurnOptions } from '../core/model.ts';
import { type Child, startChild } from './child.ts';
import { type Progress, type Reply, STOPPED } from './protocol.ts';

const MAX_WAITING = 16;
const MAX_DEFAULT_THREADS = 4;
const FIRST_BACKOFF_MS = SECOND;
const MAX_BACKOFF_MS = 5 * MINUTE;
const CLOSED = 'the model is closed';

/** With no `promptFolder`, kept messages are evaluated again after another caller's turn. */
export type ModelSettings = { file: string; timeoutMs: number; threads?: number; promptFolder?: string };

export type OpenModel = Model & {
  /** Starts loading now, and not at the first turn. */
  warm(): void;
  /** What is wrong now, if anything. */
  problem(): string | undefined;
  close(): Promise<void>;
};

type State =
  | { is: 'unstarted' | 'closed' }
  | { is: 'loading' | 'loaded'; child: Child }
  | { is: 'backing_off'; child: Child; why: string; timer: NodeJS.Timeout };

/** Only the first `settle` counts: a turn may go on running after its caller's deadline. */
type Job = { turn: Turn; askedAt: number; options: TurnOptions; isReading?: boolean; settle(answer: Answer): void };

/** Keeps a model process going, and takes turns to it one at a time. Nothing starts before it is needed. */
export function openModel(settings: ModelSettings, log: Log): OpenModel {
  const { file, timeoutMs, promptFolder, threads = defaultThreads() } = settings;
  const label = `model ${basename(file)}`;
  const waiting = new Set<Job>();
  let running: Job | undefined;
  let state: State = { is: 'unstarted' };
  let fault: { why: string; tooSlow: boolean } | undefined;
  let backoffMs = FIRST_BACKOFF_MS;

  function start(): void {
    const startedAt = performance.now();
    const child = startChild(
      { file, threads, timeoutMs, promptFolder },
      {
        loaded(pid) {
          state = { is: 'loaded', child };
          log.info(`${label} loaded in ${formatDuration(performance.now() - startedAt)} (pid ${pid})`);
          // A model that was too slow loads as well as ever, so only an answer shows that it is back.
          if (!fault?.tooSlow) recover();
          runNext();
        },
        progressed,
        replied,
        failed: (why, tooSlow) => backOff(child, why, tooSlow),
        printed: (text) => log.debug(`${label}: ${text}`),
      },
    );
    state = { is: 'loading', child };
  }

  function backOff(child: Child, why: string, tooSlow: boolean): void {
    log[why === fault?.why ? 'debug' : 'warn'](`${label}: ${why}; next try in ${formatDuration(backoffMs)}`);
    fault = { why, tooSlow };
    state = { is: 'backing_off', child, why, timer: setTimeout(start, backoffMs).unref() };
    backoffMs = Math.min(2 * backoffMs, MAX_BACKOFF_MS);
    abandonJobs(why);
  }

  function recover(): void {
    if (fault) log.info(`${label} is back`);
    fault = undefined;
  }

  function runNext(): void {
    const [job] = waiting;
    if (!job || running || state.is !== 'loaded') return;
    waiting.delete(job);
    running = job;
    state.child.ask(job.turn);
  }

  function progressed(progress: Progress): void {
    if (!running) return;
    running.isReading = progress.kind === 'reading';
    if (progress.kind === 'reading') running.options.onReading?.(progress.share);
    else running.options.onText?.(progress.piece);
  }

  function replied(reply: Reply): void {
    if (reply.kind === 'refused') {
      running?.settle({ answered: false, why: reply.why });
    } else {
      const { text, confidence, openings, promptTokens, evaluatedTokens } = reply;
      log.debug(`${label} evaluated ${evaluatedTokens} of ${promptTokens} tokens`, { promptTokens, evaluatedTokens });
      backoffMs = FIRST_BACKOFF_MS;
      recover();
      const latencyMs = Math.round(performance.now() - (running?.askedAt ?? 0));
      running?.settle({ answered: true, text, latencyMs, confidence, openings });
    }
    running = undefined;
    runNext();
  }

  function abandonJobs(why: string): void {
    for (const job of [running, ...waiting]) job?.settle({ answered: false, why });
    running = undefined;
  }

  /** Kills nothing. Time spent loading or waiting is no fault of the process, which has its own limit for a turn. */
  function expire(job: Job, waitMs: number): void {
    const doing = state.is === 'loading' ? 'loading' : running?.isReading && 'reading its instructions';
    const cause = doing ? `: the model is still ${doing}` : '';
    job.settle({ answered: false, why: `no answer within ${formatDuration(waitMs)}${cause}` });
  }

  function warm(): void {
    if (state.is === 'unstarted') start();
  }

  function refusal(): string | undefined {
    if (state.is === 'closed') return CLOSED;
    if (state.is === 'backing_off') return state.why;
    return waiting.size >= MAX_WAITING ? `${MAX_WAITING} turns are already waiting for the model` : undefined;
  }

  function answer(turn: Turn, options: TurnOptions = {}): Promise<Answer> {
    const { signal, waitMs = timeoutMs } = options;
    const why = signal?.aborted ? STOPPED : refusal();
    if (why !== undefined) return Promise.resolve({ answered: false, why });
    return new Promise((resolve) => {
      const job: Job = {
        turn,
        askedAt: performance.now(),
        options,
        settle(result) {
          job.options = {};
          signal?.removeEventListener('abort', stop);
          clearTimeout(deadline);
          waiting.delete(job);
          resolve(result);
        },
      };
      function stop(): void {
        if (running === job && state.is === 'loaded') state.child.stop();
        job.settle({ answered: false, why: STOPPED });
      }
      signal?.addEventListener('abort', stop);
      waiting.add(job);
      warm();
      runNext();
      // Set after the process's own limit, so that a caller who hears of a slow turn finds it in `problem` too.
      const deadline = setTimeout(expire, waitMs, job, waitMs);
    });
  }

  let closing: Promise<void> | undefined;
  async function close(): Promise<void> {
    const last = state;
    state = { is: 'closed' };
    abandonJobs(CLOSED);
    if ('timer' in last) clearTimeout(last.timer);
    if ('child' in last) closing = last.child.kill();
    await closing;
  }

  return { answer, warm, problem: () => fault?.why, close };
}

/** One core is left to the control cycle: llama.cpp's threads wait for each other, so one that is held up stalls all. */
function defaultThreads(): number {
  return Math.max(1, Math.min(MAX_DEFAULT_THREADS, availableParallelism() - 1));
}
