// History as it arrives. A batch holds a device's readings since the last flush: a row for each value would wear out a
// card. Batches lie side by side in parcels, since SQLite writes a small row's page again to delete it, but not a large one's.
import type { Database } from 'better-sqlite3';
import type { CounterState } from '../core/counter.ts';
import type { PointId } from '../core/point.ts';
import type { OutboxState } from '../core/telemetry.ts';

/** To read a batch is to read its whole parcel. */
const PARCEL_BYTES = 32_000;

export type Batch = {
  device: string;
  /** A stretch of one run in which the wall clock did not step. */
  era: number;
  first_at: number;
  last_at: number;
  /** How many readings it holds, and how many samples. */
  polls: number;
  count: number;
  /** Of its points, as JSON. */
  names: string;
  bytes: number;
};

export type ClockStep = { era: number; at: number; step_ms: number };

/** What has gathered since the flush before, which was `elapsedMs` of monotonic time ago. */
export type Flush = {
  batches: Batch[];
  /** Those of each batch in turn. */
  readings: Uint8Array<ArrayBuffer>;
  counters: Map<PointId, CounterState>;
  steps: ClockStep[];
  elapsedMs: number;
  outbox?: OutboxState;
};

/** The batches of `@device` that are in no segment yet. */
export const WAITING = `batches
  WHERE device = @device AND seq > coalesce((SELECT max(seq) FROM compacted WHERE device IN (@device, '')), 0)`;

/** The columns that make `Rows` of a row of `batches`. */
export const ROWS = `(SELECT names FROM name_lists WHERE id = name_list) AS names,
  (SELECT substr(readings, 1 + start - parcel, bytes) FROM parcels WHERE id = parcel) AS readings`;

/** For how long history has been recorded in this file. Unlike the wall clock, it never jumps. */
export const RUNNING_TIME = `max(
  coalesce((SELECT ran_ms FROM batches ORDER BY seq DESC LIMIT 1), 0), coalesce((SELECT max(ran_ms) FROM periods), 0))`;

export function batchTable(db: Database) {
  const runningTime = db.prepare<[], number>(`SELECT ${RUNNING_TIME}`).pluck();
  const end = db.prepare<[], number>('SELECT start + bytes FROM batches ORDER BY seq DESC LIMIT 1').pluck();
  const findNames = db.prepare<[string], number>('SELECT id FROM name_lists WHERE names = ?').pluck();
  const addNames = db.prepare('INSERT INTO name_lists VALUES (NULL, ?)');
  const addBatch = db.prepare('INSERT INTO batches VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)');
  const addParcel = db.prepare('INSERT INTO parcels VALUES (?, ?)');
  const saveStep = db.prepare('REPLACE INTO clock_steps VALUES (@era, @at, @step_ms)');
  const saveCounter = db.prepare('REPLACE INTO counters VALUES (?, ?)');
  const counters = db.prepare<[], { point: PointId; state: string }>('SELECT * FROM counters');

  function addBatches({ batches, readings }: Flush, ranMs: number): void {
    const origin = end.get() ?? 0;
    const lists = new Map<string, number>();
    let [parcel, start] = [origin, origin];
    for (const { device, era, first_at, last_at, count, names, bytes } of batches) {
      const list = lists.get(names) ?? findNames.get(names) ?? Number(addNames.run(names).lastInsertRowid);
      lists.set(names, list);
      addBatch.run(device, era, first_at, last_at, ranMs, count, list, parcel, start, bytes);
      start += bytes;
      if (start - parcel < PARCEL_BYTES && start - origin < readings.length) continue;
      addParcel.run(parcel, readings.subarray(parcel - origin, start - origin));
      parcel = start;
    }
  }

  return {
    readCounters: (): Map<PointId, CounterState> =>
      new Map(counters.all().map(({ point, state }) => [point, JSON.parse(state)])),

    /** Counters go with the readings that moved them, so that a crash leaves the two in step. */
    appendHistory(flush: Flush): void {
      for (const [point, state] of flush.counters) saveCounter.run(point, JSON.stringify(state));
      for (const step of flush.steps) saveStep.run(step);
      addBatches(flush, (runningTime.get() ?? 0) + Math.round(flush.elapsedMs));
    },
  };
}
