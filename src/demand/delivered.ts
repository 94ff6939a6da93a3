import { DateTime } from 'luxon';
import { z } from 'zod';
import { baselineError, type Calendar, delivery, type Load, type Span } from '../building/baseline.ts';
import { hundredths } from '../core/arithmetic.ts';
import { isoTime } from '../core/clock.ts';
import { HOUR } from '../core/duration.ts';

const REBOUND_MS = 2 * HOUR;

const figure = z.number().nullable();

export const deliveredSchema = z.object({
  from: z.string(),
  to: z.string(),
  reduction_kw: z.number(),
  reduction_kwh: z.number(),
  reduction_percent: figure,
  baseline_kw: z.number(),
  actual_kw: z.number(),
  baseline_error_kw: figure.describe('the RMS "reduction" that the method finds on the baseline days themselves'),
  rebound_kw: figure.describe('the mean excess over the baseline in the two hours after'),
  baseline_days: z.array(z.string()),
  adjustment: figure.describe('the day-of factor; null where the hours before gave none'),
  steps: z.array(z.object({ time: z.string(), baseline_kw: z.number(), actual_kw: figure })),
});
export type Delivered = z.output<typeof deliveredSchema>;

export const figureOf = (value: number | undefined): number | null => (value === undefined ? null : hundredths(value));

/** The ISO dates that a span touches. */
export function datesOf({ from, to }: Span, zone: string): string[] {
  const dates: string[] = [];
  for (let day = DateTime.fromMillis(from, { zone }).startOf('day'); day.toMillis() < to; day = day.plus({ days: 1 }))
    dates.push(day.toISODate() ?? '');
  return dates;
}

/** Throws a `Failure` where the readings give no baseline. */
export function delivered(load: Load, span: Span, calendar: Calendar): Delivered {
  const { days, adjustment, steps, baseline_kw, actual_kw, rebound_kw } = delivery(load, span, calendar, REBOUND_MS);
  const reduction = baseline_kw - actual_kw;
  const measuredMs = steps.filter((step) => step.actual_kw !== undefined).length * load.stepMs;
  return {
    from: isoTime(span.from),
    to: isoTime(span.to),
    reduction_kw: hundredths(reduction),
    reduction_kwh: hundredths((reduction * measuredMs) / HOUR),
    reduction_percent: baseline_kw > 0 ? hundredths((100 * reduction) / baseline_kw) : null,
    baseline_kw: hundredths(baseline_kw),
    actual_kw: hundredths(actual_kw),
    baseline_error_kw: figureOf(baselineError(load, span, calendar, days)),
    rebound_kw: figureOf(rebound_kw),
    baseline_days: days,
    adjustment: figureOf(adjustment),
    steps: steps.map((step) => ({
      time: isoTime(step.at),
      baseline_kw: hundredths(step.baseline_kw),
      actual_kw: figureOf(step.actual_kw),
    })),
  };
}
