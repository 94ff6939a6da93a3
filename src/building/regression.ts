import { z } from 'zod';

/** This is a stored format. `covariance` is the lower triangle, row by row. */
export type Regression = { weights: number[]; covariance: number[] };

/** What is believed of one weight before any data, and the range that physics allows it. */
export type Prior = { mean: number; spread: number; min?: number; max?: number };

/**
 * A linear model that a Kalman filter fits as data comes. Beside the weights it tracks what they fail to explain, as an
 * offset and the offset's trend, so that an open window or a party moves the next prediction and not the weights.
 */
export type Design = {
  priors: readonly Prior[];
  /** The share of the offset, and of its trend, that is left after a step. */
  keeps: readonly [offset: number, trend: number];
  /** How far each of them moves in a step. */
  wanders: readonly [offset: number, trend: number];
  /** How far a weight moves in a step, as a share of its prior's spread. */
  drift: number;
};

const UNEXPLAINED = 2;

const cell = (row: number, column: number): number =>
  row >= column ? (row * (row + 1)) / 2 + column : (column * (column + 1)) / 2 + row;

export function regressionSchema({ priors }: Design): z.ZodType<Regression> {
  const size = priors.length + UNEXPLAINED;
  return z.object({ weights: z.array(z.number()).length(size), covariance: z.array(z.number()).length(cell(size, 0)) });
}

export function newRegression({ priors, wanders }: Design): Regression {
  const spreads = [10 * wanders[0], wanders[1], ...priors.map(({ spread }) => spread)];
  return {
    weights: [0, 0, ...priors.map(({ mean }) => mean)],
    covariance: spreads.flatMap((spread, row) => [...Array<number>(row).fill(0), spread ** 2]),
  };
}

/** The weights alone, in the order of the priors. */
export function weightsOf({ weights }: Regression): number[] {
  return weights.slice(UNEXPLAINED);
}

export function explained({ weights }: Regression, inputs: readonly number[]): number {
  let sum = 0;
  for (let index = 0; index < inputs.length; index++) sum += (weights[index + UNEXPLAINED] ?? 0) * (inputs[index] ?? 0);
  return sum;
}

/** The offset that is expected some steps from now. */
export function unexplained(
  { keeps }: Design,
  { weights: [offset = 0, trend = 0] }: Regression,
  steps: number,
): number {
  const [left, trendLeft] = [keeps[0] ** steps, keeps[1] ** steps];
  return offset * left + (trend * keeps[1] * (left - trendLeft)) / (keeps[0] - keeps[1]);
}

/** Lets one step pass. A weight never grows more doubtful than its prior, however long it goes untested. */
export function age({ priors, keeps, wanders, drift }: Design, { weights, covariance }: Regression): void {
  const at = (row: number, column: number): number => covariance[cell(row, column)] ?? 0;
  const [a, b] = keeps;
  const [offset = 0, trend = 0] = weights;
  weights[0] = a * offset + b * trend;
  weights[1] = b * trend;
  const trendVariance = b * b * at(1, 1) + wanders[1] ** 2;
  covariance[0] = a * a * at(0, 0) + 2 * a * b * at(1, 0) + trendVariance + wanders[0] ** 2;
  covariance[1] = a * b * at(1, 0) + trendVariance;
  covariance[2] = trendVariance;
  for (const [index, { spread }] of priors.entries()) {
    const row = index + UNEXPLAINED;
    covariance[cell(row, 0)] = a * at(row, 0) + b * at(row, 1);
    covariance[cell(row, 1)] = b * at(row, 1);
    if (at(row, row) < spread ** 2) covariance[cell(row, row)] = at(row, row) + (drift * spread) ** 2;
  }
}

/** An error of more than this many of its expected sizes counts for less, as it is more likely a fault than news. */
const OUTLIER = 4;

/** Fits one reading, whose own noise has the given variance. */
export function absorb(
  design: Design,
  model: Regression,
  inputs: readonly number[],
  reading: number,
  noise: number,
): void {
  const { weights, covariance } = model;
  const all = [1, 0, ...inputs];
  const pull: number[] = [];
  for (let row = 0; row < all.length; row++) {
    let sum = 0;
    for (let column = 0; column < all.length; column++)
      sum += (all[column] ?? 0) * (covariance[cell(row, column)] ?? 0);
    pull.push(sum);
  }
  const error = reading - explained(model, inputs) - (weights[0] ?? 0);
  const expected = all.reduce((sum, input, row) => sum + input * (pull[row] ?? 0), noise);
  const variance = Math.max(expected, (Math.abs(error) * Math.sqrt(expected)) / OUTLIER);
  for (let row = 0, index = 0; row < all.length; row++) {
    const gain = (pull[row] ?? 0) / variance;
    weights[row] = (weights[row] ?? 0) + gain * error;
    for (let column = 0; column <= row; column++, index++) {
      covariance[index] = (covariance[index] ?? 0) - gain * (pull[column] ?? 0);
    }
  }
  keepInRange(design, model);
}

/** The others give way to a weight that is moved into its range, as far as they stand in for it. */
function keepInRange({ priors }: Design, { weights, covariance }: Regression): void {
  for (const isLast of [false, true]) {
    for (const [index, { min = -Infinity, max = Infinity }] of priors.entries()) {
      const own = index + UNEXPLAINED;
      const weight = weights[own] ?? 0;
      const allowed = Math.min(max, Math.max(min, weight));
      if (allowed === weight) continue;
      const share = isLast ? 0 : (allowed - weight) / (covariance[cell(own, own)] ?? 1);
      for (const [row, other] of weights.entries()) weights[row] = other + share * (covariance[cell(row, own)] ?? 0);
      weights[own] = allowed;
    }
  }
}
