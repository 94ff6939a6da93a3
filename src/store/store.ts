import type { AgentStore, Checkpoint, SavedState } from '../core/agent-store.ts';
import type { CounterState } from '../core/counter.ts';
import { messageOf } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import type { PointId } from '../core/point.ts';
import type { AuditRecord, Mode } from '../core/proposal.ts';
import type { Reading } from '../core/sample.ts';
import type { LastRecords } from './audit.ts';
import { StoreClient } from './client.ts';
import type { HistorySample, StoredReading } from './history.ts';
import type { Page, Range } from './page.ts';

const FLUSH_EVERY_MS = 10_000;
/** A flood of messages flushes early, so that memory stays bounded. */
const MAX_BUFFERED_READINGS = 20_000;

/** All that the daemon keeps. History is batched; everything else is on disk when its promise resolves. */
export class Store implements AgentStore {
  /** Why the last write failed. */
  problem: string | undefined;
  droppedReadings = 0;
  readonly #client: StoreClient;
  readonly #log: Log;
  readonly #timer: NodeJS.Timeout;
  readonly #durable: boolean;
  #batch = new Map<string, StoredReading[]>();
  #counters = new Map<PointId, CounterState>();
  #buffered = 0;

  /** A store that is not `durable` never waits for the disk, which suits a simulation. */
  static async open(dataDir: string, log: Log, durable = true): Promise<Store> {
    return new Store(await StoreClient.open({ dataDir, durable }), log, durable);
  }

  private constructor(client: StoreClient, log: Log, durable: boolean) {
    this.#client = client;
    this.#log = log;
    this.#durable = durable;
    this.#timer = setInterval(() => this.#flush(), FLUSH_EVERY_MS);
  }

  addReading(device: string, { at, values, bad, stale }: Reading): void {
    const readings = this.#batch.get(device) ?? [];
    if (readings.push({ at: Math.round(at.wall), values, bad, stale }) === 1) this.#batch.set(device, readings);
    if (++this.#buffered >= MAX_BUFFERED_READINGS) this.#flush();
  }

  keepCounter(point: PointId, state: CounterState): void {
    this.#counters.set(point, state);
  }

  readCounters(): Promise<Map<PointId, CounterState>> {
    return this.#client.call('readCounters');
  }

  saveRecord(record: AuditRecord, states: [PointId, object][]): Promise<void> {
    return this.#watch(this.#client.call('saveRecord', record, states));
  }

  saveAgent(agent: string, saved: SavedState): Promise<void> {
    // The readings behind a decision must not be lost while the decision survives.
    if (this.#durable) this.#flush();
    return this.#watch(this.#client.call('saveAgent', agent, saved));
  }

  saveCheckpoint(agent: string, checkpoint: Checkpoint): Promise<void> {
    return this.#watch(this.#client.call('saveCheckpoint', agent, checkpoint));
  }

  readHistory(point: PointId, range: Range): Promise<Page<HistorySample>> {
    if (range.after === undefined) this.#flush();
    return this.#client.call('readHistory', point, range);
  }

  readAudit(point: PointId | undefined, range: Range): Promise<Page<AuditRecord>> {
    return this.#client.call('readAudit', point, range);
  }

  readRecord(id: string): Promise<AuditRecord | undefined> {
    return this.#client.call('readRecord', id);
  }

  /** The newest record that sent a write to the point, or would have in shadow mode, and the newest refusal. */
  readLastRecords(point: PointId): Promise<LastRecords> {
    return this.#client.call('readLastRecords', point);
  }

  readSetting(key: string): Promise<unknown> {
    return this.#client.call('readSetting', key);
  }

  saveSetting(key: string, value: unknown): Promise<void> {
    return this.#watch(this.#client.call('saveSetting', key, value));
  }

  readPointStates(mode: Mode): Promise<Map<PointId, unknown>> {
    return this.#client.call('readPointStates', mode);
  }

  readAgent(agent: string): Promise<SavedState | undefined> {
    return this.#client.call('readAgent', agent);
  }

  readCheckpoints(agent: string): Promise<Checkpoint[]> {
    return this.#client.call('readCheckpoints', agent);
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    this.#flush();
    await this.#client.close();
  }

  #flush(): void {
    const [batch, counters, count] = [this.#batch, this.#counters, this.#buffered];
    if (count === 0) return;
    this.#batch = new Map();
    this.#counters = new Map();
    this.#buffered = 0;
    this.#watch(this.#client.call('appendHistory', batch, counters)).catch(() => {
      this.droppedReadings += count;
    });
  }

  async #watch(write: Promise<void>): Promise<void> {
    try {
      await write;
    } catch (error) {
      if (!this.problem)
        this.#log.error(`store: cannot write (${messageOf(error)}); requests are refused until it can`);
      this.problem = messageOf(error);
      throw error;
    }
    if (this.problem) this.#log.info('store: writing again');
    this.problem = undefined;
  }
}
