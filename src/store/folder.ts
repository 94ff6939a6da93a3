import { accessSync, constants, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Database } from 'better-sqlite3';
import { Failure, messageOf } from '../core/errors.ts';
import { closeForReaders, FILE, openForWriting, openReadOnly, type Tables, tablesOf, takeLock } from './database.ts';
import { isDamage, isDiskFault } from './faults.ts';
import { findDamage, installSuccessor, rescueToMemory, setAside } from './rescue.ts';

export type Open = { db: Database; tables: Tables };

/** The data folder, open as far as its disk allows: there is always something to read owed fallbacks from. */
export class Folder {
  readonly #dataDir: string;
  readonly #file: string;
  readonly #durable: boolean;
  readonly #onSetAside: (folder: string, cause: string) => void;
  #lock: Database | undefined;
  #writer: Open | undefined;
  /** Stands in while there is no writer. */
  #reader: Open | undefined;
  /** Why the file must be set aside, until it has been. */
  #damage: unknown;

  constructor(dataDir: string, durable: boolean, onSetAside: (folder: string, cause: string) => void) {
    this.#dataDir = dataDir;
    this.#file = join(dataDir, FILE);
    this.#durable = durable;
    this.#onSetAside = onSetAside;
  }

  /** Gives the disk's fault, if it has one. It throws what waiting cannot mend, such as a newer file. */
  open(): unknown {
    mkdirSync(this.#dataDir, { recursive: true, mode: 0o750 });
    try {
      this.#forWriting();
      return undefined;
    } catch (error) {
      if (isDiskFault(error)) return error;
      this.close();
      throw error;
    }
  }

  read<Result>(work: (open: Open) => Result): Result {
    return this.#mending(() => {
      if (!this.#writer) this.#reader ??= this.#openReader();
      return work((this.#writer ?? this.#reader) as Open);
    });
  }

  /** One transaction. */
  write<Result>(work: (open: Open) => Result): Result {
    return this.#mending(() => {
      const open = this.#forWriting();
      // One that began with a read would fail at once, and not wait, where another program has the write lock.
      return open.db.transaction(work).immediate(open);
    });
  }

  /** The writer's connection, where there is one. */
  get db(): Database | undefined {
    return this.#writer?.db;
  }

  /** Sets the file aside, or else leaves that to the next write. */
  condemn(damage: unknown): void {
    this.#damage = damage;
    this.#reader?.db.close();
    this.#reader = undefined;
    const old = this.#writer;
    if (!old) return;
    this.#writer = undefined;
    try {
      this.#replace();
    } catch (error) {
      if (!isDiskFault(error)) throw error;
    } finally {
      // Only now: SQLite leaves the WAL alone when it closes a file that has been moved.
      old.db.close();
    }
  }

  close(): void {
    this.#reader?.db.close();
    if (this.#writer) closeForReaders(this.#writer.db);
    this.#lock?.close();
  }

  #mending<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (!isDamage(error)) throw error;
      this.condemn(error);
      return work();
    }
  }

  #forWriting(): Open {
    if (this.#writer) return this.#writer;
    this.#takeLock();
    this.#reader?.db.close();
    this.#reader = undefined;
    installSuccessor(this.#dataDir);
    this.#damage ??= findDamage(this.#file);
    if (this.#damage) this.#replace();
    const db = openForWriting(this.#file, this.#durable);
    this.#writer = { db, tables: tablesOf(db) };
    return this.#writer;
  }

  /** A read-only disk gives no exclusive lock, so the lock is taken only once the folder can be written. */
  #takeLock(): void {
    try {
      accessSync(this.#dataDir, constants.W_OK);
    } catch (error) {
      // This still refuses where a daemon has held the lock since before the fault.
      if (!this.#lock && existsSync(join(this.#dataDir, 'lock'))) takeLock(this.#dataDir).close();
      throw error;
    }
    this.#lock ??= takeLock(this.#dataDir);
  }

  #replace(): void {
    this.#onSetAside(setAside(this.#dataDir), messageOf(this.#damage));
    this.#damage = undefined;
  }

  #openReader(): Open {
    let db: Database | undefined;
    try {
      if (!this.#damage && existsSync(this.#file)) {
        db = openReadOnly(this.#file, true);
        return { db, tables: tablesOf(db) };
      }
    } catch (error) {
      db?.close();
      if (error instanceof Failure) throw error;
      if (isDamage(error)) this.#damage = error;
    }
    db = rescueToMemory(this.#file);
    return { db, tables: tablesOf(db) };
  }

  /** What is known of damage that the disk has not let it set aside. */
  get damage(): string | undefined {
    return this.#damage === undefined ? undefined : messageOf(this.#damage);
  }
}
