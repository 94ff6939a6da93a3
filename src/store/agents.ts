import type { Database } from 'better-sqlite3';
import type { Checkpoint, SavedState } from '../core/agent-store.ts';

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
  return {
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
  };
}
