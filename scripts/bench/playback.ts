// Fills a database through the store's own intake and compaction, on a virtual clock.
import { join } from 'node:path';
import type { Database } from 'better-sqlite3';
import { virtualClock } from '../../src/core/clock.ts';
import { compactor } from '../../src/store/compaction.ts';
import { closeForReaders, FILE, openForWriting, tablesOf } from '../../src/store/database.ts';
import { Intake } from '../../src/store/intake.ts';
import type { Page, Range } from '../../src/store/page.ts';
import { scratchFolder } from './programs.ts';

export const START = Date.parse('2027-01-04T00:00:00Z');
const POLLS_PER_FLUSH = 10;

export type Values = Record<string, number>;

export type Playback = {
  devices: number;
  polls: number;
  everyMs: number;
  valuesAt(device: number, poll: number): Values;
};

/** A reply takes up to 50 ms. */
export function lateness(device: number, poll: number): number {
  return (Math.imul(Math.imul(poll, 0x9e3779b1) ^ (poll >> 3) ^ device, 0x85ebca6b) >>> 16) % 50;
}

/** Devices are `d0` and onwards. All is compacted at the end. `storedBytes` is what the file holds above an empty one. */
export function play({ devices, polls, everyMs, valuesAt }: Playback): { db: Database; storedBytes: number } {
  const db = openForWriting(join(scratchFolder(), FILE), false);
  const usedBytes = (): number => db.prepare<[], number>('SELECT sum(pgsize) FROM dbstat').pluck().get() ?? 0;
  const emptyBytes = usedBytes();
  const append = db.transaction(tablesOf(db).appendHistory);
  const { isDue, round } = compactor(db);
  const clock = virtualClock(START);
  const intake = new Intake(clock, () => undefined);
  for (let poll = 0; poll < polls; poll++) {
    for (let device = 0; device < devices; device++) {
      const [{ wall, mono }, late] = [clock.now(), lateness(device, poll)];
      intake.add(`d${device}`, { at: { wall: wall + late, mono: mono + late }, values: valuesAt(device, poll) });
    }
    clock.advance(everyMs);
    const isLast = poll === polls - 1;
    if ((poll + 1) % POLLS_PER_FLUSH > 0 && !isLast) continue;
    append(intake.take());
    if (isLast || isDue(Number.POSITIVE_INFINITY)) Array.from(round());
  }
  return { db, storedBytes: usedBytes() - emptyBytes };
}

/** Compacts what a daemon that has stopped had not yet come to, syncing as the daemon does. */
export function compactRest(dataDir: string): void {
  const db = openForWriting(join(dataDir, FILE), true);
  Array.from(compactor(db).round());
  closeForReaders(db);
}

export function allPages<Item>(read: (range: Range) => Page<Item>, from: number): Item[] {
  const pages = [read({ from })];
  for (let after = pages[0]?.next; after; after = pages.at(-1)?.next) pages.push(read({ from, after }));
  return pages.flatMap(({ items }) => items);
}
