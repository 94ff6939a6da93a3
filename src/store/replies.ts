import type { Database } from 'better-sqlite3';

const REPLIES_KEPT = 10_000;

export function repliesTable(db: Database) {
  const read = db.prepare<[string, string], string>('SELECT reply FROM replies WHERE kind = ? AND id = ?').pluck();
  const save = db.prepare('REPLACE INTO replies (kind, id, reply) VALUES (?, ?, ?)');
  const prune = db.prepare(`DELETE FROM replies WHERE seq <= (SELECT max(seq) FROM replies) - ${REPLIES_KEPT}`);
  return {
    readReply(kind: string, id: string): object | undefined {
      const reply = read.get(kind, id);
      return reply === undefined ? undefined : JSON.parse(reply);
    },

    saveReply(kind: string, id: string, reply: object): void {
      save.run(kind, id, JSON.stringify(reply));
      prune.run();
    },
  };
}
