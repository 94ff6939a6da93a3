import { HOUR } from './document.ts';

/** One point: what is true of it, and what its device has told the gateway. */
export class Point {
  /** Runs of equal reports, oldest first. A failed read has no value. */
  #runs = [];
  #freshMs;
  truth;
  /** `hand` until a write takes effect, then `gateway`. */
  movedBy = 'hand';
  lastKnown;
  /** The last switching that the gateway made or was shown. */
  switched;
  /** Set while no reading has shown the last switching by hand. It holds the switching before that. */
  unseen;
  /** The requests' writes that the device has seen. */
  spent = [];
  /** Writes that have left and are not yet answered. */
  inFlight = 0;
  /** Whether the gateway may think that a write of its own could still take effect. */
  isDoubted = false;
  /** The fallbacks that reloads have replaced since the last write. */
  oldFallbacks = [];
  /** How far the wall clock had jumped forward when the gateway last read its state from disk. */
  skippedAtLoad = 0;
  /** The values sent since the last confirmation. */
  mayHold = [];
  /** When the last write came, whether its intent was on disk, and whether the gateway may have had a fresh reading. */
  lastWrite;
  /** The requests that named it, since the last halt or start. */
  wishes = [];
  /** Only a lease that must be in force; one that may have ended is forgotten. */
  lease;
  /** A change at the device that the gateway must have noticed. */
  manual;
  /** What it has held by no doing of the gateway's, and so may be restored to. */
  ownValues;
  /** When the newest report was read. A slow poll may bring an older one. */
  takenAt = -Infinity;

  constructor(truth, freshMs) {
    this.truth = truth;
    this.ownValues = new Set([truth]);
    this.#freshMs = freshMs;
  }

  report(value, at, takenAt = at) {
    this.takenAt = takenAt;
    const last = this.#runs.at(-1);
    const until = value === undefined ? at : takenAt + this.#freshMs;
    if (last && last.value === value && at <= last.until) last.until = until;
    else {
      if (last) last.until = Math.min(last.until, at);
      if (value !== undefined) this.#runs.push({ value, from: at, until });
    }
    if (value === undefined) return;
    this.lastKnown = value;
    while (this.#runs[0].until < at - 2 * HOUR) this.#runs.shift();
  }

  /** Of an exempt writer's writes, only the old budget's worth count against a budget that a reload raises. */
  keepSpent(writer, budget) {
    const surplus = this.spent.filter((each) => each.writer === writer).slice(0, -budget);
    this.spent = this.spent.filter((each) => !surplus.includes(each));
  }

  /** A gateway that starts has been told nothing, and knows only what it had on disk. */
  forget(at) {
    this.report(undefined, at);
    Object.assign(this, { inFlight: 0, isDoubted: true, wishes: [], lastKnown: undefined });
    if (!this.unseen?.switched?.recorded) this.unseen &&= {};
    if (!this.switched?.recorded) this.switched = undefined;
  }

  /** Every fresh reading that the gateway may have held between two times, with `undefined` where it had none. */
  readings(from, to) {
    const values = [];
    let covered = to;
    for (let index = this.#runs.length - 1; index >= 0 && this.#runs[index].until >= from; index--) {
      const run = this.#runs[index];
      if (run.until < covered) values.push(undefined);
      values.push(run.value);
      covered = run.from;
    }
    if (values.length === 0 || covered > from) values.push(undefined);
    return values;
  }

  shown(now) {
    const last = this.#runs.at(-1);
    return last?.until >= now ? last.value : undefined;
  }

  fresh(from, to) {
    return this.readings(from, to).filter((value) => value !== undefined);
  }
}
