import type { Database } from 'better-sqlite3';
import type { PointId } from '../core/point.ts';
import type { AuditRecord } from '../core/proposal.ts';
import { Backlog, type Lost } from './backlog.ts';
import type { Flush } from './batches.ts';
import type { Steps } from './compaction.ts';
import { type Tables, touch } from './database.ts';
import type { RecordEntry } from './deferral.ts';
import { describeFault, isDamage, isDiskFault } from './faults.ts';
import { Folder, type Open } from './folder.ts';
import { foldersSetAside } from './rescue.ts';
import { type Pruned, type Retention, upkeep } from './upkeep.ts';

/** Upkeep gives way to calls this often. */
const SLICE_MS = 4;

/** What the store thread tells without being asked. */
export type News =
  | ({ type: 'pruned' } & Pruned)
  | ({ type: 'lost' } & Lost)
  | { type: 'set_aside'; folder: string; cause: string }
  | { type: 'upkeep_failed'; cause: string };

/** `fault` is why writes fail, `damage` why the file awaits being set aside, and `aside` where others have been. */
export type Condition = { fault?: string; damage?: string; aside: string[] };

export type Read = Extract<keyof Tables, `read${string}`>;
export type Save = Exclude<Extract<keyof Tables, `save${string}`>, 'saveRecord'>;

/** All that the store thread does. */
export class Keeper {
  readonly #dataDir: string;
  readonly #durable: boolean;
  readonly #tell: (news: News) => void;
  readonly #folder: Folder;
  readonly #backlog: Backlog;
  #fault: unknown;
  #aside: string[] = [];
  #retention: Retention | undefined;
  #upkeep: { db: Database; steps: Steps } | undefined;
  #nextSlice: NodeJS.Immediate | undefined;

  constructor(dataDir: string, durable: boolean, tell: (news: News) => void) {
    this.#dataDir = dataDir;
    this.#durable = durable;
    this.#tell = tell;
    this.#backlog = new Backlog((lost) => tell({ type: 'lost', ...lost }));
    this.#folder = new Folder(dataDir, durable, (folder, cause) => {
      this.#aside.push(folder);
      tell({ type: 'set_aside', folder, cause });
    });
    this.#fault = this.#folder.open();
    // A newer file is refused on a failing disk too.
    this.#folder.read(() => undefined);
    this.#aside = foldersSetAside(dataDir);
  }

  get condition(): Condition {
    const fault = this.#fault === undefined ? undefined : describeFault(this.#fault);
    return { fault, damage: this.#folder.damage, aside: this.#aside };
  }

  read(method: Read, args: unknown[]): unknown {
    return this.#folder.read(({ tables }) => Reflect.apply(tables[method], tables, args));
  }

  save(method: Save, args: unknown[]): void {
    this.#write(({ tables }) => Reflect.apply(tables[method], tables, args));
  }

  saveRecord(record: AuditRecord, states: [PointId, object][]): void {
    this.#backlog.addRecord(record, states);
    this.#write();
  }

  saveRecords(entries: RecordEntry[]): void {
    for (const entry of entries) this.#backlog.addRecord(...entry);
    this.#write();
  }

  /** This comes regularly, even with nothing in it, and so is also what finds that a disk has healed. */
  flush(flush: Flush): { firstKept: number } {
    this.#aside = foldersSetAside(this.#dataDir);
    this.#backlog.addHistory(flush);
    this.#write();
    this.#startUpkeep();
    return { firstKept: this.#folder.read(({ tables }) => tables.readFirstKept()) };
  }

  retain(retention: Retention): void {
    if (JSON.stringify(retention) === JSON.stringify(this.#retention)) return;
    this.#retention = retention;
    this.#stopUpkeep();
    this.#startUpkeep();
  }

  close(): void {
    this.#stopUpkeep();
    this.#folder.close();
  }

  #write(work?: (open: Open) => void): void {
    try {
      this.#backlog.drain(this.#folder);
      if (work || this.#fault) this.#folder.write(work ?? (({ db }) => touch(db)));
      this.#fault = undefined;
    } catch (error) {
      this.#fault = error;
      throw error;
    }
  }

  /** A simulation keeps all of its history, and spends no time on it. */
  #startUpkeep(): void {
    const { db } = this.#folder;
    if (this.#upkeep || !db || !this.#durable) return;
    this.#upkeep = { db, steps: upkeep(db, this.#retention, (pruned) => this.#tell({ type: 'pruned', ...pruned })) };
    this.#nextSlice = setImmediate(() => this.#slice());
  }

  /** Upkeep may stop at any step: the next starts from what is on disk. */
  #stopUpkeep(): void {
    clearImmediate(this.#nextSlice);
    this.#upkeep = undefined;
  }

  #slice(): void {
    const end = performance.now() + SLICE_MS;
    try {
      while (this.#upkeep?.db.open && !this.#upkeep.steps.next().done) {
        if (performance.now() < end) continue;
        this.#nextSlice = setImmediate(() => this.#slice());
        return;
      }
    } catch (error) {
      if (isDamage(error)) this.#folder.condemn(error);
      else if (!isDiskFault(error)) this.#tell({ type: 'upkeep_failed', cause: describeFault(error) });
    }
    this.#stopUpkeep();
  }
}
