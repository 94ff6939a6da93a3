import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { virtualClock } from '../../src/core/clock.ts';
import { compactor } from '../../src/store/compaction.ts';
import { openForWriting, tablesOf } from '../../src/store/database.ts';
import { Intake } from '../../src/store/intake.ts';
import { upkeep } from '../../src/store/upkeep.ts';

export const START = Date.parse('2027-01-04T10:00:00Z');

export const fileIn = (folder) => join(folder, 'gridwarden.db');

export function allPages(read) {
  const items = [];
  for (let after; after !== null; ) {
    const page = read(after);
    items.push(...page.items);
    after = page.next;
  }
  return items;
}

/** A virtual clock whose wall time can be stepped. */
export function steppingClock(start = START) {
  const clock = virtualClock(start);
  let offset = 0;
  return {
    advance: clock.advance,
    step: (ms) => (offset += ms),
    now: () => ({ wall: clock.now().wall + offset, mono: clock.now().mono }),
  };
}

/** The store's tables with no thread and no timer, so that a test decides what happens when. */
export function openFile(file = ':memory:', start = START) {
  const db = openForWriting(file, false);
  const tables = tablesOf(db);
  const clock = steppingClock(start);
  const intake = new Intake(clock, () => undefined);
  const flush = db.transaction(() => tables.appendHistory(intake.take()));
  return {
    db,
    tables,
    clock,
    intake,
    flush,
    /** Readings of the device `a`, each followed by `everyMs`, and one flush. */
    poll(count, everyMs, valuesOf) {
      for (let index = 0; index < count; index++) {
        intake.add('a', { at: clock.now(), values: valuesOf(index) });
        clock.advance(everyMs);
      }
      flush();
    },
    compact: () => void [...compactor(db).round()],
    upkeep(retention) {
      const pruned = [];
      for (const _ of upkeep(db, retention, (drop) => pruned.push(drop)));
      return pruned;
    },
    history: (point, from = 0) => allPages((after) => tables.readHistory(point, { from, after })),
    aggregates: (point, everyMs, timezone = 'UTC', from = 0) =>
      allPages((after) => tables.readAggregates(point, { from, after }, { everyMs, timezone })),
    count: (table) => db.prepare(`SELECT count(*) FROM ${table}`).pluck().get(),
  };
}

export function record(id, more = {}) {
  return {
    id,
    time: new Date(START).toISOString(),
    cause: 'request',
    writer: 'operator',
    user: null,
    reason: '',
    mode: 'live',
    verdict: 'accepted',
    outcome: 'confirmed',
    expires: null,
    findings: [],
    writes: [{ point: 'a.x', requested: 1, applied: 1, outcome: 'confirmed' }],
    ...more,
  };
}

/** Overwrites the first page of a table, in a file that nothing has open. */
export function spoil(file, table) {
  const db = new Sqlite(file);
  const page = db.prepare('SELECT rootpage FROM sqlite_schema WHERE name = ?').pluck().get(table);
  db.close();
  const descriptor = openSync(file, 'r+');
  writeSync(descriptor, Buffer.alloc(4096, 0xee), 0, 4096, (page - 1) * 4096);
  closeSync(descriptor);
}
