// Turns batches into segments, each with a chunk for every point, and into roll-ups.
import type { Database } from 'better-sqlite3';
import { HOUR } from '../core/duration.ts';
import type { StoredReading } from '../core/telemetry.ts';
import { unpack, WAITING } from './batches.ts';
import { type Cell, type Column, encode } from './codec.ts';
import { DELIVERED } from './outbox.ts';
import { addTo, merge, rollupStart, type Summary, summaryOf } from './summary.ts';

/** A round begins at whichever comes first. Waiting longer makes better chunks, and slower queries. */
const ROUND = { ms: HOUR, samples: 5_000_000, batches: 20_000 };
/** These bound the memory of a segment, and the size of its commit. */
const SEGMENT = { samples: 200_000, readings: 20_000 };
const DELETES_PER_STEP = 200;
/** The last batch of the last whole round, kept under a name that no device can have. */
const DONE = "coalesce((SELECT seq FROM compacted WHERE device = ''), 0)";
const NEW = `batches INDEXED BY batches_directory WHERE seq > ${DONE}`;

/** Work that pauses at each `yield`, outside any transaction, so that a command's commit can go first. */
export type Steps = Generator<void, void, void>;

type Entry = { seq: number; era: number; count: number; ran_ms: number };
type Draft = { device: string; last: Entry; count: number; times: number[]; columns: Map<string, Column> };
type Chunk = { point: string; data: Buffer; summaries: Map<number, Summary> };

export function compactor(db: Database) {
  const waiting = db.prepare<[], { ms: number; samples: number; batches: number; bytes: number }>(
    `SELECT max(ran_ms) - min(ran_ms) AS ms, sum(count) AS samples, count(*) AS batches, sum(bytes) AS bytes
     FROM ${NEW}`,
  );
  const lastSeq = db.prepare<[], number | null>('SELECT max(seq) FROM batches').pluck();
  const devices = db.prepare<[], string>(`SELECT DISTINCT device FROM ${NEW}`).pluck();
  const entries = db.prepare<{ device: string; through: number }, Entry>(
    `SELECT seq, era, count, ran_ms FROM ${WAITING} AND seq <= @through ORDER BY seq`,
  );
  const readings = db.prepare<[number], Buffer>('SELECT readings FROM batches WHERE seq = ?').pluck();
  const remove = db.prepare(
    `DELETE FROM batches WHERE seq IN (SELECT seq FROM batches WHERE seq <= min(${DONE}, ${DELIVERED})
       ORDER BY seq LIMIT ${DELETES_PER_STEP})`,
  );
  const endRound = db.prepare("REPLACE INTO compacted VALUES ('', ?)");
  const commit = segmentWriter(db);

  function* finish(draft: Draft): Steps {
    const chunks: Chunk[] = [];
    for (const [name, column] of draft.columns) {
      const summaries = new Map<number, Summary>();
      column.forEach((cell, index) => {
        if (cell !== undefined) addTo(summaries, rollupStart(draft.times[index] ?? 0), summaryOf(cell));
      });
      chunks.push({ point: `${draft.device}.${name}`, data: encode(column), summaries });
      yield;
    }
    commit(draft, chunks);
    yield;
  }

  function* compactDevice(device: string, through: number): Steps {
    let draft: Draft | undefined;
    for (const entry of entries.all({ device, through })) {
      if (draft && (draft.last.era !== entry.era || isFull(draft))) {
        yield* finish(draft);
        draft = undefined;
      }
      draft ??= { device, last: entry, count: 0, times: [], columns: new Map() };
      draft.last = entry;
      draft.count += entry.count;
      for (const reading of unpack(readings.get(entry.seq) as Buffer)) add(draft, reading);
      yield;
    }
    if (draft) yield* finish(draft);
  }

  /** Devices' batches share pages, so they are deleted together: one by one would rewrite each page. */
  function* sweep(): Steps {
    while (remove.run().changes > 0) yield;
  }

  return {
    sweep,

    isDue(maxBytes: number): boolean {
      const { ms = 0, samples = 0, batches = 0, bytes = 0 } = waiting.get() ?? {};
      return ms >= ROUND.ms || samples >= ROUND.samples || batches >= ROUND.batches || bytes >= maxBytes;
    },

    *round(): Steps {
      const through = lastSeq.get() ?? 0;
      for (const device of devices.all()) yield* compactDevice(device, through);
      endRound.run(through);
      yield* sweep();
    },
  };
}

function isFull({ count, times }: Draft): boolean {
  return count >= SEGMENT.samples || times.length >= SEGMENT.readings;
}

function add({ times, columns }: Draft, { at, values, bad = {}, stale = {} }: StoredReading): void {
  const index = times.push(at) - 1;
  function put(name: string, cell: Cell): void {
    const column = columns.get(name) ?? [];
    if (column.length === 0) columns.set(name, column);
    column[index] ??= cell;
  }
  for (const [name, value] of Object.entries(values)) put(name, value);
  for (const [name, reason] of Object.entries(bad)) put(name, { bad: reason });
  for (const [name, value] of Object.entries(stale)) put(name, { stale: value });
}

/** One transaction, so that after any crash each sample is read from exactly one place and is in one roll-up. */
function segmentWriter(db: Database): (draft: Draft, chunks: Chunk[]) => void {
  const addSegment = db.prepare('INSERT INTO segments VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)');
  const findPoint = db.prepare<[string], number>('SELECT id FROM points WHERE name = ?').pluck();
  const addPoint = db.prepare('INSERT INTO points VALUES (NULL, ?)');
  const addChunk = db.prepare('INSERT INTO chunks VALUES (?, ?, ?)');
  const readRollup = db.prepare<[number, number], Summary>('SELECT * FROM rollup_rows WHERE start = ? AND point = ?');
  const saveRollup = db.prepare('REPLACE INTO rollup_rows VALUES (?, ?, @min, @max, @mean, @good, @not_good)');
  const savePeriod = db.prepare(
    'INSERT INTO periods VALUES (?, ?) ON CONFLICT DO UPDATE SET ran_ms = max(ran_ms, excluded.ran_ms)',
  );
  const advance = db.prepare('REPLACE INTO compacted VALUES (?, ?)');

  return db.transaction(({ device, last, count, times }: Draft, chunks: Chunk[]): void => {
    const firstAt = times.reduce((a, b) => Math.min(a, b));
    const lastAt = times.reduce((a, b) => Math.max(a, b));
    const segment = addSegment.run(
      device,
      last.era,
      firstAt,
      lastAt,
      last.ran_ms,
      count,
      encode(times),
    ).lastInsertRowid;
    for (const { point, data, summaries } of chunks) {
      const id = findPoint.get(point) ?? Number(addPoint.run(point).lastInsertRowid);
      addChunk.run(segment, id, data);
      for (const [start, summary] of summaries) {
        const earlier = readRollup.get(start, id);
        if (earlier) merge(summary, earlier);
        saveRollup.run(start, id, summary);
      }
    }
    for (const start of new Set(times.map(rollupStart))) savePeriod.run(start, last.ran_ms);
    advance.run(device, last.seq);
  });
}
