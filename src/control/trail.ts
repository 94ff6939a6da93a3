import { formatDuration } from '../core/duration.ts';
import type { Events } from '../core/events.ts';
import type { Log, LogLevel } from '../core/log.ts';
import { formatValue, type PointId, sameValue, type Value } from '../core/point.ts';
import type { AuditRecord, WriteResult } from '../core/proposal.ts';
import type { Ledger } from './ledger.ts';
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
  async close(record: AuditRecord, before: ReadonlyMap<PointId, Value | undefined> = new Map()): Promise<AuditRecord> {
    for (const write of record.writes) {
      if (write.outcome === 'unknown' || write.outcome === 'mismatch') this.#unknown.set(write.point, record);
      this.#logWrite(record, write, before.get(write.point));
    }
    await this.#ledger.commit(record).catch(() => undefined);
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
    const known = this.#ledger.situation().policy.points.get(point);
    const [level, text] = describe(record, write, before, known?.unit);
    // A person's request is always logged. An agent or a retry may repeat itself for days.
    const trouble = `${record.writer} ${outcome} ${record.findings.map(({ rule }) => rule)}`;
    const isRepeat = level === 'warn' && record.user === null && this.#trouble.get(point) === trouble;
    if (level === 'warn' && known) this.#trouble.set(point, trouble);
    else this.#trouble.delete(point);
    this.#log[isRepeat ? 'debug' : level](text, { id: record.id, point, writer: record.writer, outcome });
  }
}

function describe(
  record: AuditRecord,
  write: WriteResult,
  before: Value | undefined,
  unit?: string,
): [LogLevel, string] {
  const { cause, reason, findings, expires } = record;
  const { point, requested, applied, outcome, detail } = write;
  const who = record.user === null ? record.writer : `${record.writer} (${record.user})`;
  const hold = expires === null ? '' : ` for ${formatDuration(Date.parse(expires) - Date.parse(record.time))}`;
  const origin = `${cause === 'request' ? `by ${who}${hold}` : cause.replace('_', '-')}${reason ? `: ${reason}` : ''}`;
  const broken = findings
    .filter((finding) => finding.point === point)
    .map(({ rule, message }) => `${rule}: ${message}`);

  if (cause === 'manual_change') return ['info', `${point} ${reason}`];
  if (cause === 'release') return ['info', `${point} ${broken[0] ?? `released by ${who}`}`];
  if (applied === null) {
    const asked = requested === null ? '' : ` ${formatValue(requested, unit)}`;
    const why = broken.join('; ') || 'another write of the request was';
    return ['warn', `${point}${asked} ${cause === 'request' ? 'refused' : 'stays owed'} (${why}); ${origin}`];
  }
  const isChange = !sameValue(before, applied);
  const move = `${point} ${before !== undefined && isChange ? `${formatValue(before)} → ` : ''}${formatValue(applied, unit)}`;
  const clamped = broken.length > 0 ? `, clamped (${broken.join('; ')})` : '';
  const isRoutine = !isChange && cause === 'request' && record.user === null;
  if (record.mode === 'shadow')
    return [isRoutine ? 'debug' : 'info', `${move} NOT WRITTEN (shadow mode)${clamped}; ${origin}`];
  if (outcome === 'confirmed') return [isRoutine ? 'debug' : 'info', `${move} confirmed${clamped}; ${origin}`];
  return ['warn', `${move} ${outcome.replace('_', ' ')} (${detail})${clamped}; ${origin}`];
}
