import type { Database } from 'better-sqlite3';
import { type Checkpoint, JOURNAL_LINES_KEPT, type SavedState } from '../core/agent-store.ts';
import { memoryTables } from './memories.ts';

const AUTOMATIC_CHECKPOINTS_KEPT = 7;

export function agentTables(db: Database) {
  const readState = db.prepare<[string], SavedState>('SELECT saved_at, state FROM agent_state WHERE agent = ?');
  const saveState = db.prepare('REPLACE INTO agent_state VALUES (?, ?, ?)');
  const list = db.prepare<[string], SavedState & { name: string; automatic: number }>(
    'SELECT name, automatic, saved_at, state FROM checkpoints WHERE agent = ? ORDER BY rowid DESC',
  );
  const add = db.prepare('REPLACE INTO checkpoints VALUES (?, ?, ?, ?, ?)');
  const prune = db.prepare(
    `DELETE FROM checkpoints WHERE rowid IN (SELECT rowid FROM checkpoints WHERE agent = ? AND automatic
     ORDER BY rowid DESC LIMIT -1 OFFSET ${AUTOMATIC_CHECKPOINTS_KEPT})`,
  );
  const readBook = db.prepare<[string], string>('SELECT line FROM journal WHERE book = ? ORDER BY seq').pluck();
  const addLine = db.prepare('INSERT INTO journal (book, line) VALUES (?, ?)');
  const trimBook = db.prepare(
    `DELETE FROM journal WHERE seq IN
       (SELECT seq FROM journal WHERE book = ? ORDER BY seq DESC LIMIT -1 OFFSET ${JOURNAL_LINES_KEPT})`,
  );
  return {
    ...memoryTables(db),

    readAgent: (agent: string): SavedState | undefined => readState.get(agent),

    saveAgent(agent: string, { saved_at, state }: SavedState): void {
      saveState.run(agent, saved_at, state);
    },

    readCheckpoints: (agent: string): Checkpoint[] =>
      list.all(agent).map((row) => ({ ...row, automatic: row.automatic === 1 })),

    saveCheckpoint(agent: string, { name, automatic, saved_at, state }: Checkpoint): void {
      add.run(agent, name, Number(automatic), saved_at, state);
      prune.run(agent);
    },

    readJournal: (book: string): object[] => readBook.all(book).map((line) => JSON.parse(line)),

    saveJournal(books: ReadonlyMap<string, object[]>): void {
      for (const [book, lines] of books) {
        for (const line of lines) addLine.run(book, JSON.stringify(line));
        trimBook.run(book);
      }
    },

    saveForgotten(agent: string): void {
      for (const table of ['agent_state', 'checkpoints', 'memories']) {
        db.prepare(`DELETE FROM ${table} WHERE agent = ?`).run(agent);
      }
      db.prepare('DELETE FROM journal WHERE book = ?').run(agent);
    },
  };
}
