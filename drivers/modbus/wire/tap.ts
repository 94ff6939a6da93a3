import type { Reply, Request } from './client.ts';

/** A request as it leaves, the same with what came of it, or bytes that answered nothing. */
export type Traffic = { bus: string } & (
  | { request: Request; reply?: Reply; latencyMs?: number }
  | { discarded: Buffer; unit?: number }
);

type Watcher = (traffic: Traffic) => void;

/** Lets probes watch the buses. */
export class Tap {
  /** Undefined while nobody watches, so that `tell?.(…)` does not even build its argument. */
  tell: Watcher | undefined;
  readonly #watchers = new Set<Watcher>();

  /** Gives the function that ends the watch. */
  watch(watcher: Watcher): () => void {
    this.#watchers.add(watcher);
    this.tell = (traffic) => {
      for (const each of this.#watchers) each(traffic);
    };
    return () => {
      this.#watchers.delete(watcher);
      if (this.#watchers.size === 0) this.tell = undefined;
    };
  }
}
