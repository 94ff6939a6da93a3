// What becomes of a corrupt file: it is set aside, and what control needs of it is carried over.
import { closeSync, existsSync, fsyncSync, mkdtempSync, openSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Database } from 'better-sqlite3';
import Sqlite from 'better-sqlite3';
import { isoTime } from '../core/clock.ts';
import { closeForReaders, FILE, openForWriting, openReadOnly, tablesOf } from './database.ts';
import { isDamage, isDiskFault } from './faults.ts';
import { FORMAT_VERSION, formatOf, migrate } from './migrations.ts';

const ASIDE = 'corrupt-';
const SUCCESSOR = `${FILE}.new`;

/** The tables that are carried over, each with its column of JSON. */
const VITAL = {
  point_state: 'state',
  settings: 'value',
  replies: 'reply',
  counters: 'state',
  agent_state: 'state',
  checkpoints: 'state',
};

/**
 * Reads what a start depends on; checking the whole file would take minutes on a card. It only reads, because closing
 * a writer would fold the WAL into a damaged file.
 */
export function findDamage(file: string): unknown {
  let db: Database | undefined;
  try {
    if (!existsSync(file)) return undefined;
    db = new Sqlite(file, { readonly: true });
    if (formatOf(db) < FORMAT_VERSION) return undefined;
    tablesOf(db);
    for (const [table, column] of Object.entries(VITAL)) {
      if (db.prepare(`SELECT 1 FROM ${table} WHERE NOT json_valid(${column})`).get()) return `${table} is garbled`;
    }
    return undefined;
  } catch (error) {
    if (isDamage(error)) return error;
    if (isDiskFault(error)) return undefined;
    throw error;
  } finally {
    db?.close();
  }
}

/** Moves the file and its WAL to a folder of their own, and gives that folder. On a full disk it moves nothing. */
export function setAside(dataDir: string): string {
  const [file, successor] = [join(dataDir, FILE), join(dataDir, SUCCESSOR)];
  for (const suffix of ['', '-wal', '-shm', '-journal']) rmSync(successor + suffix, { force: true });
  const db = openForWriting(successor, true);
  try {
    carryOver(file, db);
  } finally {
    closeForReaders(db);
  }
  const folder = mkdtempSync(join(dataDir, `${ASIDE}${isoTime(Date.now()).replace(/[-:]|\.\d+/g, '')}-`));
  for (const name of [`${FILE}-wal`, `${FILE}-shm`, `${FILE}-journal`, FILE]) {
    if (existsSync(join(dataDir, name))) renameSync(join(dataDir, name), join(folder, name));
  }
  installSuccessor(dataDir);
  return folder;
}

/** A start calls this too, since the power may have failed between the two moves. */
export function installSuccessor(dataDir: string): void {
  if (existsSync(join(dataDir, FILE)) || !existsSync(join(dataDir, SUCCESSOR))) return;
  renameSync(join(dataDir, SUCCESSOR), join(dataDir, FILE));
  sync(dataDir);
}

/** What can be read of a file that can be neither used nor replaced. */
export function rescueToMemory(file: string): Database {
  const db = new Sqlite(':memory:');
  migrate(db);
  carryOver(file, db);
  return db;
}

export function foldersSetAside(dataDir: string): string[] {
  const names = attempt(() => readdirSync(dataDir)) ?? [];
  return names.filter((name) => name.startsWith(ASIDE)).map((name) => join(dataDir, name));
}

export function sync(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function carryOver(file: string, to: Database): void {
  if (!existsSync(file)) return;
  const from = attempt(() => openReadOnly(file, true)) ?? attempt(() => new Sqlite(file, { readonly: true }));
  if (!from) return;
  // With this SQLite reads on in a file that is cut short, or whose schema is partly lost.
  attempt(() => from.unsafeMode().pragma('writable_schema = ON'));
  const found = Object.entries(VITAL).map(([table, column]) => ({ table, rows: readableRows(from, table, column) }));
  from.close();
  to.transaction(() => {
    for (const { table, rows } of found) {
      for (const row of rows) {
        try {
          to.prepare(`REPLACE INTO ${table} VALUES (${row.map(() => '?')})`).run(row);
        } catch (error) {
          if (isDiskFault(error)) throw error;
        }
      }
    }
  })();
}

/** From both ends, since a scan stops at the first bad page. */
function readableRows(db: Database, table: string, column: string): unknown[][] {
  const rows: unknown[][] = [];
  for (const order of ['', 'ORDER BY 1 DESC']) {
    const isWhole = attempt(() => {
      const select = db.prepare<[], unknown[]>(`SELECT * FROM ${table} WHERE json_valid(${column}) ${order}`);
      for (const row of select.raw().iterate()) rows.push(row);
      return true;
    });
    if (isWhole) break;
  }
  return rows;
}

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
