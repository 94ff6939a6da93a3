import type { Span } from '../core/telemetry.ts';

/** A set of whole numbers that lie mostly side by side. */
export class Spans {
  size = 0;
  readonly #spans: Span[] = [];

  constructor(spans: readonly Span[] = []) {
    for (const [from, to] of spans) this.add(from, to);
  }

  /** In order, and with a gap between any two. */
  get list(): readonly Readonly<Span>[] {
    return this.#spans;
  }

  add(from: number, to = from): void {
    const last = this.#spans.at(-1);
    if (last && last[1] + 1 === from) last[1] = to;
    else if (!last || last[1] < from) this.#spans.push([from, to]);
    else throw new RangeError(`${from} does not come after ${last[1]}`);
    this.size += to - from + 1;
  }

  /** It gives how many it had of them. */
  remove(from: number, to = from): number {
    // Messages are mostly delivered one by one, the oldest first.
    const newest = this.#spans.at(-1);
    if (newest && newest[0] === from && from <= to && to < newest[1]) {
      newest[0] = to + 1;
      this.size -= to - from + 1;
      return to - from + 1;
    }
    let removed = 0;
    for (let index = this.#spans.length - 1; index >= 0; index--) {
      const [first, last] = this.#spans[index] as Span;
      if (last < from) break;
      if (first > to) continue;
      removed += Math.min(last, to) - Math.max(first, from) + 1;
      const left: Span[] = first < from ? [[first, from - 1]] : [];
      const right: Span[] = last > to ? [[to + 1, last]] : [];
      this.#spans.splice(index, 1, ...left, ...right);
    }
    this.size -= removed;
    return removed;
  }

  copy(): Span[] {
    return this.#spans.map(([from, to]) => [from, to]);
  }
}
