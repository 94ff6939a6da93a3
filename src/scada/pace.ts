import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../core/duration.ts';

/** A faster backlog would overrun the queue that a broker keeps for each subscriber. */
const RATE = { timesLive: 15, leastPerSecond: 200 };
const MAX_WINDOW = 200;
/** What the backlog may add to the time that a live message or a reply takes. */
const MAX_DELAY_MS = 100;
const BURST_MS = 20;
/** Time that goes on reading the store, or on other work, is made up for, to this much. */
const CATCH_UP = { ms: 250, messages: 400 };

/** When the next message of the backlog may go, on one connection. It backs off as soon as the link begins to queue. */
export class Pace {
  /** Live messages since the connection was made. */
  live = 0;
  readonly #since = performance.now();
  #nextAt = 0;
  #window = 1;
  #inFlight = 0;
  #fastestMs = Number.POSITIVE_INFINITY;
  #wake: (() => void) | undefined;

  get livePerSecond(): number {
    return (SECOND * this.live) / (performance.now() - this.#since);
  }

  /**
   * It gives what to call once the message has been taken, or given up, which says nothing of the link. After the
   * connection is lost it may never settle.
   */
  async turn(): Promise<(wasSent: boolean) => void> {
    while (this.#inFlight >= this.#window) await new Promise<void>((wake) => (this.#wake = wake));
    const now = performance.now();
    const gapMs = SECOND / Math.max(RATE.leastPerSecond, RATE.timesLive * this.livePerSecond);
    this.#nextAt = Math.max(this.#nextAt, now - Math.min(CATCH_UP.ms, CATCH_UP.messages * gapMs)) + gapMs;
    if (this.#nextAt > now + BURST_MS) await sleep(this.#nextAt - now, undefined, { ref: false });
    this.#inFlight++;
    const sentAt = performance.now();
    return (wasSent) => {
      this.#inFlight--;
      if (wasSent) this.#adjust(performance.now() - sentAt);
      this.#wake?.();
    };
  }

  #adjust(tookMs: number): void {
    this.#fastestMs = Math.min(this.#fastestMs, tookMs);
    const isQueueing = tookMs > this.#fastestMs + MAX_DELAY_MS;
    this.#window = isQueueing ? Math.max(1, this.#window - 1) : Math.min(MAX_WINDOW, this.#window + 1);
  }
}
