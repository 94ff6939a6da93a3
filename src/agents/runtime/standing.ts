import type { Clock } from '../../core/clock.ts';
import { MINUTE, SECOND } from '../../core/duration.ts';
import { messageOf } from '../../core/errors.ts';
import type { Log } from '../../core/log.ts';
import { excerpt } from '../../core/parse.ts';
import { CutShort } from './jobs.ts';

const BACK_OFF_MS = { first: 5 * SECOND, most: 15 * MINUTE };

export type Phase = 'registered' | 'initializing' | 'ready' | 'running' | 'error';

/** How an agent is doing: its phase, what is wrong with it, and when it may try again. */
export class Standing {
  phase: Phase = 'registered';
  /** What keeps it from its own job. It shows in the daemon's health. */
  fault: string | undefined;
  /** Why the last run by hand failed. Its caller was told, and the cause may be the request, so it is no fault. */
  #slip: string | undefined;
  #failures = 0;
  #notBefore = -Infinity;
  readonly #log: Log;
  readonly #clock: Clock;

  constructor(log: Log, clock: Clock) {
    this.#log = log;
    this.#clock = clock;
  }

  get problem(): string | undefined {
    return this.#slip ?? this.fault;
  }

  get isFailing(): boolean {
    return this.#failures > 0;
  }

  mayTry(mono: number): boolean {
    return mono >= this.#notBefore;
  }

  /** `fault` is what kept the run from doing all of its job. */
  succeed(fault: string | undefined): void {
    if (fault && fault !== this.fault) this.#log.warn(fault);
    if (!fault && this.fault) this.#log.info('working fully again');
    this.phase = 'ready';
    this.forgive();
    this.clear();
    this.fault = fault;
  }

  /** What someone asks by hand must not hold up the agent's own runs. */
  fail(what: string, error: unknown, isByHand = false): void {
    this.phase = error instanceof CutShort && !this.isFailing ? 'ready' : 'error';
    if (error instanceof CutShort) return;
    const problem = `${what}: ${excerpt(messageOf(error), 500)}`;
    if (problem !== (isByHand ? this.#slip : this.fault)) this.#log.error(problem);
    this.#slip = isByHand ? problem : undefined;
    if (isByHand) return;
    this.fault = problem;
    this.#notBefore = this.#clock.now().mono + Math.min(BACK_OFF_MS.first * 2 ** this.#failures++, BACK_OFF_MS.most);
  }

  /** Ends the back-off, and the error that led to it. */
  forgive(): void {
    this.#failures = 0;
    this.#notBefore = -Infinity;
    if (this.phase !== 'error') return;
    this.phase = 'ready';
    this.clear();
  }

  clear(): void {
    this.fault = undefined;
    this.#slip = undefined;
  }
}
