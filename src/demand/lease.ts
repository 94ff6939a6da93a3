import type { Clock } from '../core/clock.ts';
import { formatDuration, HOUR } from '../core/duration.ts';
import type { Caller } from '../core/proposal.ts';
import type { Kept } from './request.ts';

export const ORCHESTRATOR: Caller = { writer: 'orchestrator' };
/** A cancel would mean nothing if the orchestrator's next run brought the cap back. */
const OPT_OUT_MS = 2 * HOUR;

/**
 * An orchestrator's cap is one request for as long as it is renewed, whatever its value does meanwhile. Like any
 * lease it counts in monotonic time, and a restart voids it.
 */
export class CapLease {
  readonly #kept: () => Kept[];
  readonly #clock: Clock;
  #held: { request: Kept; until: number } | undefined;

  constructor(kept: () => Kept[], clock: Clock) {
    this.#kept = kept;
    this.#clock = clock;
  }

  /** Undefined once it is over. */
  request(): Kept | undefined {
    const held = this.#held;
    return held && !held.request.cancelled && this.#clock.now().mono < held.until ? held.request : undefined;
  }

  hold(request: Kept, ms: number): void {
    const { wall, mono } = this.#clock.now();
    request.to = wall + ms;
    this.#held = { request, until: mono + ms };
  }

  /** Only a cap of this very value. */
  renew(capKw: number | undefined, ms: number): void {
    const request = this.request();
    if (request && request.capKw === capKw) this.hold(request, ms);
  }

  /** Keeps the requests' wall times true to the lease. It says whether one has just ended. */
  step(): boolean {
    const { wall, mono } = this.#clock.now();
    const [held, request] = [this.#held, this.request()];
    if (held && request) {
      Object.assign(request, { from: Math.min(request.from, wall), to: Math.ceil(wall + held.until - mono) });
    } else {
      this.#held = undefined;
    }
    for (const other of this.#kept()) {
      if (other !== request && other.writer === ORCHESTRATOR.writer) other.to = Math.min(other.to, wall);
    }
    return held !== undefined && request === undefined;
  }

  /** Why a new one is not taken. */
  refusal(): string | undefined {
    const last = this.#kept().findLast(({ writer }) => writer === ORCHESTRATOR.writer);
    const left = last?.cancelled ? last.to + OPT_OUT_MS - this.#clock.now().wall : 0;
    if (left <= 0) return undefined;
    return `an operator cancelled the last fleet cap, so none is taken for another ${formatDuration(left)}`;
  }
}
