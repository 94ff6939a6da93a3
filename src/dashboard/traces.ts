// History, as a chart needs it: a few hundred means, with a null wherever the line must break.
import { z } from 'zod';
import type { Operations } from '../api/operations.ts';
import { whole } from '../api/site-view.ts';
import type { PointView } from '../api/views.ts';
import type { Zone } from '../building/zone.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../core/duration.ts';
import { NotFound } from '../core/errors.ts';
import type { PointId } from '../core/point.ts';
import { isOpen } from '../core/schedule.ts';
import type { Aggregate } from '../store/history.ts';

/** Periods of whole quarter hours come from the roll-ups, so a long span reads no raw sample. */
const SPANS = {
  '10m': { sinceMs: 10 * MINUTE, everyMs: 2 * SECOND },
  '1h': { sinceMs: HOUR, everyMs: 10 * SECOND },
  '6h': { sinceMs: 6 * HOUR, everyMs: MINUTE },
  '24h': { sinceMs: DAY, everyMs: 15 * MINUTE },
  '7d': { sinceMs: 7 * DAY, everyMs: 30 * MINUTE },
};
const ROLES = ['temperature', 'operative', 'heating', 'cooling'] as const;

export type SpanName = keyof typeof SPANS;
export type Span = (typeof SPANS)[SpanName];
export const span = z.enum(Object.keys(SPANS) as SpanName[]).transform((name) => SPANS[name]);

type Figures = (number | null)[];

/** `good` and `not_good` count readings. `gaps` counts silences, in which there was no reading of any quality. */
export type PointTrace = Record<'values' | 'min' | 'max', Figures> & {
  point: PointView;
  times: number[];
  good: number;
  not_good: number;
  gaps: number;
};

type Frame = { span: [from: number, to: number]; every_ms: number };
export type PointHistory = Frame & { trace: PointTrace };
export type ZoneHistory = Frame & {
  traces: (PointTrace & { role: (typeof ROLES)[number] })[];
  band: { times: number[]; low: Figures; high: Figures };
};

export async function pointHistory(operations: Operations, query: { id: string; span: Span }): Promise<PointHistory> {
  return { trace: await traceOf(operations, query.id, query.span), ...frameOf(operations, query.span) };
}

export async function zoneHistory(operations: Operations, query: { id: string; span: Span }): Promise<ZoneHistory> {
  const zone = operations.site().facts.zones.get(query.id);
  if (!zone) throw new NotFound(`unknown zone "${query.id}"`);
  const traces: ZoneHistory['traces'] = [];
  for (const role of ROLES) {
    const point = zone[role];
    if (point !== undefined) traces.push({ ...(await traceOf(operations, point, query.span)), role });
  }
  const frame = frameOf(operations, query.span);
  return { ...frame, traces, band: bandOf(operations, zone, frame) };
}

function frameOf(operations: Operations, { sinceMs, everyMs }: Span): Frame {
  const now = operations.now();
  return { span: [now - sinceMs, now], every_ms: everyMs };
}

async function traceOf(operations: Operations, id: PointId, { sinceMs: since, everyMs }: Span): Promise<PointTrace> {
  const point = operations.point(id);
  const maxAgeMs = operations.site().policy.points.get(id)?.maxAgeMs ?? 0;
  const periods = (await whole((after) => operations.history(id, { since, every: everyMs, after }))) as Aggregate[];
  const trace: PointTrace = { point, times: [], values: [], min: [], max: [], good: 0, not_good: 0, gaps: 0 };
  function add(time: number, period?: Aggregate): void {
    trace.times.push(time);
    trace.values.push(period?.mean ?? null);
    trace.min.push(period?.min ?? null);
    trace.max.push(period?.max ?? null);
  }
  // A period with no reading is no gap while the reading before it was still fresh.
  function breakIfSilent(until: number): void {
    const emptyFrom = (trace.times.at(-1) ?? Infinity) + everyMs;
    if (until - emptyFrom <= maxAgeMs) return;
    add(emptyFrom);
    trace.gaps++;
  }
  for (const period of periods) {
    const time = Date.parse(period.time);
    breakIfSilent(time);
    add(time, period);
    trace.good += period.count;
    trace.not_good += period.not_good;
  }
  breakIfSilent(operations.now());
  return trace;
}

/** The site file's band, in the hours of the zone's schedule. */
function bandOf(operations: Operations, zone: Zone, { span: [from, to], every_ms }: Frame): ZoneHistory['band'] {
  const { facts, timezone } = operations.site();
  const schedule = facts.schedules.get(zone.occupied ?? '');
  const times = [from];
  for (let time = (Math.floor(from / every_ms) + 1) * every_ms; time < to; time += every_ms) times.push(time);
  times.push(to);
  const inUse = times.map((time) => !schedule || isOpen(schedule, timezone, time));
  // A step is drawn up to the next value, so the moment of closing has one too.
  const edge = (limit: number): Figures => inUse.map((isOn, index) => (isOn || inUse[index - 1] ? limit : null));
  return { times, low: edge(zone.comfort_c[0]), high: edge(zone.comfort_c[1]) };
}
