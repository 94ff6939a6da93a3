import type { Delivery, Permit, Writer } from '../core/driver.ts';
import { messageOf } from '../core/errors.ts';
import { ALREADY_HELD, type AuditRecord, type JudgedWrite, type Write, type WriteResult } from '../core/proposal.ts';
import type { Flight } from '../safety/point-state.ts';
import { currentValue, type Situation, stateOf } from '../safety/situation.ts';
import type { Ledger } from './ledger.ts';
import { overall, rejected } from './records.ts';

/** Writes that the envelope has passed, in their order. `record.writes` has the same order. */
export type Job = {
  record: AuditRecord;
  writes: (JudgedWrite & Pick<Flight, 'lease' | 'spender' | 'paying'>)[];
  /** A fallback or a protection is what makes the plant safe, so it goes ahead with no disk. */
  isVital: boolean;
  recheck(situation: Situation, write: Write): string | undefined;
};

const SHADOW: Delivery = { outcome: 'not_sent', detail: 'shadow mode' };
const UNCHANGED: Delivery = { outcome: 'confirmed', detail: ALREADY_HELD };
const ABANDONED: Delivery = { outcome: 'not_sent', detail: 'the write before it was not confirmed' };

/** The one way to the world: it alone holds the drivers' writers, and it alone makes a permit. */
export class Gate {
  readonly #ledger: Ledger;
  readonly #writers: ReadonlyMap<string, Writer>;

  constructor(ledger: Ledger, writers: ReadonlyMap<string, Writer>) {
    this.#ledger = ledger;
    this.#writers = writers;
  }

  /** Takes the points at once, puts the intent on disk, then writes and reads back. The caller stores the result. */
  async perform(job: Job): Promise<AuditRecord> {
    const { record, writes } = job;
    const situation = this.#ledger.situation();
    for (const { point, needed: _, ...write } of writes) {
      const current = currentValue(situation, point);
      const flight = { ...write, id: record.id, at: situation.snapshot.now.mono, isBlind: current === undefined };
      // A protection acts with no fresh reading too, and must still have a value to restore.
      const known = current ?? situation.snapshot.lastKnown(point);
      // Shadow mode owes nothing, so there any value will do.
      const before = record.mode === 'shadow' ? (known ?? write.value) : known;
      this.#ledger.apply(point, { type: 'sending', flight, before });
    }
    if (record.mode === 'shadow') {
      // Shadow mode carries on as though the device had taken the value.
      for (const write of writes) this.#settle(write, { outcome: 'confirmed' });
      return { ...record, writes: record.writes.map((write) => ({ ...write, ...SHADOW })) };
    }

    try {
      await this.#ledger.commit(intent(record));
    } catch (error) {
      if (!job.isVital) return this.#refuse(job, `the audit trail cannot be written: ${messageOf(error)}`);
    }
    const results: WriteResult[] = [];
    for (const [index, write] of writes.entries()) {
      const delivery = overall(results) === 'confirmed' ? await this.#deliver(job, write) : ABANDONED;
      this.#settle(write, delivery);
      results.push({ ...(record.writes[index] as WriteResult), ...delivery });
    }
    const isHeld = writes.some(({ point, lease }) => lease && stateOf(situation, point).leases.includes(lease));
    return { ...record, outcome: overall(results), expires: isHeld ? record.expires : null, writes: results };
  }

  async #deliver(job: Job, write: JudgedWrite): Promise<Delivery> {
    if (!write.needed) return UNCHANGED;
    const point = this.#ledger.policy.points.get(write.point);
    const writer = point && this.#writers.get(point.device);
    if (!writer) return { outcome: 'not_sent', detail: 'its device is not open' };
    const objection = (): string | undefined => job.recheck(this.#ledger.situation(), write);
    try {
      return await writer.write({ name: point.name, value: write.value, objection } as Permit);
    } catch (error) {
      return { outcome: 'unknown', detail: `its driver failed: ${messageOf(error)}` };
    }
  }

  #settle({ point }: Write, delivery: Delivery): void {
    this.#ledger.apply(point, { type: 'settled', ...delivery, now: this.#ledger.situation().snapshot.now.mono });
  }

  #refuse({ record, writes }: Job, message: string): AuditRecord {
    for (const write of writes) this.#settle(write, { outcome: 'not_sent' });
    const findings = writes.map(({ point }) => ({ rule: 'store', point, message }));
    return rejected(record, findings);
  }
}

/** What the audit trail must say if the process dies before it learns more. */
function intent(record: AuditRecord): AuditRecord {
  return { ...record, outcome: 'unknown', writes: record.writes.map((write) => ({ ...write, outcome: 'unknown' })) };
}
