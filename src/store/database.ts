import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite, { type Database } from 'better-sqlite3';
import { Failure } from '../core/errors.ts';
import { agentTables } from './agents.ts';
import { auditTable } from './audit.ts';
import { historyTable } from './history.ts';
import { FORMAT_VERSION, formatOf, migrate } from './migrations.ts';
import { settingsTable } from './settings.ts';

const FILE = 'gridwarden.db';

export type Tables = ReturnType<typeof historyTable> &
  ReturnType<typeof auditTable> &
  ReturnType<typeof agentTables> &
  ReturnType<typeof settingsTable>;

export type OpenDatabase = { db: Database; tables: Tables; close(): void };

/** Takes the data folder's lock, and brings the file to today's format. */
export function openForWriting(dataDir: string, durable: boolean): OpenDatabase {
  mkdirSync(dataDir, { recursive: true, mode: 0o750 });
  const lock = takeLock(dataDir);
  const db = new Sqlite(join(dataDir, FILE));
  const close = (): void => {
    db.close();
    lock.close();
  };
  try {
    migrate(db);
    db.pragma('journal_mode = WAL');
    // In WAL mode the default does not sync a commit, and an intent must be on disk before its write leaves.
    db.pragma(`synchronous = ${durable ? 'FULL' : 'OFF'}`);
    return { db, tables: tablesOf(db), close };
  } catch (error) {
    close();
    throw error;
  }
}

/** For looking at history and audit while no daemon runs. */
export function openForReading(dataDir: string): Tables {
  const file = join(dataDir, FILE);
  if (!existsSync(file))
    throw new Failure(`there is no ${file} to read; has "gridwarden run" run with this site file?`);
  const db = new Sqlite(file, { readonly: true });
  if (formatOf(db) < FORMAT_VERSION)
    throw new Failure(`${file} has an older format; start the daemon once to migrate it`);
  return tablesOf(db);
}

function tablesOf(db: Database): Tables {
  return { ...historyTable(db), ...auditTable(db), ...agentTables(db), ...settingsTable(db) };
}

/** SQLite's file lock is one that the kernel gives back however the process ends. */
function takeLock(dataDir: string): Database {
  const lock = new Sqlite(join(dataDir, 'lock'), { timeout: 500 });
  try {
    lock.pragma('journal_mode = MEMORY');
    return lock.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    if ((error as { code?: string }).code !== 'SQLITE_BUSY') throw error;
    throw new Failure(`another gridwarden is using ${dataDir}; stop it, or choose another data_dir`);
  }
}
