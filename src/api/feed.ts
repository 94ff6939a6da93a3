import { Failure } from '../core/errors.ts';

const MAX_UNREAD = 2000;

/** Items on their way to one reader. One that falls behind is cut off, so that it holds up nobody. */
export class Feed<Item> implements AsyncIterable<Item> {
  readonly #unread: Item[] = [];
  #end: { error?: unknown } | undefined;
  #wake: (() => void) | undefined;
  #onEnd: (() => void) | undefined;

  /** `subscribe` gives the way to unsubscribe. */
  constructor(signal: AbortSignal, subscribe: (feed: Feed<Item>) => (() => void) | undefined) {
    this.#onEnd = subscribe(this);
    if (signal.aborted) this.end();
    signal.addEventListener('abort', () => this.end());
  }

  push(item: Item): void {
    if (this.#unread.length >= MAX_UNREAD) this.end(new Failure(`the reader fell ${MAX_UNREAD} items behind`));
    if (!this.#end) this.#unread.push(item);
    this.#wake?.();
  }

  end(error?: unknown): void {
    if (this.#end) return;
    this.#end = { error };
    this.#onEnd?.();
    this.#wake?.();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Item> {
    while (this.#unread.length > 0 || !this.#end) {
      if (this.#unread.length > 0) yield this.#unread.shift() as Item;
      else await new Promise<void>((wake) => (this.#wake = wake));
    }
    if (this.#end.error) throw this.#end.error;
  }
}
