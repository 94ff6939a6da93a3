import { copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Sqlite, { type Database } from 'better-sqlite3';
import { Failure } from '../core/errors.ts';
import { agentTables } from './agents.ts';
import { auditTable } from './audit.ts';
import { batchTable } from './batches.ts';
import { decisionsTable } from './decisions.ts';
import { codeOf, describeFault, isDiskFault } from './faults.ts';
import { historyTables } from './history.ts';
import { FORMAT_VERSION, formatOf, migrate } from './migrations.ts';
import { outboxTable } from './outbox.ts';
import { repliesTable } from './replies.ts';
import { settingsTable } from './settings.ts';

export const FILE = 'gridwarden.db';
const WAL_BYTES_KEPT = 8_000_000;
const CACHE_KIB = 1000;

export type Tables = ReturnType<typeof tablesOf>;

export function tablesOf(db: Database) {
  const audit = auditTable(db);
  return {
    ...batchTable(db),
    ...outboxTable(db),
    ...historyTables(db),
    ...audit,
    ...decisionsTable(db, audit.readRecord),
    ...agentTables(db),
    ...settingsTable(db),
    ...repliesTable(db),
  };
}

/** Brings the file to today's format. The caller holds the data folder's lock. */
export function openForWriting(file: string, durable: boolean): Database {
  return prepared(new Sqlite(file), (db) => {
    // Only a new file can be given this, which lets it shrink to a lowered cap.
    if (formatOf(db) === 0) db.pragma('auto_vacuum = INCREMENTAL');
    migrate(db);
    db.pragma('journal_mode = WAL');
    db.pragma(`journal_size_limit = ${WAL_BYTES_KEPT}`);
    // In WAL mode the default does not sync a commit, and an intent must be on disk before its write leaves.
    db.pragma(`synchronous = ${durable ? 'FULL' : 'OFF'}`);
    // The kernel keeps the file's pages too, and gives them up when memory is short.
    db.pragma(`cache_size = -${CACHE_KIB}`);
    // Sorting and statement journals must not need a disk that may be full.
    db.pragma('temp_store = MEMORY');
    touch(db);
  });
}

/** The smallest write, which shows whether the disk takes any. */
export function touch(db: Database): void {
  db.pragma(`user_version = ${FORMAT_VERSION}`);
}

/** Out of WAL mode the file stands alone, and can be read by one who may not write beside it. */
export function closeForReaders(db: Database): void {
  try {
    db.pragma('busy_timeout = 0');
    db.pragma('journal_mode = DELETE');
  } catch {
    // A reader or a full disk keeps it in WAL mode, which loses nothing.
  }
  db.close();
}

/** A connection that changes nothing. `isOwner` says that the caller holds the data folder's lock. */
export function openReadOnly(file: string, isOwner = false): Database {
  try {
    return prepared(new Sqlite(file, { readonly: true }), formatOf);
  } catch (error) {
    if (!isDiskFault(error)) throw error;
  }
  try {
    // In this mode the WAL's index is kept in memory, so a full disk need not hold it.
    if (isOwner) return prepared(new Sqlite(file), (db) => formatOf(db.exec('PRAGMA locking_mode = EXCLUSIVE')));
  } catch (error) {
    if (!isDiskFault(error)) throw error;
  }
  return openCopy(file);
}

/** A file in WAL mode cannot be read where its companions are missing and cannot be made. */
function openCopy(file: string): Database {
  const folder = mkdtempSync(join(tmpdir(), 'gridwarden-'));
  try {
    for (const suffix of ['', '-wal', '-journal']) {
      if (existsSync(file + suffix)) copyFileSync(file + suffix, join(folder, FILE + suffix));
    }
    return prepared(new Sqlite(join(folder, FILE)), formatOf);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** For commands that read the file themselves. */
export function openForReading(dataDir: string): Database {
  const file = join(dataDir, FILE);
  if (!existsSync(file))
    throw new Failure(`there is no ${file} to read; has "gridwarden run" run with this site file?`);
  return reading(file, () =>
    prepared(openReadOnly(file), (db) => {
      if (formatOf(db) < FORMAT_VERSION)
        throw new Failure(`${file} has an older format; start the daemon once to migrate it`);
    }),
  );
}

/** Turns trouble with the file into a message for its user. */
export function reading<Result>(file: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof Failure ? error : new Failure(`cannot read ${file}: ${describeFault(error)}`);
  }
}

/** SQLite's file lock is one that the kernel gives back however the process ends. */
export function takeLock(dataDir: string): Database {
  try {
    return prepared(new Sqlite(join(dataDir, 'lock'), { timeout: 500 }), (lock) => {
      lock.pragma('journal_mode = MEMORY');
      lock.exec('BEGIN EXCLUSIVE');
    });
  } catch (error) {
    if (codeOf(error) !== 'SQLITE_BUSY') throw error;
    throw new Failure(`another gridwarden is using ${dataDir}; stop it, or choose another data_dir`);
  }
}

function prepared(db: Database, prepare: (db: Database) => unknown): Database {
  try {
    prepare(db);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}
