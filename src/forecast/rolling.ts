// Ridge regression that is refitted as the days pass, so that each past day also gets the forecast it would have had.
import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { meanOf } from './statistics.ts';

/** One day of one forecast: `base` and each of `features` has a cell for each step, and so has what then came. */
export type Trial = { base: Float64Array; features: Float64Array[]; actual: Float64Array };

export type Design = {
  /** For each feature, its weight before any data. */
  priors: number[];
  /** For each feature, its usual size. */
  sizes: number[];
  /** How many parts of the day have weights of their own, which lean on those of the whole day. */
  blocks: number;
  halfLifeDays: number;
};

/** How many days of data the priors count for, and the whole day's weights for a block. */
const PRIOR_DAYS = 6;
const POOLED_DAYS = 40;
/** In blocks: how far a block borrows from its neighbours. */
const REACH = 0.8;
/** An error of more than this many of its usual sizes counts for less. */
const OUTLIER = 1.3;
const REFIT_DAYS = 5;
/** How many days back a forecast is made again, to learn its errors. */
const REPLAYED_DAYS = 70;

/** Weighted sums: `gram` is the lower triangle, row by row. */
type Sums = { gram: Float64Array; moments: Float64Array; weight: number };

/**
 * The forecasts of the last trials, which are a day apart. Each is fitted only on trials at least `delay` days older,
 * since the outcome of the others was not yet known.
 */
export function rollingForecasts(trials: Trial[], design: Design, delay: number): Float64Array[] {
  const size = design.priors.length;
  const blocks = Array.from({ length: design.blocks }, () => newSums(size));
  const keeps = 0.5 ** (1 / design.halfLifeDays);
  const first = Math.max(0, trials.length - REPLAYED_DAYS);
  const forecasts: Float64Array[] = [];
  let weights = [design.priors];
  let variance = Number.NaN;
  for (const [day, trial] of trials.entries()) {
    const known = trials[day - delay];
    if (known) {
      const misses = predict(known, [design.priors]).map((value, cell) => known.actual[cell]! - value);
      const latest = meanOf(misses.map((miss) => miss * miss));
      if (latest > 0) variance = variance > 0 ? variance + 0.07 * (latest - variance) : latest;
      // Later days count for more, which is the same as forgetting.
      if (variance > 0) absorb(blocks, known, misses, Math.sqrt(variance), keeps ** (trials.length - 1 - day));
    }
    if (day < first) continue;
    if (day === first || (trials.length - 1 - day) % REFIT_DAYS === 0) {
      const days = (1 - keeps ** Math.max(1, day - delay + 1)) / (1 - keeps);
      weights = weightsOf(blocks, design, days);
    }
    forecasts.push(predict(trial, weights));
  }
  return forecasts;
}

function newSums(size: number): Sums {
  return { gram: new Float64Array((size * (size + 1)) / 2), moments: new Float64Array(size), weight: 0 };
}

/** A missing feature adds nothing. */
function predict({ base, features }: Trial, weights: number[][]): Float64Array {
  const forecast = base.slice();
  for (let cell = 0; cell < base.length; cell++) {
    const own = weights[Math.floor((cell * weights.length) / base.length)]!;
    for (let k = 0; k < own.length; k++) forecast[cell]! += own[k]! * (features[k]![cell]! || 0);
  }
  return forecast;
}

function absorb(blocks: Sums[], { features }: Trial, misses: Float64Array, spread: number, recency: number): void {
  const row = new Float64Array(features.length);
  for (let cell = 0; cell < misses.length; cell++) {
    const miss = misses[cell]!;
    if (Number.isNaN(miss)) continue;
    const sums = blocks[Math.floor((cell * blocks.length) / misses.length)]!;
    const { gram, moments } = sums;
    const weight = recency / Math.max(spread, Math.abs(miss) / OUTLIER);
    sums.weight += weight;
    for (let i = 0, at = 0; i < row.length; i++) {
      row[i] = features[i]![cell]! || 0;
      const weighed = weight * row[i]!;
      moments[i]! += weighed * miss;
      for (let j = 0; j <= i; j++) gram[at++]! += weighed * row[j]!;
    }
  }
}

function weightsOf(blocks: Sums[], { priors, sizes }: Design, days: number): number[][] {
  const whole = blend(blocks, () => 1);
  if (whole.weight === 0) return [priors];
  const penalties = (worthDays: number): number[] =>
    sizes.map((size, k) => {
      const own = whole.gram[(k * (k + 3)) / 2]!;
      return (Math.max(own, whole.weight * size * size) * worthDays) / days || 1;
    });
  const pooled = ridge(
    whole,
    penalties(PRIOR_DAYS),
    priors.map(() => 0),
  );
  const local = penalties(POOLED_DAYS / blocks.length);
  return blocks.map((_, own) => {
    const near = blend(blocks, (other) => Math.exp(-0.5 * ((other - own) / REACH) ** 2));
    return ridge(near, local, pooled).map((change, k) => priors[k]! + change);
  });
}

function blend(blocks: Sums[], shareOf: (block: number) => number): Sums {
  const sums = newSums(blocks[0]!.moments.length);
  for (const [block, { gram, moments, weight }] of blocks.entries()) {
    const share = shareOf(block);
    if (share < 0.01) continue;
    for (let k = 0; k < gram.length; k++) sums.gram[k]! += share * gram[k]!;
    for (let k = 0; k < moments.length; k++) sums.moments[k]! += share * moments[k]!;
    sums.weight += share * weight;
  }
  return sums;
}

function ridge({ gram, moments }: Sums, penalties: number[], towards: number[]): number[] {
  const matrix = new Matrix(moments.length, moments.length);
  for (let i = 0, at = 0; i < moments.length; i++) {
    for (let j = 0; j <= i; j++, at++) matrix.set(i, j, gram[at]!).set(j, i, gram[at]!);
    matrix.set(i, i, matrix.get(i, i) + penalties[i]!);
  }
  const right = Matrix.columnVector(towards.map((weight, k) => moments[k]! + penalties[k]! * weight));
  return new CholeskyDecomposition(matrix).solve(right).to1DArray();
}
