// History as it arrives. One row holds a device's readings since the last flush: a row for each value would wear out a card.
import { deflateSync, inflateSync } from 'node:zlib';
import type { Database } from 'better-sqlite3';
import type { CounterState } from '../core/counter.ts';
import type { PointId } from '../core/point.ts';
import type { OutboxState, StoredReading } from '../core/telemetry.ts';

/** An `era` is a stretch of one run in which the wall clock did not step. `count` is of samples. */
export type Batch = { device: string; era: number; count: number; readings: StoredReading[] };

export type ClockStep = { era: number; at: number; step_ms: number };

/** What has gathered since the flush before, which was `elapsedMs` of monotonic time ago. */
export type Flush<Entry = Batch> = {
  batches: Entry[];
  counters: Map<PointId, CounterState>;
  steps: ClockStep[];
  elapsedMs: number;
  outbox?: OutboxState;
};

export type PackedBatch = Omit<Batch, 'readings'> & {
  first_at: number;
  last_at: number;
  /** How many readings it holds. */
  polls: number;
  readings: Uint8Array;
};

/** The batches of `@device` that are in no segment yet. The index spares reading the batches themselves. */
export const WAITING = `batches INDEXED BY batches_directory
  WHERE device = @device AND seq > coalesce((SELECT seq FROM compacted WHERE device = @device), 0)`;

/** For how long history has been recorded in this file. Unlike the wall clock, it never jumps. */
export const RUNNING_TIME = `max(
  coalesce((SELECT ran_ms FROM batches ORDER BY seq DESC LIMIT 1), 0), coalesce((SELECT max(ran_ms) FROM periods), 0))`;

export function pack({ readings, ...batch }: Batch): PackedBatch {
  const first_at = readings.reduce((least, { at }) => Math.min(least, at), Number.POSITIVE_INFINITY);
  const last_at = readings.reduce((most, { at }) => Math.max(most, at), first_at);
  // zlib's result is a view that would keep a far larger buffer alive in the backlog.
  const bytes = new Uint8Array(deflateSync(JSON.stringify(readings)));
  return { ...batch, first_at, last_at, polls: readings.length, readings: bytes };
}

export function unpack(readings: Uint8Array): StoredReading[] {
  return JSON.parse(inflateSync(readings).toString());
}

export function batchTable(db: Database) {
  const runningTime = db.prepare<[], number>(`SELECT ${RUNNING_TIME}`).pluck();
  const insert = db.prepare(
    `INSERT INTO batches VALUES (NULL, @device, @era, @first_at, @last_at, @ran_ms, @count, length(@readings), @readings)`,
  );
  const saveStep = db.prepare('REPLACE INTO clock_steps VALUES (@era, @at, @step_ms)');
  const saveCounter = db.prepare('REPLACE INTO counters VALUES (?, ?)');
  const counters = db.prepare<[], { point: PointId; state: string }>('SELECT * FROM counters');
  return {
    readCounters: (): Map<PointId, CounterState> =>
      new Map(counters.all().map(({ point, state }) => [point, JSON.parse(state)])),

    /** Counters go with the readings that moved them, so that a crash leaves the two in step. */
    appendHistory({ batches, counters: moved, steps, elapsedMs }: Flush<PackedBatch>): void {
      const ran_ms = (runningTime.get() ?? 0) + Math.round(elapsedMs);
      for (const [point, state] of moved) saveCounter.run(point, JSON.stringify(state));
      for (const step of steps) saveStep.run(step);
      for (const batch of batches) insert.run({ ...batch, ran_ms });
    },
  };
}
