import type { Database } from 'better-sqlite3';
import type { Memory, MemoryQuery } from '../core/agent-store.ts';
import { isoTime } from '../core/clock.ts';

const MEMORIES_KEPT = 1000;
const MAX_SEARCH_TERMS = 64;
/** Scripts that put no space between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu;
const UNSPACED_RUN = new RegExp(`${UNSPACED.source}+`, 'gu');

type Row = { kind: string; text: string; data: string; at: number };
type Filter = { agent: string; kind: string | null; from: number; limit: number };

export function memoryTables(db: Database) {
  const add = db.prepare('INSERT INTO memories (agent, kind, at, text, data) VALUES (?, ?, ?, ?, ?)');
  const index = db.prepare('INSERT INTO memory_words (rowid, words) VALUES (?, ?)');
  const prune = db.prepare(
    `DELETE FROM memories WHERE id IN
       (SELECT id FROM memories WHERE agent = ? ORDER BY id DESC LIMIT -1 OFFSET ${MEMORIES_KEPT})`,
  );
  const filter = 'agent = @agent AND at >= @from AND kind = coalesce(@kind, kind)';
  const newest = db.prepare<Filter, Row>(`SELECT * FROM memories WHERE ${filter} ORDER BY id DESC LIMIT @limit`);
  const best = db.prepare<Filter & { match: string }, Row>(
    `SELECT memories.* FROM memory_words CROSS JOIN memories ON id = memory_words.rowid
     WHERE memory_words MATCH @match AND ${filter} ORDER BY rank, id DESC LIMIT @limit`,
  );
  return {
    saveMemory(agent: string, { kind, text, data, time }: Memory): void {
      const { lastInsertRowid } = add.run(agent, kind, Date.parse(time), text, JSON.stringify(data ?? null));
      index.run(lastInsertRowid, text.normalize('NFKC').replace(UNSPACED, ' $& '));
      prune.run(agent);
    },

    readMemories(agent: string, { kind, search, from, limit }: MemoryQuery): Memory[] {
      const wanted = { agent, kind: kind ?? null, from, limit };
      const rows = search === undefined ? newest.all(wanted) : best.all({ ...wanted, match: anyTermOf(search) });
      return rows.map(({ kind, text, data, at }) => ({ kind, text, data: JSON.parse(data), time: isoTime(at) }));
    },
  };
}

/**
 * An FTS5 query in which nothing that was typed is syntax. Chinese is indexed by character and sought by pairs, since
 * most of its words are pairs, which SQLite's trigram tokenizer cannot find.
 */
function anyTermOf(search: string): string {
  const text = search.normalize('NFKC');
  const words = text.replace(UNSPACED, ' ').match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  const pairs = (text.match(UNSPACED_RUN) ?? []).flatMap(([...run]) =>
    run.length === 1 ? run : run.slice(1).map((character, index) => `${run[index]} ${character}`),
  );
  return `"${[...new Set([...words, ...pairs])].slice(0, MAX_SEARCH_TERMS).join('" OR "')}"`;
}
