// Reads history, wherever it lies. A page is a span of time, so compaction between two pages changes neither.
import type { Database } from 'better-sqlite3';
import { isoTime } from '../core/clock.ts';
import type { PointId, Value } from '../core/point.ts';
import type { ReadFault, Sample } from '../core/sample.ts';
import { ROWS, WAITING } from './batches.ts';
import { periodsOf } from './calendar.ts';
import { type Cell, decode } from './codec.ts';
import { type Page, type Range, startOf } from './page.ts';
import { type Rows, scan } from './rows.ts';
import { addTo, ROLLUP_MS, type Summary, summaryOf } from './summary.ts';

const PER_PAGE = { batches: 30, segments: 2, rollups: 2000 };
const END = Number.MAX_SAFE_INTEGER;

export type HistorySample = {
  time: string;
  value: Value | null;
  quality: Sample['quality'];
  reason?: ReadFault;
  /** The wall clock was stepped by this much later in the run, so `time` is probably out by as much. */
  clock_step_ms?: number;
};

/** `time` is the period's start. `count` is of good samples, and only those enter the figures. */
export type Aggregate = Omit<Summary, 'good'> & { time: string; count: number };

export type Grouping = { everyMs: number; timezone: string };

type Span = { point: PointId; device: string; name: string; from: number; to: number };
type Found = { at: number; cell: Cell; step: number | null };

const stepOf = (table: string): string => `(SELECT step_ms FROM clock_steps WHERE era = ${table}.era) AS step`;
const POINT = '(SELECT id FROM points WHERE name = @point)';
const OVERLAPS = 'last_at >= @from AND first_at < @to';

export function historyTables(db: Database) {
  const batches = db.prepare<Span, Rows & { step: number | null }>(
    `SELECT ${ROWS}, ${stepOf('batches')} FROM ${WAITING} AND ${OVERLAPS} ORDER BY seq`,
  );
  const chunks = db.prepare<Span, { times: Buffer; data: Buffer; step: number | null }>(
    `SELECT times, data, ${stepOf('segments')} FROM segments INDEXED BY segments_by_time
     CROSS JOIN chunks ON segment = id AND point = ${POINT} WHERE device = @device AND ${OVERLAPS} ORDER BY id`,
  );
  const rollups = db.prepare<Span, Summary & { start: number }>(
    `SELECT rollup_rows.* FROM periods CROSS JOIN rollup_rows ON rollup_rows.start = periods.start AND point = ${POINT}
     WHERE periods.start >= @from AND periods.start < @to`,
  );

  /** Where a page must end to hold no more than about `most` rows. */
  function horizon(column: string, rows: string, most: number): (span: Span) => number {
    const select = db.prepare<Span, number>(
      `SELECT ${column} + 1 FROM ${rows} AND ${column} >= @from ORDER BY ${column} LIMIT 1 OFFSET ${most - 1}`,
    );
    return (span) => select.pluck().get(span) ?? END;
  }
  const batchHorizon = horizon('last_at', WAITING, PER_PAGE.batches);
  const segmentHorizon = horizon('last_at', 'segments WHERE device = @device', PER_PAGE.segments);
  const rollupHorizon = horizon('start', 'periods WHERE true', PER_PAGE.rollups);

  function inBatches(span: Span): Found[] {
    const found: Found[] = [];
    for (const { names, readings, step } of batches.all(span)) {
      const wanted = (JSON.parse(names) as string[]).indexOf(span.name);
      let cell: Cell | undefined;
      scan(readings, {
        cell(point, next) {
          if (point === wanted) cell ??= next;
        },
        row(at) {
          if (cell !== undefined && at >= span.from && at < span.to) found.push({ at, cell, step });
          cell = undefined;
        },
      });
    }
    return found;
  }

  function* inChunks(span: Span): Generator<Found> {
    for (const { times, data, step } of chunks.all(span)) {
      const cells = decode(data);
      for (const [index, at] of (decode(times) as number[]).entries()) {
        const cell = cells[index];
        if (cell !== undefined && at >= span.from && at < span.to) yield { at, cell, step };
      }
    }
  }

  return {
    readHistory(point: PointId, range: Range): Page<HistorySample> {
      const span = spanOf(point, startOf(range).at);
      span.to = Math.min(batchHorizon(span), segmentHorizon(span));
      const found = [...inChunks(span), ...inBatches(span)].sort((a, b) => a.at - b.at);
      return { items: found.map(sampleOf), next: nextOf(span) };
    },

    /** Periods are whole, so the first may start before the range. One with no sample is left out. */
    readAggregates(point: PointId, range: Range, { everyMs, timezone }: Grouping): Page<Aggregate> {
      const periodAt = periodsOf(everyMs, timezone);
      const isRolledUp = everyMs % ROLLUP_MS === 0;
      const span = spanOf(point, periodAt(Math.max(0, startOf(range).at)).start);
      const limit = Math.min(batchHorizon(span), isRolledUp ? rollupHorizon(span) : segmentHorizon(span));
      if (limit < END) span.to = periodAt(limit - 1).end;

      const summaries = new Map<number, Summary>();
      for (const { start, ...part } of isRolledUp ? rollups.all(span) : [])
        addTo(summaries, periodAt(start).start, part);
      for (const source of isRolledUp ? [inBatches] : [inChunks, inBatches]) {
        for (const { at, cell } of source(span)) addTo(summaries, periodAt(at).start, summaryOf(cell));
      }
      const items = [...summaries]
        .sort(([a], [b]) => a - b)
        .map(([start, { min, mean, max, good, not_good }]) => ({
          time: isoTime(start),
          min,
          mean,
          max,
          count: good,
          not_good,
        }));
      return { items, next: nextOf(span) };
    },
  };
}

function spanOf(point: PointId, from: number): Span {
  const [device = '', name = ''] = point.split(/\.(.*)/s);
  return { point, device, name, from, to: END };
}

function nextOf({ to }: Span): string | null {
  return to === END ? null : `${to}:0`;
}

function sampleOf({ at, cell, step }: Found): HistorySample {
  const time = isoTime(at);
  const flag = step === null ? undefined : { clock_step_ms: step };
  if (typeof cell !== 'object') return { time, value: cell, quality: 'good', ...flag };
  if ('bad' in cell) return { time, value: null, quality: 'bad', reason: cell.bad, ...flag };
  return { time, value: null, quality: 'stale', ...flag };
}
