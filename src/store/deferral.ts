import type { PointId } from '../core/point.ts';
import type { AuditRecord } from '../core/proposal.ts';
import type { StoreClient } from './client.ts';

export type RecordEntry = [record: AuditRecord, states: [PointId, object][]];

/** Under the number of records that the store thread's backlog takes. */
const MAX_HELD = 500;

/**
 * Holds records and points' states back, and passes on only the last version of each, many at a time. It is for
 * simulated devices alone: a real write must not leave before its intent is on disk.
 */
export class Deferral {
  readonly #client: StoreClient;
  readonly #records = new Map<string, RecordEntry>();

  constructor(client: StoreClient) {
    this.#client = client;
  }

  async saveRecord(...entry: RecordEntry): Promise<void> {
    // The points' states must reach the disk in the order in which they arose.
    this.#records.delete(entry[0].id);
    this.#records.set(entry[0].id, entry);
    if (this.#records.size >= MAX_HELD) await this.release();
  }

  /** The call is made at once, so a read that follows sees it. The store's report tells of a failure. */
  async release(): Promise<void> {
    if (this.#records.size === 0) return;
    const entries = withLastStates([...this.#records.values()]);
    this.#records.clear();
    await this.#client.call('saveRecords', [entries]).catch(() => undefined);
  }
}

/** A batch is one commit, so a state that a later one replaces would never be seen. */
function withLastStates(entries: RecordEntry[]): RecordEntry[] {
  const last = { live: new Map<PointId, object>(), shadow: new Map<PointId, object>() };
  for (const [{ mode }, states] of entries) for (const [point, state] of states) last[mode].set(point, state);
  return entries.map(([record, states]) => [
    record,
    states.filter(([point, state]) => last[record.mode].get(point) === state),
  ]);
}
