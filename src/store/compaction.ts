// Turns batches into segments, each with a chunk for every point, and into roll-ups.
import type { Database } from 'better-sqlite3';
import { HOUR } from '../core/duration.ts';
import { ROWS } from './batches.ts';
import { encode } from './codec.ts';
import { DELIVERED } from './outbox.ts';
import { PackedColumn } from './packed-column.ts';
import { type Rows, scan } from './rows.ts';
import { merge, rollupStart, rollupsOf, type Summary } from './summary.ts';

/** A round begins at whichever comes first. Waiting longer makes better chunks, and slower queries. */
const ROUND = { ms: HOUR, batches: 50_000 };
/** These bound the memory of a segment, and the size of its commit. */
const SEGMENT = { samples: 200_000, readings: 20_000 };
const ENTRIES_PER_STEP = 2000;
const DELETES_PER_STEP = 500;
/** The last batch of the last whole round, kept under a name that no device can have. */
const DONE = "coalesce((SELECT seq FROM compacted WHERE device = ''), 0)";
const NEW = `batches WHERE seq > ${DONE}`;

/** Work that pauses at each `yield`, outside any transaction, so that a command's commit can go first. */
export type Steps = Generator<void, void, void>;

type Entry = Rows & { seq: number; era: number; count: number; ran_ms: number };
type Draft = { device: string; last: Entry; count: number; times: number[]; columns: Map<string, PackedColumn> };
type Chunk = { point: string; data: Buffer; summaries: Map<number, Summary> };

export function compactor(db: Database) {
  const waiting = db.prepare<[], { ms: number; batches: number; bytes: number }>(
    `SELECT last.ran_ms - first.ran_ms AS ms, 1 + last.seq - first.seq AS batches,
       last.start + last.bytes - first.start AS bytes
     FROM (SELECT * FROM ${NEW} ORDER BY seq LIMIT 1) AS first, (SELECT * FROM batches ORDER BY seq DESC LIMIT 1) AS last`,
  );
  const firstSeq = db.prepare<[], number | null>(`SELECT min(seq) FROM ${NEW}`).pluck();
  const lastSeq = db.prepare<[], number | null>('SELECT max(seq) FROM batches').pluck();
  const directory = db
    .prepare<[number, number], [device: string, seq: number]>(
      `SELECT device, seq FROM batches WHERE seq > ? AND seq <= ?
       AND seq > coalesce((SELECT seq FROM compacted WHERE device = batches.device), 0) ORDER BY seq`,
    )
    .raw();
  const read = db.prepare<[number], Entry>(`SELECT seq, era, count, ran_ms, ${ROWS} FROM batches WHERE seq = ?`);
  const removeBatches = db.prepare(
    `DELETE FROM batches WHERE seq IN (SELECT seq FROM batches WHERE seq <= min(${DONE}, ${DELIVERED})
       ORDER BY seq LIMIT ${DELETES_PER_STEP})`,
  );
  const removeParcels = db.prepare(
    `DELETE FROM parcels WHERE id < coalesce((SELECT parcel FROM batches ORDER BY seq LIMIT 1), ${Number.MAX_SAFE_INTEGER})`,
  );
  const removeNames = db.prepare('DELETE FROM name_lists WHERE id NOT IN (SELECT DISTINCT name_list FROM batches)');
  const remove = db.transaction((): boolean => {
    const { changes } = removeBatches.run();
    if (changes > 0) removeParcels.run();
    return changes > 0;
  });
  const endRound = db.prepare("REPLACE INTO compacted VALUES ('', ?)");
  const commit = segmentWriter(db);

  function* finish(draft: Draft): Steps {
    const chunks: Chunk[] = [];
    const starts = draft.times.map(rollupStart);
    for (const [name, packed] of draft.columns) {
      if (packed.length === 0) continue;
      const column = packed.take();
      chunks.push({ point: `${draft.device}.${name}`, data: encode(column), summaries: rollupsOf(column, starts) });
      yield;
    }
    commit(draft, chunks);
    yield;
  }

  /** By device, the batches that are in no segment yet. */
  function* list(through: number): Generator<void, Map<string, number[]>, void> {
    const seqs = new Map<string, number[]>();
    for (let after = (firstSeq.get() ?? through + 1) - 1; after < through; after += ENTRIES_PER_STEP) {
      for (const [device, seq] of directory.all(after, Math.min(through, after + ENTRIES_PER_STEP))) {
        if (!seqs.has(device)) seqs.set(device, []);
        seqs.get(device)?.push(seq);
      }
      yield;
    }
    return seqs;
  }

  function* compactDevice(device: string, seqs: number[], room: PackedColumn[]): Steps {
    let draft: Draft | undefined;
    for (const seq of seqs) {
      const entry = read.get(seq) as Entry;
      if (draft && (draft.last.era !== entry.era || isFull(draft))) {
        yield* finish(draft);
        draft = undefined;
      }
      draft ??= { device, last: entry, count: 0, times: [], columns: new Map() };
      draft.last = entry;
      draft.count += entry.count;
      add(draft, entry, room);
      yield;
    }
    if (draft) yield* finish(draft);
  }

  /** Devices' batches share pages, so they are deleted together: one by one would rewrite each page. */
  function* sweep(): Steps {
    while (remove()) yield;
  }

  return {
    sweep,

    isDue(maxBytes: number): boolean {
      const { ms = 0, batches = 0, bytes = 0 } = waiting.get() ?? {};
      return ms >= ROUND.ms || batches >= ROUND.batches || bytes >= maxBytes;
    },

    *round(): Steps {
      const through = lastSeq.get() ?? 0;
      const room: PackedColumn[] = [];
      for (const [device, seqs] of yield* list(through)) yield* compactDevice(device, seqs, room);
      endRound.run(through);
      yield* sweep();
      removeNames.run();
    },
  };
}

function isFull({ count, times }: Draft): boolean {
  return count >= SEGMENT.samples || times.length >= SEGMENT.readings;
}

/** `room` has the columns that the round's earlier drafts have left empty. */
function add({ times, columns }: Draft, { names, readings }: Rows, room: PackedColumn[]): void {
  const own = (JSON.parse(names) as string[]).map((name) => {
    if (!columns.has(name)) {
      if (room.length === columns.size) room.push(new PackedColumn());
      columns.set(name, room[columns.size] as PackedColumn);
    }
    return columns.get(name) as PackedColumn;
  });
  scan(readings, {
    cell: (point, cell) => (own[point] as PackedColumn).set(times.length, cell),
    row: (at) => void times.push(at),
  });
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
