import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';

/** Virtual time, and what is due in it. `now` never jumps or restarts. */
export class Timeline {
  #now = 0;
  #due = [];
  wallOffset;

  constructor(startWall) {
    this.wallOffset = startWall;
  }

  now = () => this.#now;
  wall = () => this.#now + this.wallOffset;

  get isIdle() {
    return this.#due.length === 0;
  }

  after(ms, action) {
    const at = this.#now + ms;
    this.#due.splice(this.#due.findLastIndex((other) => other.at <= at) + 1, 0, { at, action });
  }

  sleep = (ms, value) => new Promise((resolve) => this.after(ms, () => resolve(value)));

  async advance(ms) {
    const end = this.#now + ms;
    while (this.#due[0]?.at <= end) {
      const { at, action } = this.#due.shift();
      this.#now = at;
      action();
      await quiet();
    }
    this.#now = end;
  }

  /** A stop, a reload and a halt wait in the host's time, which a replay cannot repeat. Returns how to undo this. */
  standInForHost() {
    const { setTimeout } = timers;
    timers.setTimeout = this.sleep;
    performance.now = this.now;
    syncBuiltinESMExports();
    return () => {
      timers.setTimeout = setTimeout;
      delete performance.now;
      syncBuiltinESMExports();
    };
  }
}

/** Lets every promise run that can. */
export const quiet = () => new Promise((resolve) => setImmediate(resolve));

/** The halt flag is a real file, and virtual time stands still while it is written. */
export async function filesQuiet() {
  do await quiet();
  while (process.getActiveResourcesInfo().some((name) => name.startsWith('FSReq') || name === 'CloseReq'));
}
