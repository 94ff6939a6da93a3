import type { Clock } from '../core/clock.ts';
import type { Poll } from '../core/driver.ts';
import { MINUTE } from '../core/duration.ts';
import type { Work } from './work.ts';

/** Every poll ends by its own timeouts, so one that takes this long has hung. */
const STUCK_AFTER_MS = 5 * MINUTE;
/** A command waits behind a wave, and all of a wave's polls are in memory at once. */
const WAVE = { polls: 100, apartMs: 100 };

type Entry = { poll: Poll; due?: number; startedAt?: number };

/** Starts polls when they are due. Those of one period start together, which costs far less CPU than spreading them. */
export class Poller {
  /** Polls that were due while the one before still ran. */
  missed = 0;
  #entries: Entry[] = [];
  readonly #work: Work;
  readonly #hostClock: Clock;

  constructor(work: Work, hostClock: Clock) {
    this.#work = work;
    this.#hostClock = hostClock;
  }

  /** Polls that it had before keep their rhythm. */
  adopt(polls: Poll[]): void {
    const before = new Map(this.#entries.map((entry) => [entry.poll, entry]));
    this.#entries = polls.map((poll) => before.get(poll) ?? { poll });
  }

  /** With `inWaves`, new polls get their first turns a wave at a time, all within one period, and keep that distance. */
  step(now: number, inWaves = false): void {
    let added = 0;
    for (const entry of this.#entries) {
      entry.due ??= now + (inWaves ? (Math.floor(added++ / WAVE.polls) * WAVE.apartMs) % entry.poll.everyMs : 0);
      const { poll, due } = entry;
      if (now < due) continue;
      entry.due = due + (Math.floor((now - due) / poll.everyMs) + 1) * poll.everyMs;
      if (entry.startedAt !== undefined) {
        this.missed++;
        continue;
      }
      entry.startedAt = this.#hostClock.now().mono;
      this.#work.track(poll.run().then(() => (entry.startedAt = undefined)));
    }
  }

  /** Of the polls that have had a step. */
  get nextDue(): number {
    return this.#entries.reduce((first, { due = first }) => Math.min(first, due), Infinity);
  }

  isStuck(): boolean {
    const now = this.#hostClock.now().mono;
    return this.#entries.some(({ startedAt = now }) => now - startedAt > STUCK_AFTER_MS);
  }
}
