import type { PointId } from '../core/point.ts';
import type { AuditRecord } from '../core/proposal.ts';
import type { Flush } from './batches.ts';
import { isDiskFault } from './faults.ts';
import type { Folder } from './folder.ts';

const LIMITS = { bytes: 16_000_000, records: 1000 };
/** Roughly what a batch or a counter takes in memory, besides its readings. */
const OVERHEAD_BYTES = 300;
const FLUSHES_PER_COMMIT = 30;

type States = [PointId, object][];

export type Lost = { readings: number; records: number };

/** History and audit records on their way to the disk. What it does not take waits here, and the oldest goes first. */
export class Backlog {
  readonly #onLost: (lost: Lost) => void;
  readonly #limits: typeof LIMITS;
  readonly #records = new Map<string, [AuditRecord, States]>();
  readonly #flushes: Flush[] = [];
  #bytes = 0;

  constructor(onLost: (lost: Lost) => void, limits = LIMITS) {
    this.#onLost = onLost;
    this.#limits = limits;
  }

  addRecord(record: AuditRecord, states: States): void {
    this.#records.delete(record.id);
    this.#records.set(record.id, [record, states]);
    if (this.#records.size <= this.#limits.records) return;
    // A flood of refusals must not push out a fallback, nor the state that says it is no longer owed.
    const entries = [...this.#records.values()];
    const [victim] = entries.find(([{ verdict }]) => verdict === 'rejected') ?? entries[0] ?? [record];
    this.#records.delete(victim.id);
    this.#onLost({ readings: 0, records: 1 });
  }

  addHistory(flush: Flush): void {
    if (flush.batches.length + flush.counters.size + flush.steps.length === 0 && !flush.outbox) return;
    this.#flushes.push(flush);
    this.#bytes += bytesOf(flush);
    while (this.#bytes > this.#limits.bytes && this.#flushes.length > 1) this.#dropOldest();
  }

  /** Throws where the disk does not take it all. */
  drain(folder: Pick<Folder, 'write'>): void {
    try {
      if (this.#records.size > 0) {
        folder.write(({ tables }) => {
          for (const entry of this.#records.values()) tables.saveRecord(...entry);
        });
      }
    } catch (error) {
      // A record that the database itself refuses would block all others for ever.
      if (!isDiskFault(error)) this.#records.clear();
      throw error;
    }
    this.#records.clear();
    while (this.#flushes.length > 0) {
      const some = this.#flushes.slice(0, FLUSHES_PER_COMMIT);
      try {
        folder.write(({ tables }) => {
          for (const flush of some) {
            tables.appendHistory(flush);
            tables.markOutbox(flush);
          }
        });
      } catch (error) {
        if (!isDiskFault(error)) this.#dropOldest();
        throw error;
      }
      for (const flush of this.#flushes.splice(0, some.length)) {
        this.#bytes -= bytesOf(flush);
        // This frees it now. The thread makes so little garbage that the collector would let megabytes of these gather.
        flush.readings.buffer.transfer(0);
      }
    }
  }

  #dropOldest(): void {
    const [oldest, next] = [this.#flushes.shift(), this.#flushes[0]];
    if (!oldest) return;
    this.#bytes -= bytesOf(oldest);
    this.#onLost({ readings: oldest.batches.reduce((sum, { polls }) => sum + polls, 0), records: 0 });
    if (!next) return;
    this.#bytes -= bytesOf(next);
    next.counters = new Map([...oldest.counters, ...next.counters]);
    next.steps = [...oldest.steps, ...next.steps];
    this.#bytes += bytesOf(next);
  }
}

function bytesOf({ batches, readings, counters }: Flush): number {
  const namesBytes = batches.reduce((sum, { names }) => sum + names.length, 0);
  return readings.length + namesBytes + (batches.length + counters.size) * OVERHEAD_BYTES;
}
