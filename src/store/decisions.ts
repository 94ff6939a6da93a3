import type { Database } from 'better-sqlite3';
import type { Decision, RunFacts } from '../core/decision.ts';
import type { AuditRecord } from '../core/proposal.ts';
import { RUNNING_TIME } from './batches.ts';
import { nextOf, type Page, type Position, type Range, startOf } from './page.ts';

const ROWS_PER_PAGE = 200;

/** A proposal that the audit trail does not hold has only its id. */
export type Proposal = { id: string } & Partial<
  Pick<AuditRecord, 'mode' | 'verdict' | 'outcome' | 'findings' | 'writes'>
>;

export type DecisionRecord = Decision & Omit<RunFacts, 'proposals'> & { proposals: Proposal[] };

export function decisionsTable(db: Database, readRecord: (id: string) => AuditRecord | undefined) {
  const add = db.prepare(
    `INSERT INTO decisions (agent, at, ran_ms, total_bytes, decision) VALUES (@agent, @at, ${RUNNING_TIME},
       coalesce((SELECT total_bytes FROM decisions ORDER BY seq DESC LIMIT 1), 0) + octet_length(@json), @json)`,
  );
  const select = db.prepare<[string, number, number], Position & { decision: string }>(
    `SELECT seq AS row, at, decision FROM decisions WHERE agent = ? AND (at, seq) > (?, ?)
     ORDER BY at, seq LIMIT ${ROWS_PER_PAGE}`,
  );

  function readBareDecisions(agent: string, range: Range): Page<Decision & RunFacts> {
    const { at, row } = startOf(range);
    const rows = select.all(agent, at, row);
    return { items: rows.map(({ decision }) => JSON.parse(decision)), next: nextOf(rows, ROWS_PER_PAGE) };
  }

  function proposal(id: string): Proposal {
    const { mode, verdict, outcome, findings, writes } = readRecord(id) ?? {};
    return { id, mode, verdict, outcome, findings, writes };
  }

  return {
    saveDecisions(decisions: (Decision & RunFacts)[]): void {
      for (const decision of decisions)
        add.run({ agent: decision.agent, at: Date.parse(decision.time), json: JSON.stringify(decision) });
    },

    readBareDecisions,

    /** Verdicts come from the audit trail, so they are the latest, and are written only once. */
    readDecisions(agent: string, range: Range): Page<DecisionRecord> {
      const { items, next } = readBareDecisions(agent, range);
      return { items: items.map((decision) => ({ ...decision, proposals: decision.proposals.map(proposal) })), next };
    },
  };
}

/** Gives a step that drops a few of the oldest decisions, and says whether it found any too old or past the size. */
export function decisionPruner(db: Database): (keepMs: number, maxBytes: number) => boolean {
  const drop = db.prepare(
    `DELETE FROM decisions WHERE seq IN (SELECT seq FROM decisions ORDER BY seq LIMIT ${ROWS_PER_PAGE})
     AND (${RUNNING_TIME} - ran_ms > ? OR (SELECT total_bytes FROM decisions ORDER BY seq DESC LIMIT 1) - total_bytes > ?)`,
  );
  return (keepMs, maxBytes) => drop.run(keepMs, maxBytes).changes > 0;
}
