import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Database } from 'better-sqlite3';
import { isoTime } from '../core/clock.ts';
import type { CounterState } from '../core/counter.ts';
import type { PointId, Value } from '../core/point.ts';
import type { ReadFault, Reading, Sample } from '../core/sample.ts';
import { nextOf, type Page, type Position, type Range, startOf } from './page.ts';

const ROWS_PER_PAGE = 200;

/** This is a stored format. */
export type StoredReading = Pick<Reading, 'values' | 'bad' | 'stale'> & { at: number };

export type HistorySample = { time: string; value: Value | null; quality: Sample['quality']; reason?: ReadFault };

/** One row holds all of a device's readings since the last flush: a row for each value would wear out a flash card. */
export function historyTable(db: Database) {
  const insert = db.prepare('INSERT INTO history VALUES (?, ?, ?, ?)');
  const select = db.prepare<[string, number, number], Position & { readings: Buffer }>(
    `SELECT last_at AS at, rowid AS row, readings FROM history WHERE device = ? AND (last_at, rowid) > (?, ?)
     ORDER BY last_at, rowid LIMIT ${ROWS_PER_PAGE}`,
  );
  const saveCounter = db.prepare('REPLACE INTO counters VALUES (?, ?)');
  const counters = db.prepare<[], { point: PointId; state: string }>('SELECT * FROM counters');
  return {
    readCounters: (): Map<PointId, CounterState> =>
      new Map(counters.all().map(({ point, state }) => [point, JSON.parse(state)])),

    /** Counters go with the readings that moved them, so that a crash leaves the two in step. */
    appendHistory(batch: Map<string, StoredReading[]>, moved: Map<PointId, CounterState> = new Map()): void {
      for (const [point, state] of moved) saveCounter.run(point, JSON.stringify(state));
      for (const [device, readings] of batch) {
        const first = readings.reduce((least, { at }) => Math.min(least, at), Number.POSITIVE_INFINITY);
        const last = readings.reduce((most, { at }) => Math.max(most, at), first);
        insert.run(device, first, last, deflateRawSync(JSON.stringify(readings)));
      }
    },

    readHistory(point: PointId, range: Range): Page<HistorySample> {
      const [device = '', name = ''] = point.split(/\.(.*)/s);
      const { at, row } = startOf(range);
      const rows = select.all(device, at, row);
      const items = rows.flatMap(({ readings }) =>
        (JSON.parse(inflateRawSync(readings).toString()) as StoredReading[])
          .filter((reading) => reading.at >= range.from)
          .sort((a, b) => a.at - b.at)
          .flatMap((reading) => sampleOf(reading, name) ?? []),
      );
      return { items, next: nextOf(rows, ROWS_PER_PAGE) };
    },
  };
}

function sampleOf({ at, values, bad = {}, stale = {} }: StoredReading, name: string): HistorySample | undefined {
  const time = isoTime(at);
  if (Object.hasOwn(values, name)) return { time, value: values[name] ?? null, quality: 'good' };
  if (Object.hasOwn(bad, name)) return { time, value: null, quality: 'bad', reason: bad[name] };
  return Object.hasOwn(stale, name) ? { time, value: null, quality: 'stale' } : undefined;
}
