import { SECOND } from '../../src/core/duration.ts';
import type { Message } from './reader.ts';

export const MAX_MESSAGES_PER_SECOND = 100;

/**
 * Keeps a flood on one topic out of history and telemetry. Past the limit only the newest message is kept, and it is
 * passed on when the second ends, so that a burst never leaves an older value standing.
 */
export class Throttle {
  readonly #pass: (message: Message) => void;
  readonly #onDrop: (topic: string) => void;
  readonly #topics = new Map<string, { count: number; held?: Message }>();
  #timer: NodeJS.Timeout | undefined;

  constructor(pass: (message: Message) => void, onDrop: (topic: string) => void) {
    this.#pass = pass;
    this.#onDrop = onDrop;
  }

  offer(message: Message): void {
    this.#timer ??= setTimeout(() => this.flush(), SECOND).unref();
    const tally = this.#topics.get(message.topic) ?? { count: 0 };
    this.#topics.set(message.topic, tally);
    if (++tally.count <= MAX_MESSAGES_PER_SECOND) {
      this.#pass(message);
      return;
    }
    if (tally.held) this.#onDrop(message.topic);
    tally.held = message;
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#topics.clear();
  }

  flush(): void {
    const held = [...this.#topics.values()].flatMap(({ held }) => held ?? []);
    this.clear();
    for (const message of held) this.#pass(message);
  }
}
