import { SECOND } from '../../../src/core/duration.ts';

/** In order of priority. A `retry` is the poll of a unit that has stopped answering. */
const RANKS = ['write', 'poll', 'probe', 'retry'] as const;
export type Rank = (typeof RANKS)[number];

/** A stop writes every held point's fallback at once, and a point has at most one write under way. */
const CAPACITY: Record<Rank, number> = { write: 4096, poll: 1024, probe: 256, retry: 1024 };
/** On a bus that polls keep full, each of the last two lanes still gets one request in this time. */
const STARVED_AFTER_MS = 2 * SECOND;

/** The jobs that wait for one bus. Each stays in its lane until it has ended. */
export class Lanes<Job extends { rank: Rank }> {
  readonly #lanes: Record<Rank, Job[]> = { write: [], poll: [], probe: [], retry: [] };
  readonly #waitingSince: Record<Rank, number> = { write: 0, poll: 0, probe: 0, retry: 0 };

  /** False where its lane is full. */
  add(job: Job, now: number): boolean {
    const lane = this.#lanes[job.rank];
    if (lane.length >= CAPACITY[job.rank]) return false;
    if (lane.length === 0) this.#waitingSince[job.rank] = now;
    lane.push(job);
    return true;
  }

  remove(job: Job): void {
    const lane = this.#lanes[job.rank];
    const index = lane.indexOf(job);
    if (index >= 0) lane.splice(index, 1);
  }

  promote(job: Job, rank: Rank): void {
    this.remove(job);
    job.rank = rank;
    this.#lanes[rank].unshift(job);
  }

  served({ rank }: Job, now: number): void {
    this.#waitingSince[rank] = now;
  }

  next(isReady: (job: Job) => boolean, now: number): Job | undefined {
    const first = (rank: Rank): Job | undefined => this.#lanes[rank].find(isReady);
    const starved = (rank: Rank): Job | undefined =>
      now - this.#waitingSince[rank] > STARVED_AFTER_MS ? first(rank) : undefined;
    return first('write') ?? starved('probe') ?? starved('retry') ?? first('poll') ?? first('probe') ?? first('retry');
  }

  isEmpty(): boolean {
    return RANKS.every((rank) => this.#lanes[rank].length === 0);
  }

  all(): Job[] {
    return RANKS.flatMap((rank) => this.#lanes[rank]);
  }
}
