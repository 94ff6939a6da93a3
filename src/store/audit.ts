import type { Database } from 'better-sqlite3';
import { isoTime } from '../core/clock.ts';
import type { PointId } from '../core/point.ts';
import { ALREADY_HELD, type AuditRecord, type Mode, type WriteResult } from '../core/proposal.ts';
import { nextOf, type Page, type Position, type Range, startOf } from './page.ts';

const ROWS_PER_PAGE = 1000;

export type LastRecords = { write?: AuditRecord; refusal?: AuditRecord };

type Kind = keyof LastRecords;

type Row = Position &
  Omit<AuditRecord, 'time' | 'expires' | 'findings' | 'writes'> & {
    expires_at: number | null;
    findings: string;
    writes: string;
  };

/** The audit trail, and the points' states that are committed with its records. */
export function auditTable(db: Database) {
  const upsert = db.prepare(
    `INSERT INTO audit VALUES
       (@id, @at, @cause, @writer, @user, @reason, @mode, @verdict, @outcome, @expires_at, @findings, @writes)
     ON CONFLICT (id) DO UPDATE SET at = @at, cause = @cause, reason = @reason, verdict = @verdict, outcome = @outcome,
       expires_at = @expires_at, findings = @findings, writes = @writes`,
  );
  const saveState = db.prepare('REPLACE INTO point_state VALUES (?, ?, ?)');
  const states = db.prepare<[Mode], { point: PointId; state: string }>('SELECT * FROM point_state WHERE mode = ?');
  const byId = db.prepare<[string], Row>('SELECT rowid AS row, * FROM audit WHERE id = ?');
  const page = db.prepare<[number, number], Row>(
    `SELECT rowid AS row, * FROM audit WHERE (at, rowid) > (?, ?) ORDER BY at, rowid LIMIT ${ROWS_PER_PAGE}`,
  );
  const unmark = db.prepare('DELETE FROM audit_points WHERE id = ? AND point = ? AND kind IS NOT ?');
  const mark = db.prepare('INSERT OR IGNORE INTO audit_points (id, point, kind) VALUES (?, ?, ?)');
  const newest = db.prepare<[PointId, Kind], Row>(
    `SELECT rowid AS row, * FROM audit
     WHERE id = (SELECT id FROM audit_points WHERE point = ? AND kind = ? ORDER BY seq DESC LIMIT 1)`,
  );

  function last(point: PointId, kind: Kind): AuditRecord | undefined {
    const row = newest.get(point, kind);
    return row && recordOf(row);
  }

  function kindOf({ id, mode, verdict }: AuditRecord, { point, applied, outcome, detail }: WriteResult): Kind | null {
    if (verdict === 'rejected') return 'refusal';
    if (applied === null || detail === ALREADY_HELD || !['accepted', 'clamped'].includes(verdict)) return null;
    if (mode === 'live') return outcome === 'not_sent' ? null : 'write';
    // In shadow mode a renewal shows only by repeating the value that would have been written.
    const before = last(point, 'write');
    const isRepeat = before?.writes.some((write) => write.point === point && write.applied === applied);
    return isRepeat && before?.mode === mode && before.id !== id ? null : 'write';
  }

  return {
    saveRecord(whole: AuditRecord, pointStates: [PointId, object][]): void {
      const { time, expires, findings, writes, ...record } = whole;
      upsert.run({
        ...record,
        at: Date.parse(time),
        expires_at: expires === null ? null : Date.parse(expires),
        findings: JSON.stringify(findings),
        writes: JSON.stringify(writes),
      });
      for (const write of writes) {
        const kind = kindOf(whole, write);
        unmark.run(record.id, write.point, kind);
        if (kind) mark.run(record.id, write.point, kind);
      }
      for (const [point, state] of pointStates) saveState.run(record.mode, point, JSON.stringify(state));
    },

    readPointStates(mode: Mode): Map<PointId, unknown> {
      return new Map(states.all(mode).map(({ point, state }) => [point, JSON.parse(state)]));
    },

    readRecord(id: string): AuditRecord | undefined {
      const row = byId.get(id);
      return row && recordOf(row);
    },

    readLastRecords: (point: PointId): LastRecords => ({
      write: last(point, 'write'),
      refusal: last(point, 'refusal'),
    }),

    readAudit(point: PointId | undefined, range: Range): Page<AuditRecord> {
      const { at, row } = startOf(range);
      const rows = page.all(at, row);
      const items = rows.map(recordOf).filter(({ writes }) => !point || writes.some((write) => write.point === point));
      return { items, next: nextOf(rows, ROWS_PER_PAGE) };
    },
  };
}

function recordOf({ row: _, id, at, expires_at, findings, writes, ...rest }: Row): AuditRecord {
  const expires = expires_at === null ? null : isoTime(expires_at);
  return { id, time: isoTime(at), ...rest, expires, findings: JSON.parse(findings), writes: JSON.parse(writes) };
}
