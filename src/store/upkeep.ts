// Compaction, retention and the size cap. Age is running time, and order is that of arrival: no wall clock has a say.
import type { Database } from 'better-sqlite3';
import { RUNNING_TIME } from './batches.ts';
import { compactor, type Steps } from './compaction.ts';
import { decisionPruner } from './decisions.ts';
import { capOutbox } from './outbox.ts';

/** The rest of the cap is room for what arrives between two checks. */
const FILL = 0.9;
/** Batches are never dropped, so they are compacted before they take more of the cap than this. */
const BATCH_SHARE = 0.2;
const BACKLOG_SHARE = 0.3;
const DECISION_SHARE = 0.1;
const AUDIT_RECORDS_KEPT = 1000;
const ROWS_PER_STEP = 200;
const ANY_AGE = Number.NEGATIVE_INFINITY;

export type Retention = { rawMs: number; rollupsMs: number; maxBytes: number };

export type Pruned = { what: 'samples' | 'rollups' | 'records'; why: 'age' | 'size'; count: number };

/** Drops a few of the oldest rows, if they are older than this. It gives how much went, or undefined for nothing. */
type Drop = (olderThanMs: number) => number | undefined;

type Prepared = ReturnType<typeof prepare>;

/** A statement's memory is freed only by a full collection, which may be many minutes away, so each is made once. */
const preparedFor = new WeakMap<Database, Prepared>();

function prepare(db: Database) {
  const bytesOf = (pages: string): (() => number) => {
    const select = db.prepare<[], number>(
      `SELECT (${pages}) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size`,
    );
    return () => select.pluck().get() ?? 0;
  };
  return {
    ...compactor(db),
    pruneDecisions: decisionPruner(db),
    drops: dropsOf(db),
    fileBytes: bytesOf('page_count'),
    usedBytes: bytesOf('page_count - freelist_count'),
  };
}

/** With no `retention` nothing is dropped. */
export function* upkeep(db: Database, retention: Retention | undefined, report: (pruned: Pruned) => void): Steps {
  const prepared = preparedFor.get(db) ?? prepare(db);
  preparedFor.set(db, prepared);
  const { isDue, round, sweep, pruneDecisions } = prepared;
  if (retention) capOutbox(db, retention.maxBytes * BACKLOG_SHARE);
  const isRoundDue = isDue((retention?.maxBytes ?? Number.POSITIVE_INFINITY) * BATCH_SHARE);
  while (retention && pruneDecisions(retention.rawMs, retention.maxBytes * DECISION_SHARE)) yield;
  // Pruning goes on during a round, so that the segments take the place of old ones.
  const prune = retention && pruner(db, prepared, retention, report);
  for (const _ of isRoundDue ? round() : sweep()) {
    yield;
    while (prune?.oldHistory()) yield;
  }
  // A round leaves megabytes outside the heap that only a full collection frees, and V8 would wait several rounds.
  if (isRoundDue) globalThis.gc?.();
  while (prune && (prune.expired() || prune.overCap() || prune.shrink())) yield;
}

function pruner(db: Database, prepared: Prepared, retention: Retention, report: (pruned: Pruned) => void) {
  const { drops, fileBytes, usedBytes } = prepared;
  const { rawMs, rollupsMs, maxBytes } = retention;
  const isOver = (): boolean => usedBytes() > maxBytes * FILL;

  function drop(what: Pruned['what'], olderThanMs: number): boolean {
    const count = db.transaction(drops[what])(olderThanMs);
    if (count !== undefined) report({ what, why: olderThanMs === ANY_AGE ? 'size' : 'age', count });
    return count !== undefined;
  }

  return {
    expired: (): boolean => drop('samples', rawMs) || drop('rollups', rollupsMs),
    oldHistory: (): boolean => isOver() && drop('samples', ANY_AGE),
    overCap: (): boolean =>
      isOver() && (drop('samples', ANY_AGE) || drop('rollups', ANY_AGE) || drop('records', ANY_AGE)),

    /** Free pages are used again, so they go back to the disk only where the file is over its cap. */
    shrink(): boolean {
      const before = fileBytes();
      if (before > maxBytes) db.exec(`PRAGMA incremental_vacuum(${ROWS_PER_STEP})`);
      return fileBytes() < before;
    },
  };
}

function dropsOf(db: Database): Record<Pruned['what'], Drop> {
  const segment = db.prepare<[number], number>(
    `DELETE FROM segments WHERE id = (SELECT min(id) FROM segments) AND ${RUNNING_TIME} - ran_ms > ? RETURNING count`,
  );
  const period = db.prepare<[number], number>(
    `DELETE FROM periods WHERE start = (SELECT start FROM periods ORDER BY ran_ms LIMIT 1) AND ${RUNNING_TIME} - ran_ms > ?
     RETURNING start`,
  );
  const rollups = db.prepare('DELETE FROM rollup_rows WHERE start = ?');
  const records = db.prepare(
    `DELETE FROM audit WHERE rowid IN (SELECT rowid FROM audit
       WHERE rowid <= (SELECT max(rowid) FROM audit) - ${AUDIT_RECORDS_KEPT} ORDER BY rowid LIMIT ${ROWS_PER_STEP})`,
  );
  return {
    samples: (olderThanMs) => segment.pluck().get(olderThanMs),
    rollups(olderThanMs) {
      const start = period.pluck().get(olderThanMs);
      return start === undefined ? undefined : rollups.run(start).changes;
    },
    records: () => records.run().changes || undefined,
  };
}
