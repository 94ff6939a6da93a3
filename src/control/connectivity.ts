import type { Clock } from '../core/clock.ts';
import { formatDuration } from '../core/duration.ts';
import type { Log } from '../core/log.ts';
import type { Point } from '../core/point.ts';
import type { ReadFault, Reading } from '../core/sample.ts';
import { listSome } from '../core/text.ts';

export type DeviceState = 'waiting' | 'up' | 'down';

/** Whether one device is heard from, and which of its points are bad. It logs each change once. */
export class Connectivity {
  state: DeviceState = 'waiting';
  /** Why it is down. */
  problem: string | undefined;
  lastGoodWall: number | undefined;
  readonly id: string;
  readonly points: readonly Point[];
  readonly #clock: Clock;
  readonly #log: Log;
  readonly #maxAgeMs: number;
  readonly #faults = new Map<string, ReadFault>();
  #linkProblem: string | undefined;
  #heardAt: number;
  #changedAt: number;

  constructor(id: string, points: readonly Point[], clock: Clock, log: Log) {
    this.id = id;
    this.points = points;
    this.#clock = clock;
    this.#log = log;
    this.#maxAgeMs = points.reduce((most, { maxAgeMs }) => Math.max(most, maxAgeMs), 0);
    this.#heardAt = this.#changedAt = clock.now().mono;
  }

  link(problem: string | undefined): void {
    this.#linkProblem = problem;
  }

  heard({ at, values, bad }: Reading): void {
    for (const _ in values) {
      this.#heardAt = Math.max(this.#heardAt, at.mono);
      this.lastGoodWall = at.wall;
      break;
    }
    if (!bad && this.#faults.size === 0) return;
    // A lost link makes every point bad, and has a line of its own.
    const broken = Object.entries(bad ?? {}).filter(
      ([name, fault]) => fault !== 'timeout' && fault !== 'offline' && this.#faults.get(name) !== fault,
    );
    const mended = [...this.#faults.keys()].filter((name) => Object.hasOwn(values, name));
    for (const [name, fault] of broken) this.#faults.set(name, fault);
    for (const name of mended) this.#faults.delete(name);
    const fields = { device: this.id };
    if (broken.length > 0) {
      this.#log.warn(`${this.id}: bad: ${listSome(broken.map(([name, fault]) => `${name} (${fault})`))}`, fields);
    }
    if (mended.length > 0) this.#log.info(`${this.id}: good again: ${listSome(mended)}`, fields);
  }

  step(now: number): void {
    const isSilent = now - this.#heardAt > this.#maxAgeMs;
    this.problem =
      this.#linkProblem ?? (isSilent ? `no good value for over ${formatDuration(this.#maxAgeMs)}` : undefined);
    const state = this.problem ? 'down' : this.lastGoodWall === undefined ? 'waiting' : 'up';
    if (state === this.state) return;
    const fields = { device: this.id, state };
    if (state === 'down') this.#log.warn(`${this.id}: ${this.problem}`, fields);
    else if (this.state === 'waiting') this.#log.info(`${this.id}: up`, fields);
    else this.#log.info(`${this.id}: back after ${formatDuration(now - this.#changedAt)}`, fields);
    this.state = state;
    this.#changedAt = this.#clock.now().mono;
  }
}
