import { type AgentStore, JOURNAL_LINES_KEPT } from '../../core/agent-store.ts';
import type { Clock } from '../../core/clock.ts';
import { MINUTE } from '../../core/duration.ts';

/** Agents' logs and the calls of tools, a book for each. To spare the flash it writes once a minute at most. */
export class Journal {
  #waiting = new Map<string, object[]>();
  #dueAt = Infinity;
  readonly #store: AgentStore;
  readonly #host: Clock;

  constructor(store: AgentStore, host: Clock) {
    this.#store = store;
    this.#host = host;
  }

  add(book: string, line: object): void {
    const lines = this.#waiting.get(book) ?? [];
    if (lines.push(line) > JOURNAL_LINES_KEPT) lines.shift();
    if (this.#waiting.size === 0) this.#dueAt = this.#host.now().mono + MINUTE;
    this.#waiting.set(book, lines);
  }

  /** Oldest first. It does without the disk where it must. */
  async read<Line>(book: string): Promise<Line[]> {
    const waiting = [...(this.#waiting.get(book) ?? [])];
    const stored = await this.#store.readJournal(book).catch(() => []);
    return [...stored, ...waiting].slice(-JOURNAL_LINES_KEPT) as Line[];
  }

  drop(book: string): void {
    this.#waiting.delete(book);
  }

  step(): void {
    if (this.#waiting.size > 0 && this.#host.now().mono >= this.#dueAt) void this.flush();
  }

  /** The store reports its own trouble. */
  async flush(): Promise<void> {
    const books = this.#waiting;
    this.#waiting = new Map();
    if (books.size > 0) await this.#store.saveJournal(books).catch(() => undefined);
  }
}
