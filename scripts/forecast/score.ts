// Replays a forecaster day by day, and scores it against a naive rule.
import { DAY, HOUR } from '../../src/core/duration.ts';
import type { Estimate, Readings, Span } from '../../src/forecast/timeline.ts';

export type Forecaster = (past: Readings, span: Span) => Estimate[];

export type Backtest = {
  values: Readings;
  stepMs: number;
  offsetMinutes?: number | undefined;
  /** How many past days the naive rule takes the mean of. */
  naiveDays: number;
  /** Which of the midnights to score, of those after the 28th day. */
  choose?: (midnights: number[]) => number[];
  /** Which steps count towards the coverage. */
  counts?: (at: number) => boolean;
};

/** The ratios are of RMSEs: of hourly means, and of the series' own steps. */
export type Score = { days: number; hourly: number; stepwise: number; coverage: number; cpuMs: number };

const mean = (values: (number | undefined)[]): number => {
  const known = values.filter((value): value is number => Number.isFinite(value));
  return known.reduce((sum, value) => sum + value, 0) / known.length;
};

/** The forecaster is handed only the readings before each midnight. */
export function score(test: Backtest, forecaster: Forecaster): Score {
  const { values, stepMs, offsetMinutes = 0, naiveDays, choose = (all) => all.slice(-120), counts = () => true } = test;
  const [times, shift] = [[...values.keys()], offsetMinutes * 60_000];
  const [first = 0, last = 0] = [times[0], times.at(-1)];
  const midnights: number[] = [];
  for (let at = (Math.floor((first + shift) / DAY) + 28) * DAY - shift; at + DAY - stepMs <= last; at += DAY)
    midnights.push(at);

  const squares = { hourly: [0, 0], stepwise: [0, 0] };
  const inside: number[] = [];
  const cpu: number[] = [];
  for (const start of choose(midnights)) {
    const past = new Map([...values].filter(([at]) => at < start));
    const before = process.cpuUsage();
    const estimates = forecaster(past, { start, stepMs, steps: DAY / stepMs, clock: [{ from: 0, offsetMinutes }] });
    cpu.push(process.cpuUsage(before).user / 1000);
    for (const [name, width] of [
      ['hourly', HOUR / stepMs],
      ['stepwise', 1],
    ] as const)
      for (let from = 0; from < estimates.length; from += width) {
        const own = estimates.slice(from, from + width);
        const meanAt = (daysBack: number): number => mean(own.map(({ at }) => values.get(at - daysBack * DAY)));
        const [actual, naive] = [meanAt(0), mean(Array.from({ length: naiveDays }, (_, back) => meanAt(back + 1)))];
        if (Number.isNaN(actual + naive)) continue;
        const errors = [own.reduce((sum, { value }) => sum + value, 0) / width - actual, naive - actual];
        squares[name] = errors.map((error, index) => error ** 2 + (squares[name][index] ?? 0));
      }
    for (const { at, low = Number.NaN, high = Number.NaN } of estimates) {
      const actual = values.get(at);
      if (actual !== undefined && counts(at)) inside.push(Number(actual >= low && actual <= high));
    }
  }
  const ratio = ([own = 0, naive = 0]: number[]): number => Math.sqrt(own / naive);
  return {
    days: cpu.length,
    hourly: ratio(squares.hourly),
    stepwise: ratio(squares.stepwise),
    coverage: mean(inside),
    cpuMs: mean(cpu),
  };
}
