import { SECOND } from '../../../src/core/duration.ts';

/** Time counts for less as it recedes, by a factor of e in this long. */
const MEMORY_MS = 30 * SECOND;

/** The share of recent time in which something was busy. */
export class LoadMeter {
  #busy = 0;
  #all = 0;
  #isBusy = false;
  #at = performance.now();

  set(isBusy: boolean): void {
    const now = performance.now();
    const kept = Math.exp((this.#at - now) / MEMORY_MS);
    this.#busy = this.#busy * kept + (this.#isBusy ? 1 - kept : 0);
    this.#all = this.#all * kept + (1 - kept);
    this.#isBusy = isBusy;
    this.#at = now;
  }

  share(): number {
    this.set(this.#isBusy);
    return this.#all > 0 ? this.#busy / this.#all : 0;
  }
}
