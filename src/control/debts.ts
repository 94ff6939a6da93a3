import { SECOND } from '../core/duration.ts';
import type { PointId } from '../core/point.ts';
import type { AuditRecord } from '../core/proposal.ts';
import { goodValue } from '../core/sample.ts';
import { passes } from '../safety/conditions.ts';
import { planOwed } from '../safety/fallbacks.ts';
import { busyWith, type Situation, stateOf } from '../safety/situation.ts';
import type { Job } from './gate.ts';
import { owedJob } from './jobs.ts';
import type { Ledger } from './ledger.ts';
import { rejected } from './records.ts';

/** A fallback waits this long for the first readings, which may show that there is nothing to send. */
const FIRST_READING_MS = 2 * SECOND;

type Parts = {
  ledger: Ledger;
  newId(): string;
  perform(job: Job, onResult: (record: AuditRecord) => void): void;
  close(record: AuditRecord): void;
};

/** Pays what the reducer says is owed: fallbacks, and hand-backs to a weaker lease. */
export class Debts {
  readonly #parts: Parts;
  readonly #startedAt: number;
  /** Retries that never leave share one record, so that a dead device does not fill the audit trail. */
  readonly #unsentIds = new Map<string, string>();
  readonly #watchers = new Map<PointId, PromiseWithResolvers<AuditRecord | undefined>>();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#startedAt = parts.ledger.situation().snapshot.now.mono;
  }

  /** The next attempt to pay a point, or undefined where the debt ends without one. */
  nextAttempt(point: PointId): Promise<AuditRecord | undefined> {
    const watcher = this.#watchers.get(point) ?? Promise.withResolvers();
    this.#watchers.set(point, watcher);
    return watcher.promise;
  }

  step(situation: Situation, isUrgent: boolean): void {
    const isStarting = !isUrgent && situation.snapshot.now.mono - this.#startedAt < FIRST_READING_MS;
    for (const [point, { owed }] of situation.states) {
      if (owed && !(isStarting && mayBeNeedless(situation, point))) this.#pay(situation, point, !isUrgent);
    }
    for (const point of this.#watchers.keys()) {
      if (!stateOf(situation, point).owed && busyWith(situation, point) === undefined) this.#tell(point, undefined);
    }
  }

  #pay(situation: Situation, point: PointId, mayRamp: boolean): void {
    const { ledger, newId, perform, close } = this.#parts;
    const plan = planOwed(situation, point, mayRamp);
    if (!plan) return;
    const { tries = 0, isBlocked } = stateOf(situation, point).owed ?? {};

    if ('blocked' in plan) {
      ledger.apply(point, { type: 'blocked', obstacle: plan.finding.message });
      if (isBlocked) return;
      const record = rejected(owedJob(situation, newId(), [plan.blocked]).record, [plan.finding]);
      close(record);
      this.#tell(point, record);
      return;
    }
    const key = plan.writes.map((write) => write.point).join();
    const id = (tries > 0 && this.#unsentIds.get(key)) || newId();
    this.#unsentIds.delete(key);
    perform(owedJob(situation, id, plan.writes), (record) => {
      if (record.writes.every(({ outcome }) => outcome === 'not_sent')) this.#unsentIds.set(key, id);
      for (const write of record.writes) this.#tell(write.point, record);
    });
  }

  #tell(point: PointId, record: AuditRecord | undefined): void {
    this.#watchers.get(point)?.resolve(record);
    this.#watchers.delete(point);
  }
}

/** A protection that outlasts a crash must not see its heater switched off, and then wait out `min_off`. */
function mayBeNeedless(situation: Situation, point: PointId): boolean {
  const isProtected = [...situation.policy.protections.values()].some((protection) => {
    const value = goodValue(situation.snapshot, protection.point);
    const mayAct = value === undefined ? isUnheard(situation, protection.point) : passes(protection, value);
    return mayAct && Object.hasOwn(protection.write, point);
  });
  return isProtected || isUnheard(situation, point);
}

function isUnheard({ snapshot }: Situation, point: PointId): boolean {
  const sample = snapshot.sample(point);
  return sample.quality === 'bad' && sample.reason === 'no_data';
}
