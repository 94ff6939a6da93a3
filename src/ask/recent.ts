import type { Clock } from '../core/clock.ts';

const MOST_KEPT = 100;

/** Keeps the latest items for a while, and gives each back once. */
export class Recent<Item> {
  readonly #items = new Map<string, { item: Item; until: number }>();
  readonly #clock: Clock;
  readonly #keepMs: number;

  constructor(clock: Clock, keepMs: number) {
    this.#clock = clock;
    this.#keepMs = keepMs;
  }

  put(key: string, item: Item): void {
    this.#items.set(key, { item, until: this.#clock.now().mono + this.#keepMs });
    for (const oldest of [...this.#items.keys()].slice(0, -MOST_KEPT)) this.#items.delete(oldest);
  }

  take(key: string): Item | undefined {
    const kept = this.#items.get(key);
    this.#items.delete(key);
    return kept && this.#clock.now().mono < kept.until ? kept.item : undefined;
  }
}
