import { SECOND } from '../../../src/core/duration.ts';
import type { Fault } from './client.ts';

/** What one user of a bus needs of it. A probe has no unit of its own. */
export type Terms = { unit?: number; timeoutMs: number; pauseMs: number; quietMs: number };

type Unit = { users: Set<Terms>; quietUntil: number; misses: number; retryAt: number; fault?: Fault };

const FIRST_BACKOFF_MS = SECOND;
const LONGEST_BACKOFF_MS = 10 * SECOND;

/** When each unit of one bus may next be asked. Times are those of `performance.now()`. */
export class Pacing {
  readonly #units = new Map<number, Unit>();
  readonly #users = new Set<Terms>();
  /** The units that have timed out since anything last came over the connection. */
  readonly #unheard = new Map<number, { wasSilent: boolean }>();
  #quietUntil: number;
  #idleSince = Number.NEGATIVE_INFINITY;

  constructor(quietUntil: number) {
    this.#quietUntil = quietUntil;
  }

  add(user: Terms): void {
    this.#users.add(user);
    if (user.unit === undefined) return;
    const unit = this.#unit(user.unit);
    unit.users.add(user);
    unit.retryAt = 0;
  }

  remove(user: Terms): void {
    this.#users.delete(user);
    if (user.unit !== undefined) this.#unit(user.unit).users.delete(user);
  }

  /** The most that the asker or any device at that unit asks for, so that nobody's haste endangers another's values. */
  longest(term: 'timeoutMs' | 'pauseMs' | 'quietMs', asker: Terms, id: number): number {
    let most = asker[term];
    for (const user of this.#unit(id).users) most = Math.max(most, user[term]);
    return most;
  }

  /** Until then a late reply of this unit could be mistaken. Other units may use the bus meanwhile. */
  unitFreeAt(id: number): number {
    return this.#unit(id).quietUntil;
  }

  /** Until then nothing may leave, if the next request is this one. */
  lineFreeAt(asker: Terms, id: number): number {
    return Math.max(this.#quietUntil, this.#idleSince + this.longest('pauseMs', asker, id));
  }

  /** When no late reply is to be expected from anyone. */
  settledAt(): number {
    return Math.max(this.#quietUntil, ...[...this.#units.values()].map(({ quietUntil }) => quietUntil));
  }

  /** How many requests in a row the unit has failed to answer. */
  misses(id: number): number {
    return this.#unit(id).misses;
  }

  /** The fault that stands for a poll while the unit is left alone. With nobody else on the bus it never is. */
  backoff(id: number, now: number): Fault | undefined {
    const unit = this.#unit(id);
    return now < unit.retryAt && !this.#isAlone(unit) ? unit.fault : undefined;
  }

  /** Something well-formed came back, if only a gateway's exception. */
  heard(id: number, now: number): void {
    this.#idleSince = now;
    this.#unit(id).quietUntil = 0;
    if (this.#unheard.size > 0) this.#unheard.clear();
  }

  answered(id: number): void {
    const unit = this.#unit(id);
    unit.misses = unit.retryAt = 0;
  }

  /** A request has left, and its reply may yet come. */
  unanswered(asker: Terms, id: number, { reason }: Fault, now: number): void {
    const unit = this.#unit(id);
    // The wait for a reply was silence too.
    if (reason !== 'timeout') this.#idleSince = now;
    unit.quietUntil = now + this.longest('quietMs', asker, id);
    // A late reply would also collide with the next request, but none is likely from a unit that is dead or unknown.
    if (unit.misses === 0 && unit.users.size > 0) this.#quietUntil = unit.quietUntil;
  }

  /** The asker has left in the middle of an exchange, which the bus may not be there to finish. */
  abandoned(asker: Terms, id: number, timeoutAt: number): void {
    const quietMs = this.longest('quietMs', asker, id);
    if (quietMs > 0) this.#unit(id).quietUntil = timeoutAt + quietMs;
  }

  missed(asker: Terms, id: number, fault: Fault, now: number): void {
    const unit = this.#unit(id);
    unit.misses++;
    unit.fault = fault;
    // One garbled reply is noise, and shows that the unit is there.
    if (fault.reason === 'garbled' && unit.misses === 1) return;
    const growing = Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** (unit.misses - 1));
    unit.retryAt = now + Math.max(growing, asker.timeoutMs);
  }

  /**
   * Notes a timeout, and says whether the connection is more likely at fault than the unit. A gateway may be slow to
   * take a new connection, so one that serves other units is not given up for a dead one.
   */
  blamesConnection(id: number): boolean {
    const unit = this.#unit(id);
    const isRepeat = this.#unheard.has(id);
    this.#unheard.set(id, { wasSilent: unit.misses > 0 });
    const newlySilent = [...this.#unheard.values()].filter(({ wasSilent }) => !wasSilent).length;
    const blames = isRepeat || newlySilent > 1 || this.#isAlone(unit);
    if (blames) this.#unheard.clear();
    return blames;
  }

  #isAlone(unit: Unit): boolean {
    return unit.users.size === this.#users.size;
  }

  #unit(id: number): Unit {
    let unit = this.#units.get(id);
    if (unit === undefined) {
      unit = { users: new Set(), quietUntil: 0, misses: 0, retryAt: 0 };
      this.#units.set(id, unit);
    }
    return unit;
  }
}
