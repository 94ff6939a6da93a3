import type { Clock } from '../core/clock.ts';
import type { PointId } from '../core/point.ts';
import type { AuditRecord, Mode } from '../core/proposal.ts';
import type { FaultMemory } from '../safety/faults.ts';
import { conflict } from '../safety/interlocks.ts';
import { type Notice, type PointEvent, step } from '../safety/leases.ts';
import { type Interlock, isProtection, modeOf, type Policy, pointsOf } from '../safety/limits.ts';
import { isTaken, type PointState, UNTOUCHED } from '../safety/point-state.ts';
import { revive, type SavedPoint, save } from '../safety/saved.ts';
import type { Situation } from '../safety/situation.ts';
import type { LatestReadings } from './snapshot.ts';

/** Puts a record and its points' states on disk as one. It rejects, within a bounded time, where it cannot. */
export type Commit = (record: AuditRecord, states: [PointId, SavedPoint][]) => Promise<void>;

/** Shadow mode keeps states of its own. */
export type SavedPoints = Record<Mode, ReadonlyMap<PointId, SavedPoint>>;

type Parts = { latest: LatestReadings; clock: Clock; commit: Commit };

const NOTHING = new Map<never, never>();

/** The policy in force, and the state of every writable point. Only the reducer changes a state. */
export class Ledger {
  policy: Policy = {
    mode: 'shadow',
    timezone: 'UTC',
    points: NOTHING,
    limits: NOTHING,
    interlocks: [],
    protections: NOTHING,
    schedules: NOTHING,
  };
  readonly faults = new Map<string, FaultMemory>();
  readonly #parts: Parts;
  readonly #states = new Map<PointId, PointState>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** What the disk holds counts for the points that have no state here yet, or had it in the other mode. */
  adopt(policy: Policy, saved: SavedPoints): void {
    const now = this.#parts.clock.now();
    for (const point of this.#states.keys()) {
      if (!policy.limits.has(point) || modeOf(policy, point) !== modeOf(this.policy, point)) this.#states.delete(point);
    }
    const known = new Set(this.policy.interlocks.map((interlock) => JSON.stringify(interlock)));
    this.policy = policy;
    for (const [point, limit] of policy.limits) {
      const found = saved[modeOf(policy, point)].get(point);
      if (this.#states.has(point)) this.apply(point, { type: 'limited', now: now.mono });
      else this.#states.set(point, found ? revive(limit, found, now) : UNTOUCHED);
    }
    for (const interlock of policy.interlocks) if (!known.has(JSON.stringify(interlock))) this.#impose(interlock);
  }

  /** A new gap or sum that is broken ends the leases on its points, whose fallbacks are known to meet it. */
  #impose(interlock: Interlock): void {
    const { snapshot } = this.situation();
    const broken = conflict(interlock, (id) => this.#states.get(id)?.leases[0]?.value ?? snapshot.lastKnown(id));
    if (broken === undefined) return;
    const why = `the site file changed: ${broken}`;
    for (const point of pointsOf(interlock))
      this.apply(point, { type: 'ended', ends: ({ writer }) => !isProtection(writer), why });
  }

  /** For use at once: it sees later changes of state. */
  situation(): Situation {
    const { latest, clock } = this.#parts;
    return { policy: this.policy, states: this.#states, faults: this.faults, snapshot: latest.view(clock.now()) };
  }

  apply(point: PointId, event: PointEvent): Notice | undefined {
    const [limit, before] = [this.policy.limits.get(point), this.#states.get(point)];
    if (!limit || !before) return undefined;
    const { state, notice } = step(limit, before, event);
    if (state !== before) this.#states.set(point, state);
    return notice;
  }

  commit(record: AuditRecord): Promise<void> {
    const { clock, commit } = this.#parts;
    // A new limit may owe a fallback where the old one held its value.
    const points =
      record.cause === 'reload'
        ? [...this.#states].filter(([, state]) => isTaken(state)).map(([point]) => point)
        : record.writes.map(({ point }) => point);
    const states = points.flatMap((point): [PointId, SavedPoint][] => {
      const [limit, state] = [this.policy.limits.get(point), this.#states.get(point)];
      if (!limit || !state || record.mode !== modeOf(this.policy, point)) return [];
      const saved = save(limit, state, clock.now());
      return [[point, { ...saved, owed: saved.owed && record.mode === 'live' }]];
    });
    return commit(record, states);
  }
}
