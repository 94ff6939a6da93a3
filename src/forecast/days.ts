// Joins the days of a forecast, each with its interval.

import { bandOf, type Replay, roughBand } from './intervals.ts';
import type { Estimate, Span, Timeline } from './timeline.ts';
import { startOfStep } from './timeline.ts';

/** `replaysOf` gives the replays of the day that lies `ahead` days after each origin's. Nothing falls below `floor`. */
export function estimatesOf(
  span: Span,
  { perDay, pastDays, daysAhead, cells }: Timeline,
  { past, floor }: { past: Float64Array; floor: number },
  replaysOf: (ahead: number) => Replay[],
): Estimate[] {
  const days = Array.from({ length: daysAhead }, (_, ahead) => {
    const replays = replaysOf(ahead);
    const band = bandOf(replays, ahead + 1) ?? roughBand(past, perDay, ahead * perDay);
    return { forecast: replays.at(-1)!.forecast, ...band };
  });
  return cells.map((cell, step) => {
    const { forecast, below, above } = days[Math.floor(cell / perDay) - pastDays]!;
    const within = cell % perDay;
    const [value, low, high] = [0, below[within]!, above[within]!].map((by) => Math.max(floor, forecast[within]! + by));
    return { at: startOfStep(span, step), value: value!, low, high };
  });
}
