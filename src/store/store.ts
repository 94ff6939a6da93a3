import { isDeepStrictEqual } from 'node:util';
import type { AgentStore, Checkpoint, Memory, MemoryQuery, SavedState } from '../core/agent-store.ts';
import type { Clock } from '../core/clock.ts';
import type { CounterState } from '../core/counter.ts';
import type { Decision, RunFacts } from '../core/decision.ts';
import { formatDuration } from '../core/duration.ts';
import type { Log } from '../core/log.ts';
import type { PointId } from '../core/point.ts';
import type { AuditRecord, Mode } from '../core/proposal.ts';
import type { Reading } from '../core/sample.ts';
import type { Report as MessageReport, OutboxState, OutboxStore, Span } from '../core/telemetry.ts';
import type { LastRecords } from './audit.ts';
import { NotSent, StoreClient } from './client.ts';
import type { Tables } from './database.ts';
import type { DecisionRecord } from './decisions.ts';
import { Deferral } from './deferral.ts';
import type { Aggregate, Grouping, HistorySample } from './history.ts';
import { Intake } from './intake.ts';
import type { Keeper, Read, Save } from './keeper.ts';
import type { Page, Range } from './page.ts';
import { Report } from './report.ts';
import type { Retention } from './upkeep.ts';

const FLUSH_EVERY_MS = 10_000;
/** A flood of messages flushes early, so that memory stays bounded. */
const MAX_BUFFERED_READINGS = 20_000;
const MAX_BUFFERED_DECISIONS = 200;

/** All that the daemon keeps. History is batched; everything else is on disk when its promise resolves. */
export class Store implements AgentStore, OutboxStore {
  /** What SCADA is owed. It goes to disk with the readings. */
  outbox: (() => OutboxState | undefined) | undefined;
  firstKept = 0;
  #storedOutbox: OutboxState | undefined;
  readonly report: Report;
  readonly #client: StoreClient;
  readonly #intake: Intake;
  readonly #timer: NodeJS.Timeout;
  readonly #durable: boolean;
  #deferral: Deferral | undefined;
  readonly #decisions: (Decision & RunFacts)[] = [];

  /**
   * It opens on a full or read-only disk too, with `problem` set. A store that is not `durable` never waits for the
   * disk and neither compacts nor prunes, which suits a simulation. `clock` is the one that dates the readings.
   */
  static async open(dataDir: string, log: Log, durable: boolean, clock: Clock): Promise<Store> {
    const report = new Report(log);
    const client = new StoreClient({ dataDir, durable }, report);
    await client.opened;
    const intake = new Intake(clock, (stepMs) => {
      const step = `${formatDuration(Math.abs(stepMs))} ${stepMs > 0 ? 'ahead' : 'back'}`;
      log.warn(`store: the clock stepped ${step}; this run's earlier history is flagged`);
    });
    return new Store(client, report, intake, durable);
  }

  private constructor(client: StoreClient, report: Report, intake: Intake, durable: boolean) {
    this.report = report;
    this.#client = client;
    this.#intake = intake;
    this.#durable = durable;
    this.#timer = setInterval(() => this.#flushSoon(), FLUSH_EVERY_MS);
  }

  /** Why writes fail. */
  get problem(): string | undefined {
    return this.report.problem;
  }

  get isDeferred(): boolean {
    return this.#deferral !== undefined;
  }

  /** From now on, records are written in batches, and at the latest by a read or a flush. */
  defer(): void {
    this.#deferral = new Deferral(this.#client);
  }

  /** Nothing is pruned before this is called. */
  retain(retention: Retention): void {
    this.#client.call('retain', [retention]).catch(() => undefined);
  }

  addReading(device: string, reading: Reading, report?: MessageReport): void {
    this.#intake.add(device, reading, report);
    if (this.#intake.readings >= MAX_BUFFERED_READINGS) this.#flushSoon();
  }

  /** It goes to disk with the next history. */
  addDecision(decision: Decision & RunFacts): void {
    if (this.#decisions.push(decision) >= MAX_BUFFERED_DECISIONS) this.#flushSoon();
  }

  keepCounter(point: PointId, state: CounterState): void {
    this.#intake.keepCounter(point, state);
  }

  /** Writes the buffered history now. */
  async flush(): Promise<void> {
    // The report tells of a failure.
    if (this.#decisions.length > 0) this.#save('saveDecisions', this.#decisions.splice(0)).catch(() => undefined);
    void this.#deferral?.release();
    const { readings, samples } = this.#intake;
    const outbox = this.outbox?.();
    // A backlog holds back the readings that are no message too, so each flush of them needs its mark.
    const isHeldBack = readings > 0 && Object.values(outbox?.channels ?? {}).some(({ owed }) => owed.length > 0);
    const isNews = isHeldBack || !isDeepStrictEqual(outbox, this.#storedOutbox);
    const flush = { ...this.#intake.take(), outbox: isNews ? outbox : undefined };
    try {
      const done = await this.#client.call('flush', [flush], this.#durable ? samples : 0, [flush.readings.buffer]);
      [this.firstKept, this.#storedOutbox] = [(done as ReturnType<Keeper['flush']>).firstKept, outbox];
    } catch (error) {
      if (error instanceof NotSent && readings > 0) this.report.hear({ type: 'lost', readings, records: 0 });
      if (error instanceof NotSent) this.#intake.keepRestOf(flush);
      throw error;
    }
  }

  /** Where this rejects for the disk, the record's latest version is still written once the disk heals. */
  async saveRecord(record: AuditRecord, states: [PointId, object][]): Promise<void> {
    if (this.#deferral) return this.#deferral.saveRecord(record, states);
    try {
      await this.#client.call('saveRecord', [record, states]);
    } catch (error) {
      if (error instanceof NotSent) this.report.hear({ type: 'lost', readings: 0, records: 1 });
      throw error;
    }
  }

  saveAgent(agent: string, saved: SavedState): Promise<void> {
    // The readings behind a decision must not be lost while the decision survives.
    if (this.#durable) this.#flushSoon();
    return this.#save('saveAgent', agent, saved);
  }

  saveCheckpoint(agent: string, checkpoint: Checkpoint): Promise<void> {
    return this.#save('saveCheckpoint', agent, checkpoint);
  }

  saveMemory(agent: string, memory: Memory): Promise<void> {
    return this.#save('saveMemory', agent, memory);
  }

  readMemories(agent: string, query: MemoryQuery): Promise<Memory[]> {
    return this.#read('readMemories', agent, query);
  }

  saveJournal(books: ReadonlyMap<string, object[]>): Promise<void> {
    return this.#save('saveJournal', books);
  }

  readJournal(book: string): Promise<object[]> {
    return this.#read('readJournal', book);
  }

  saveForgotten(agent: string): Promise<void> {
    return this.#save('saveForgotten', agent);
  }

  saveSetting(key: string, value: unknown): Promise<void> {
    return this.#save('saveSetting', key, value);
  }

  saveReply(kind: string, id: string, reply: object): Promise<void> {
    return this.#save('saveReply', kind, id, reply);
  }

  readReply(kind: string, id: string): Promise<object | undefined> {
    return this.#read('readReply', kind, id);
  }

  readHistory(point: PointId, range: Range): Promise<Page<HistorySample>> {
    if (range.after === undefined) this.#flushSoon();
    return this.#read('readHistory', point, range);
  }

  readAggregates(point: PointId, range: Range, grouping: Grouping): Promise<Page<Aggregate>> {
    if (range.after === undefined) this.#flushSoon();
    return this.#read('readAggregates', point, range, grouping);
  }

  readOutbox(): Promise<OutboxState> {
    return this.#read('readOutbox');
  }

  readTelemetry(span: Span): ReturnType<OutboxStore['readTelemetry']> {
    return this.#read('readTelemetry', span);
  }

  readCounters(): Promise<Map<PointId, CounterState>> {
    return this.#read('readCounters');
  }

  readAudit(point: PointId | undefined, range: Range): Promise<Page<AuditRecord>> {
    return this.#read('readAudit', point, range);
  }

  readDecisions(agent: string, range: Range): Promise<Page<DecisionRecord>> {
    if (range.after === undefined) this.#flushSoon();
    return this.#read('readDecisions', agent, range);
  }

  readBareDecisions(agent: string, range: Range): Promise<Page<Decision & RunFacts>> {
    return this.#read('readBareDecisions', agent, range);
  }

  readRecord(id: string): Promise<AuditRecord | undefined> {
    return this.#read('readRecord', id);
  }

  /** The newest record that sent a write to the point, or would have in shadow mode, and the newest refusal. */
  readLastRecords(point: PointId): Promise<LastRecords> {
    return this.#read('readLastRecords', point);
  }

  readSetting(key: string): Promise<unknown> {
    return this.#read('readSetting', key);
  }

  readPointStates(mode: Mode): Promise<Map<PointId, unknown>> {
    return this.#read('readPointStates', mode);
  }

  readAgent(agent: string): Promise<SavedState | undefined> {
    return this.#read('readAgent', agent);
  }

  readCheckpoints(agent: string): Promise<Checkpoint[]> {
    return this.#read('readCheckpoints', agent);
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    this.#flushSoon();
    await this.#client.close();
  }

  /** The report tells of a failure. */
  #flushSoon(): void {
    this.flush().catch(() => undefined);
  }

  #read<Name extends Read>(method: Name, ...args: Parameters<Tables[Name]>): Promise<ReturnType<Tables[Name]>> {
    void this.#deferral?.release();
    return this.#client.call('read', [method, args]) as Promise<ReturnType<Tables[Name]>>;
  }

  async #save<Name extends Save>(method: Name, ...args: Parameters<Tables[Name]>): Promise<void> {
    await this.#client.call('save', [method, args]);
  }
}
