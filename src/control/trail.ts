import type { Events } from '../core/events.ts';
import type { Log } from '../core/log.ts';
import type { PointId, Value } from '../core/point.ts';
import type { AuditRecord, WriteResult } from '../core/proposal.ts';
import type { Ledger } from './ledger.ts';
import { logLine } from './log-line.ts';
import { overall } from './records.ts';

/** Where finished records go: to disk, to the log and to whoever listens. */
export class Trail {
  readonly #ledger: Ledger;
  readonly #events: Events;
  readonly #log: Log;
  /** The last record of each point that left and was not confirmed, which a later reading may still confirm. */
  readonly #unknown = new Map<PointId, AuditRecord>();
  /** The last trouble logged for each point, so that a retry which ends the same way stays quiet. */
  readonly #trouble = new Map<PointId, string>();

  constructor(ledger: Ledger, events: Events, log: Log) {
    this.#ledger = ledger;
    this.#events = events;
    this.#log = log;
  }

  /** `before` holds the points' values from before the writes. It never rejects: the store reports its own trouble. */
  async close(
    record: AuditRecord,
    before: ReadonlyMap<PointId, Value | undefined> = new Map(),
    onUnsaved: (error: unknown) => void = () => undefined,
  ): Promise<AuditRecord> {
    for (const write of record.writes) {
      if (write.outcome === 'unknown' || write.outcome === 'mismatch') this.#unknown.set(write.point, record);
      this.#logWrite(record, write, before.get(write.point));
    }
    await this.#ledger.commit(record).catch(onUnsaved);
    this.#events.emit('record', record);
    return record;
  }

  async confirmLate(point: PointId, id: string): Promise<void> {
    const record = this.#unknown.get(point);
    if (record?.id !== id) return;
    this.#unknown.delete(point);
    this.#trouble.delete(point);
    const writes = record.writes.map(
      (write): WriteResult =>
        write.point === point
          ? { ...write, outcome: 'confirmed', detail: `late, after it had ended as ${write.outcome}` }
          : write,
    );
    this.#log.info(`${point}: the write by ${record.writer} was confirmed late`, { id, point });
    await this.#ledger.commit({ ...record, writes, outcome: overall(writes) }).catch(() => undefined);
  }

  #logWrite(record: AuditRecord, write: WriteResult, before: Value | undefined): void {
    const { point, outcome } = write;
    const known = this.#ledger.policy.points.get(point);
    const [level, text] = logLine(record, write, before, known?.unit);
    // A person's request is always logged. An agent or a retry may repeat itself for days.
    const trouble = `${record.writer} ${outcome} ${record.findings.map(({ rule }) => rule)}`;
    const isRepeat = level === 'warn' && record.user === null && this.#trouble.get(point) === trouble;
    if (level === 'warn' && known) this.#trouble.set(point, trouble);
    else this.#trouble.delete(point);
    this.#log[isRepeat ? 'debug' : level](text, { id: record.id, point, writer: record.writer, outcome });
  }
}
