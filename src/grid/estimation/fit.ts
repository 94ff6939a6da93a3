import { largest } from '../sparse/largest.ts';
import { NormalEquations } from '../sparse/normal-equations.ts';
import type { Term } from '../sparse/terms.ts';

const MAX_ITERATIONS = 40;
const TOLERANCE = 1e-8;
const MAX_STEP = 0.3;
const MAX_REJECTED = 20;
/** Shares of a row's variance left in its residual: below the first it is rounding, below the second 30 sigma hide. */
const [LEAST_REDUNDANCY, USEFUL_REDUNDANCY] = [1e-5, 0.01];
/** How often a set of sound measurements has one of them called bad. */
const FALSE_ALARMS = 0.01;

export type Row = { term: Term; value: number; sigma: number };

/** `rivals` are rows whose being wrong would explain the same misfit about as well. */
type Rejection = { row: number; residual: number; rivals: number[] };

export type Fit = { rejected: Rejection[] } & (
  | { outcome: 'fitted'; x: Float64Array; objective: number; unchecked: number[] }
  | { outcome: 'diverged' | 'inconsistent' }
);

/** Weighted least squares, again without the row of the largest normalised residual for as long as that is too large. */
export function fitWithoutBadData(rows: Row[], start: Float64Array, held: Set<number>): Fit {
  const equations = new NormalEquations(
    start.length / 2,
    rows.map(({ term }) => term),
    held,
  );
  const weights = rows.map(({ sigma }) => sigma ** -2);
  const threshold = alarmThreshold(rows.length);
  const rejected: Rejection[] = [];

  /** A Gauss-Newton step, and the residuals that it would leave if the terms were linear. */
  function stepFrom(x: Float64Array): { step: Float64Array; residuals: number[] } | undefined {
    const step = new Float64Array(x.length);
    const before = rows.map(({ term, value }, row) => {
      const residual = value - term.at(x);
      for (const [k, variable] of term.variables.entries())
        step[variable]! += weights[row]! * residual * term.gradient[k]!;
      return residual;
    });
    if (!equations.factor(weights)) return undefined;
    equations.solve(step);
    const residuals = rows.map(({ term }, row) =>
      term.variables.reduce((left, variable, k) => left - term.gradient[k]! * step[variable]!, before[row]!),
    );
    return { step, residuals };
  }

  function converge(): Float64Array | undefined {
    const x = start.slice();
    for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      const step = stepFrom(x)?.step;
      if (!step) break;
      const size = largest(step);
      for (let k = 0; k < x.length; k++) x[k]! += step[k]! * Math.min(1, MAX_STEP / size);
      if (size < TOLERANCE) return x.every((value, k) => k % 2 === 0 || held.has(k) || value > 0) ? x : undefined;
    }
    return undefined;
  }

  for (;;) {
    const x = converge();
    // An error gross enough to prevent convergence stands out in the fit that is linear about the start.
    const residuals = stepFrom(x ?? start)?.residuals;
    if (!residuals) return { outcome: 'diverged', rejected };
    const redundancies = equations.variances().map((variance, row) => 1 - variance * weights[row]!);
    const normalised = residuals.map((residual, row) =>
      redundancies[row]! < LEAST_REDUNDANCY ? 0 : Math.abs(residual) * Math.sqrt(weights[row]! / redundancies[row]!),
    );
    const last = rejected.at(-1);
    if (last) last.rivals = last.rivals.filter((row) => normalised[row]! <= threshold);

    const worst = normalised.reduce((most, own, row) => (own > normalised[most]! ? row : most), 0);
    const residual = normalised[worst] ?? 0;
    if (residual <= threshold) {
      if (!x) return { outcome: 'diverged', rejected };
      const objective = residuals.reduce((total, own, row) => total + weights[row]! * own * own, 0);
      const unchecked = [...rows.keys()].filter((row) => redundancies[row]! < USEFUL_REDUNDANCY);
      return { outcome: 'fitted', x, objective, unchecked, rejected };
    }
    if (rejected.length >= Math.min(MAX_REJECTED, 2 + rows.length / 10)) return { outcome: 'inconsistent', rejected };
    const close = Math.min(residual ** 2 - 4, 0.998 * residual ** 2);
    const rivals = [...rows.keys()].filter((row) => row !== worst && normalised[row]! ** 2 > close);
    rejected.push({ row: worst, residual, rivals });
    weights[worst] = 0;
  }
}

/** What the largest of so many standard normal values passes at the rate of `FALSE_ALARMS`, from the tail's series. */
function alarmThreshold(count: number): number {
  const twice = 2 * Math.log((2 * count) / FALSE_ALARMS);
  return Math.max(3, Math.sqrt(twice - Math.log(2 * Math.PI * twice)) || 0);
}
