import { z } from 'zod';
import type { PointView } from '../../api/views.ts';
import { isoTime } from '../../core/clock.ts';
import { DAY, HOUR, MINUTE } from '../../core/duration.ts';
import { Failure, InvalidInput } from '../../core/errors.ts';
import type { PointId } from '../../core/point.ts';
import { conversion, standardUnit } from '../../core/units.ts';
import type { Aggregate } from '../../store/history.ts';
import type { SiteView } from '../site-view.ts';

const QUARTER_HOUR = 15 * MINUTE;
/** With fewer quarters than this, their rough edges would show, and minutes are read instead. */
const FEWEST_QUARTERS = 12;

export const pointId = z.string().max(200);
export const value = z.union([z.number(), z.boolean(), z.string()]).nullable();
const time = z.iso.datetime({ offset: true });

export const spanKeys = {
  from: time.optional().describe('the start, in ISO 8601; 24 hours before the end if absent'),
  to: time.optional().describe('the end, in ISO 8601; now if absent'),
};

export const statisticKeys = {
  statistic: z
    .enum(['now', 'min', 'max', 'mean', 'total', 'summary'])
    .default('now')
    .describe("total is a counter's rise, a power's energy in kWh, or a switch's hours on"),
  ...spanKeys,
};

export const measureSchema = z.strictObject({
  point: pointId.describe("a point's id"),
  ...statisticKeys,
  unit: z.string().max(20).optional().describe("such as degF; the point's own if absent or of another quantity"),
});
export type Measure = z.output<typeof measureSchema>;

export const figureSchema = z.object({
  ...measureSchema.shape,
  value: value.describe("a summary's is its mean"),
  unit: z.string().nullable(),
  problem: z.string().optional().describe('why there is no value'),
  time: z.string().optional().describe('when it was read, or the start of the period with the minimum or maximum'),
  covered_percent: z.number().optional().describe('how much of the span has good samples'),
  demand: z.number().optional().describe("a power's highest 15-minute mean"),
  course: z.object({ min: z.number(), max: z.number(), first: z.number(), last: z.number() }).optional(),
});
export type Figure = z.output<typeof figureSchema>;

type Period = { time: string; hours: number; min: number; mean: number; max: number };

export function spanOf(
  site: SiteView,
  span: { from?: string; to?: string },
): { from: number; to: number; now: number } {
  const now = site.now().wall;
  const to = Math.min(now, span.to === undefined ? now : Date.parse(span.to));
  const from = span.from === undefined ? to - DAY : Date.parse(span.from);
  if (from >= to) throw new InvalidInput('the span must start before it ends, and in the past');
  if (now - from > 400 * DAY) throw new InvalidInput('the span may start at most 400 days ago');
  return { from, to, now };
}

/** Looks points up by id, with one pass over the site however many are wanted. */
export function pointFinder(site: SiteView): (id: PointId) => PointView {
  const points = new Map(site.points().map((point) => [point.id, point]));
  return (id) => {
    const point = points.get(id);
    if (point) return point;
    throw new Failure(`"${id}" is no single point; it matches ${site.points(id).length}`);
  };
}

export async function measureAll(site: SiteView, measures: Measure[], signal: AbortSignal): Promise<Figure[]> {
  const find = pointFinder(site);
  const figures: Figure[] = [];
  // One at a time, so that the store can write between them.
  for (const each of measures) {
    signal.throwIfAborted();
    const figure = each.statistic === 'now' ? present(find(each.point)) : await past(site, find(each.point), each);
    figures.push(each.unit ? converted(figure, each.unit) : figure);
  }
  return figures;
}

function converted(figure: Figure, unit: string): Figure {
  const { value, demand, course } = figure;
  const change = conversion(figure.unit ?? '', unit);
  if (!change || typeof value !== 'number') return figure;
  const to = (amount: number): number => amount * change.scale + change.offset;
  return {
    ...figure,
    unit: standardUnit(unit),
    value: to(value),
    demand: demand && to(demand),
    course: course && { min: to(course.min), max: to(course.max), first: to(course.first), last: to(course.last) },
  };
}

export function present({ id, value, unit, quality, reason, time }: PointView): Figure {
  const problem = quality === 'good' ? undefined : (reason ?? quality);
  return { point: id, statistic: 'now', value, unit, problem, time: time ?? undefined };
}

async function past(site: SiteView, { id, unit, value }: PointView, measure: Measure): Promise<Figure> {
  const { from, to, now } = spanOf(site, measure);
  const read = async (everyMs: number): Promise<Period[]> =>
    periodsIn(await site.aggregates(id, now - from, everyMs), from, to, everyMs);
  const quarters = await read(QUARTER_HOUR);
  const minutes = quarters.length < FEWEST_QUARTERS && now - from <= 2 * DAY ? await read(MINUTE) : [];
  const periods = minutes.length > 0 ? minutes : quarters;
  const [first, last] = [periods[0], periods.at(-1)];
  const base = { ...measure, from: isoTime(from), to: isoTime(to), unit };
  if (!first || !last) return { ...base, value: null, problem: 'no_history' };

  const hours = periods.reduce((sum, period) => sum + period.hours, 0);
  const integral = periods.reduce((sum, period) => sum + period.mean * period.hours, 0);
  const lowest = periods.reduce((best, period) => (period.min < best.min ? period : best));
  const highest = periods.reduce((best, period) => (period.max > best.max ? period : best));
  const toKw = unit === null ? undefined : conversion(unit, 'kW')?.scale;
  const figure = { ...base, covered_percent: Math.round((100 * hours * HOUR) / (to - from)) };
  if (measure.statistic === 'min') return { ...figure, value: lowest.min, time: lowest.time };
  if (measure.statistic === 'max') {
    const demand = toKw && quarters.reduce((most, { mean }) => Math.max(most, mean), -Number.MAX_VALUE);
    return { ...figure, value: highest.max, time: highest.time, demand };
  }
  if (measure.statistic === 'total') {
    if (toKw) return { ...figure, value: integral * toKw, unit: 'kWh' };
    if (typeof value === 'boolean') return { ...figure, value: integral, unit: 'h' };
    const hasFallen = periods.some((period, index) => period.min < (periods[index - 1]?.max ?? period.min));
    return hasFallen
      ? { ...figure, value: null, problem: 'not_a_counter' }
      : { ...figure, value: last.max - first.min };
  }
  const course = { min: lowest.min, max: highest.max, first: first.mean, last: last.mean };
  return { ...figure, value: integral / hours, course: measure.statistic === 'summary' ? course : undefined };
}

/** Those that have good samples, each with the hours of it that lie in the span. */
function periodsIn(aggregates: Aggregate[], from: number, to: number, everyMs: number): Period[] {
  return aggregates.flatMap(({ time, min, mean, max }) => {
    const start = Date.parse(time);
    const hours = (Math.min(to, start + everyMs) - Math.max(from, start)) / HOUR;
    return hours <= 0 || min === null || mean === null || max === null ? [] : { time, hours, min, mean, max };
  });
}
