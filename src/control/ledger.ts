import type { Clock } from '../core/clock.ts';
import type { PointId } from '../core/point.ts';
import type { AuditRecord } from '../core/proposal.ts';
import { type Notice, type PointEvent, type PointState, step, UNTOUCHED } from '../safety/leases.ts';
import type { Policy } from '../safety/limits.ts';
import { revive, type SavedPoint, save } from '../safety/saved.ts';
import type { Situation } from '../safety/situation.ts';
import type { LatestReadings } from './snapshot.ts';

/** Puts a record and its points' states on disk as one. It rejects, within a bounded time, where it cannot. */
export type Commit = (record: AuditRecord, states: [PointId, SavedPoint][]) => Promise<void>;

type Parts = {
  policy: Policy;
  latest: LatestReadings;
  clock: Clock;
  saved: ReadonlyMap<PointId, SavedPoint>;
  commit: Commit;
};

/** The state of every writable point. Only the reducer changes it. */
export class Ledger {
  readonly #parts: Parts;
  readonly #states = new Map<PointId, PointState>();

  constructor(parts: Parts) {
    this.#parts = parts;
    const { policy, saved, clock } = parts;
    for (const [point, limit] of policy.limits) {
      const found = saved.get(point);
      this.#states.set(point, found ? revive(limit, found, clock.now()) : UNTOUCHED);
    }
  }

  /** For use at once: it sees later changes. */
  situation(): Situation {
    const { policy, latest, clock } = this.#parts;
    return { policy, states: this.#states, snapshot: latest.view(clock.now()) };
  }

  apply(point: PointId, event: PointEvent): Notice | undefined {
    const [limit, before] = [this.#parts.policy.limits.get(point), this.#states.get(point)];
    if (!limit || !before) return undefined;
    const { state, notice } = step(limit, before, event);
    this.#states.set(point, state);
    return notice;
  }

  commit(record: AuditRecord): Promise<void> {
    const { policy, clock, commit } = this.#parts;
    const states = record.writes.flatMap(({ point }): [PointId, SavedPoint][] => {
      const [limit, state] = [policy.limits.get(point), this.#states.get(point)];
      if (!limit || !state) return [];
      const saved = save(limit, state, clock.now());
      return [[point, { ...saved, owed: saved.owed && policy.mode === 'live' }]];
    });
    return commit(record, states);
  }
}
