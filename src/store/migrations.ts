import type { Database } from 'better-sqlite3';
import { Failure } from '../core/errors.ts';

/** "GWdn", in the file's header. */
const APPLICATION_ID = 0x4757646e;

/** Entry N takes format N to N + 1. A released entry is never edited: a change is a new one. Times are Unix ms. */
const MIGRATIONS: readonly string[] = [
  `CREATE TABLE batches (
     seq INTEGER PRIMARY KEY AUTOINCREMENT, device TEXT NOT NULL, era INTEGER NOT NULL,
     first_at INTEGER NOT NULL, last_at INTEGER NOT NULL, ran_ms INTEGER NOT NULL,
     count INTEGER NOT NULL, name_list INTEGER NOT NULL, parcel INTEGER NOT NULL,
     start INTEGER NOT NULL, -- counts the bytes of the batches before it
     bytes INTEGER NOT NULL
   ) STRICT; -- with no index by device, which would rewrite a page for each device at each flush
   CREATE TABLE name_lists (id INTEGER PRIMARY KEY, names TEXT NOT NULL UNIQUE) STRICT;
   CREATE TABLE parcels (
     id INTEGER PRIMARY KEY, -- the start of its first batch
     readings BLOB NOT NULL
   ) STRICT;
   CREATE TABLE compacted (device TEXT PRIMARY KEY, seq INTEGER NOT NULL) STRICT, WITHOUT ROWID;
   CREATE TABLE outbox (
     last_batch INTEGER PRIMARY KEY, last_message INTEGER NOT NULL, first_owed INTEGER,
     total_bytes INTEGER NOT NULL, -- of the batches up to this mark, so that the backlog's size is a subtraction
     state TEXT NOT NULL
   ) STRICT;
   INSERT INTO outbox VALUES (0, 0, NULL, 0, '{"last":0,"channels":{}}');
   CREATE TABLE clock_steps (era INTEGER PRIMARY KEY, at INTEGER NOT NULL, step_ms INTEGER NOT NULL) STRICT;
   CREATE TABLE points (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE) STRICT;
   CREATE TABLE segments (
     id INTEGER PRIMARY KEY, device TEXT NOT NULL, era INTEGER NOT NULL,
     first_at INTEGER NOT NULL, last_at INTEGER NOT NULL, ran_ms INTEGER NOT NULL,
     count INTEGER NOT NULL, times BLOB NOT NULL
   ) STRICT;
   CREATE INDEX segments_by_time ON segments (device, last_at, first_at);
   CREATE TABLE chunks (
     segment INTEGER NOT NULL REFERENCES segments ON DELETE CASCADE, point INTEGER NOT NULL, data BLOB NOT NULL,
     PRIMARY KEY (segment, point)
   ) STRICT;
   CREATE TABLE periods (start INTEGER PRIMARY KEY, ran_ms INTEGER NOT NULL) STRICT;
   CREATE INDEX periods_by_age ON periods (ran_ms);
   CREATE TABLE rollup_rows (
     start INTEGER NOT NULL, point INTEGER NOT NULL, min REAL, max REAL, mean REAL,
     good INTEGER NOT NULL, not_good INTEGER NOT NULL, PRIMARY KEY (start, point)
   ) STRICT, WITHOUT ROWID;
   CREATE VIEW rollups AS
     SELECT name AS point, start, min, max, mean, good, not_good FROM rollup_rows JOIN points ON id = rollup_rows.point;
   CREATE TABLE audit (
     id TEXT NOT NULL UNIQUE, at INTEGER NOT NULL, cause TEXT NOT NULL, writer TEXT NOT NULL, user TEXT,
     reason TEXT NOT NULL, mode TEXT NOT NULL, verdict TEXT NOT NULL, outcome TEXT NOT NULL, expires_at INTEGER,
     findings TEXT NOT NULL, writes TEXT NOT NULL
   ) STRICT;
   CREATE INDEX audit_by_time ON audit (at);
   CREATE TABLE audit_points (
     id TEXT NOT NULL REFERENCES audit (id) ON DELETE CASCADE, point TEXT NOT NULL,
     kind TEXT NOT NULL, -- write or refusal
     seq INTEGER PRIMARY KEY, UNIQUE (id, point)
   ) STRICT;
   CREATE INDEX audit_by_point ON audit_points (point, kind);
   CREATE TABLE decisions (
     seq INTEGER PRIMARY KEY, agent TEXT NOT NULL, at INTEGER NOT NULL, ran_ms INTEGER NOT NULL,
     total_bytes INTEGER NOT NULL, -- of this row and all before it, so that the table's size is a subtraction
     decision TEXT NOT NULL
   ) STRICT;
   CREATE INDEX decisions_by_time ON decisions (agent, at);
   CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;
   CREATE TABLE replies (
     seq INTEGER PRIMARY KEY, kind TEXT NOT NULL, id TEXT NOT NULL, reply TEXT NOT NULL, UNIQUE (kind, id)
   ) STRICT;
   CREATE TABLE point_state (
     mode TEXT NOT NULL, point TEXT NOT NULL, state TEXT NOT NULL, PRIMARY KEY (mode, point)
   ) STRICT, WITHOUT ROWID;
   CREATE TABLE counters (point TEXT PRIMARY KEY, state TEXT NOT NULL) STRICT, WITHOUT ROWID;
   CREATE TABLE agent_state (agent TEXT PRIMARY KEY, saved_at INTEGER NOT NULL, state TEXT NOT NULL) STRICT;
   CREATE TABLE journal (seq INTEGER PRIMARY KEY, book TEXT NOT NULL, line TEXT NOT NULL) STRICT;
   CREATE INDEX journal_by_book ON journal (book);
   CREATE TABLE memories (
     id INTEGER PRIMARY KEY, agent TEXT NOT NULL, kind TEXT NOT NULL, at INTEGER NOT NULL,
     text TEXT NOT NULL, data TEXT NOT NULL
   ) STRICT;
   CREATE INDEX memories_by_agent ON memories (agent);
   CREATE VIRTUAL TABLE memory_words USING fts5 (words, content = '', contentless_delete = 1, tokenize = 'porter unicode61');
   CREATE TRIGGER unindex_memory AFTER DELETE ON memories BEGIN DELETE FROM memory_words WHERE rowid = old.id; END;
   CREATE TABLE checkpoints (
     agent TEXT NOT NULL, name TEXT NOT NULL, automatic INTEGER NOT NULL, saved_at INTEGER NOT NULL,
     state TEXT NOT NULL, PRIMARY KEY (agent, name)
   ) STRICT;`,
];

export const FORMAT_VERSION = MIGRATIONS.length;

/** The file's format version. It reads only, so that a file which is refused stays untouched. */
export function formatOf(db: Database, newest = FORMAT_VERSION): number {
  const version = db.pragma('user_version', { simple: true }) as number;
  const isOurs = db.pragma('application_id', { simple: true }) === APPLICATION_ID;
  if (!isOurs && db.prepare('SELECT 1 FROM sqlite_schema').get() !== undefined) {
    throw new Failure(`${db.name} is not a gridwarden database; move it away, or choose another data_dir`);
  }
  if (version > newest) {
    throw new Failure(
      `${db.name} has format ${version}, and this gridwarden knows only ${newest}; install a newer one`,
    );
  }
  return version;
}

/** All or nothing: a failure, or a power cut, leaves the file in the format that it had. */
export function migrate(db: Database, migrations = MIGRATIONS): void {
  const version = formatOf(db, migrations.length);
  if (version === migrations.length) return;
  db.transaction(() => {
    for (const migration of migrations.slice(version)) db.exec(migration);
    db.pragma(`application_id = ${APPLICATION_ID}`);
    db.pragma(`user_version = ${migrations.length}`);
  })();
}
