import type { SavedState } from '../core/agent-store.ts';
import type { PointId } from '../core/point.ts';
import type { AuditRecord } from '../core/proposal.ts';
import type { StoreClient } from './client.ts';

export type RecordEntry = [record: AuditRecord, states: [PointId, object][]];

/** Under the number of records that the store thread's backlog takes. */
const MAX_HELD = 500;

/**
 * Holds records and agents' states back, and passes on only the last version of each, many at a time. It is for
 * simulated devices alone: a real write must not leave before its intent is on disk.
 */
export class Deferral {
  readonly #client: StoreClient;
  readonly #records = new Map<string, RecordEntry>();
  readonly #agents = new Map<string, SavedState>();

  constructor(client: StoreClient) {
    this.#client = client;
  }

  async saveRecord(...entry: RecordEntry): Promise<void> {
    // The points' states must reach the disk in the order in which they arose.
    this.#records.delete(entry[0].id);
    this.#records.set(entry[0].id, entry);
    if (this.#records.size >= MAX_HELD) await this.release();
  }

  async saveAgent(agent: string, saved: SavedState): Promise<void> {
    this.#agents.set(agent, saved);
  }

  /** The calls are made at once, so a read that follows sees them. The store's report tells of a failure. */
  async release(): Promise<void> {
    const calls = [...this.#agents].map((entry) => this.#client.call('save', ['saveAgent', entry]));
    if (this.#records.size > 0) calls.push(this.#client.call('saveRecords', [[...this.#records.values()]]));
    this.#records.clear();
    this.#agents.clear();
    await Promise.allSettled(calls);
  }
}
