// What a site would have drawn with no request: the mean of like days before it, scaled to fit the hours before it.

import { DateTime } from 'luxon';
import { clamp, mean } from '../core/arithmetic.ts';
import { formatDuration, HOUR } from '../core/duration.ts';
import { Failure } from '../core/errors.ts';

/** `kw` holds the mean power of each step that has one, by the wall time of its start. */
export type Load = { stepMs: number; kw: ReadonlyMap<number, number> };
export type Span = { from: number; to: number };

export type Calendar = {
  timezone: string;
  /** ISO dates that stand for no other, such as holidays and the days of other requests. */
  excluded: ReadonlySet<string>;
  /** How long before a request the load may already be moved by it. */
  leadMs: number;
};

export type Delivery = {
  days: string[];
  /** Undefined where the hours before have too few readings, or no positive load. */
  adjustment: number | undefined;
  steps: { at: number; baseline_kw: number; actual_kw: number | undefined }[];
  /** Means over the steps that have a reading. */
  baseline_kw: number;
  actual_kw: number;
  /** The mean excess over the baseline afterwards. */
  rebound_kw: number | undefined;
};

export const LOOK_BACK_DAYS = 45;
const LIKE_DAYS = { weekday: { most: 10, least: 5 }, weekend: { most: 4, least: 4 } };
const ADJUSTMENT_MS = 3 * HOUR;
const MAX_ADJUSTMENT = 0.2;
/** A day stands for another where it has this share of the readings. */
const COVERAGE = 0.75;

const known = (values: readonly (number | undefined)[]): number[] => values.filter((value) => value !== undefined);
const isCovered = (values: readonly (number | undefined)[]): boolean =>
  values.length > 0 && known(values).length >= COVERAGE * values.length;

/** The starts of the steps that lie wholly within a span. */
function stepsIn({ stepMs, kw }: Load, { from, to }: Span): number[] {
  const [origin = 0] = kw.keys();
  const first = origin + Math.ceil((from - origin) / stepMs) * stepMs;
  return Array.from({ length: Math.max(0, Math.floor((to - first) / stepMs)) }, (_, index) => first + index * stepMs);
}

/** `afterMs` is how long past the span the baseline goes on, to show a rebound. Throws a `Failure` for want of data. */
export function delivery(load: Load, span: Span, calendar: Calendar, afterMs = 0): Delivery {
  const start = DateTime.fromMillis(span.from, { zone: calendar.timezone });
  const during = stepsIn(load, span);
  if (during.length === 0) throw new Failure(`it holds no whole step of ${formatDuration(load.stepMs)}`);
  if (!isCovered(during.map((at) => load.kw.get(at)))) throw new Failure('over a quarter of its readings are missing');
  const calm = span.from - Math.max(HOUR, calendar.leadMs);
  const before = stepsIn(load, { from: calm - ADJUSTMENT_MS, to: calm });

  const { most, least } = LIKE_DAYS[start.weekday > 5 ? 'weekend' : 'weekday'];
  const days = Array.from({ length: LOOK_BACK_DAYS }, (_, index) => start.minus({ days: index + 1 }))
    .filter((day) => day.weekday > 5 === start.weekday > 5 && !calendar.excluded.has(day.toISODate() ?? ''))
    .filter((day) => isCovered(during.map((at) => load.kw.get(at + day.toMillis() - span.from))))
    .slice(0, most);
  if (days.length < least) {
    throw new Failure(
      `a baseline needs ${least} like days in the ${LOOK_BACK_DAYS} before it, and there are ${days.length}`,
    );
  }

  const usual = (at: number): number => mean(known(days.map((day) => load.kw.get(at + day.toMillis() - span.from))));
  function means(steps: readonly number[]): { usual: number; actual: number } | undefined {
    const actuals = steps.map((at) => (Number.isNaN(usual(at)) ? undefined : load.kw.get(at)));
    if (!isCovered(actuals)) return undefined;
    return {
      usual: mean(steps.filter((_, index) => actuals[index] !== undefined).map(usual)),
      actual: mean(known(actuals)),
    };
  }

  const [lead, own, after] = [before, during, stepsIn(load, { from: span.to, to: span.to + afterMs })].map(means);
  if (!own) throw new Failure('the days before it have no readings for much of its time');
  const ratio = lead && lead.usual > 0 && lead.actual > 0 ? lead.actual / lead.usual : undefined;
  const adjustment = ratio && clamp(ratio, 1 - MAX_ADJUSTMENT, 1 + MAX_ADJUSTMENT);
  const scale = adjustment ?? 1;
  return {
    days: days.map((day) => day.toISODate() ?? ''),
    adjustment,
    steps: during
      .map((at) => ({ at, baseline_kw: usual(at) * scale, actual_kw: load.kw.get(at) }))
      .filter(({ baseline_kw }) => !Number.isNaN(baseline_kw)),
    baseline_kw: own.usual * scale,
    actual_kw: own.actual,
    rebound_kw: after && after.actual - after.usual * scale,
  };
}

/** The root mean square of the "reduction" that the method finds on days with no request. Undefined for under three. */
export function baselineError(load: Load, span: Span, calendar: Calendar, days: readonly string[]): number | undefined {
  const start = DateTime.fromMillis(span.from, { zone: calendar.timezone });
  const errors = days.flatMap((date) => {
    const { year, month, day } = DateTime.fromISO(date, { zone: 'UTC' });
    const from = start.set({ year, month, day }).toMillis();
    try {
      const { baseline_kw, actual_kw } = delivery(load, { from, to: from + span.to - span.from }, calendar);
      return (baseline_kw - actual_kw) ** 2;
    } catch (error) {
      if (error instanceof Failure) return [];
      throw error;
    }
  });
  return errors.length < 3 ? undefined : Math.sqrt(mean(errors));
}
