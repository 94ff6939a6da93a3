// Figures of a series in which NaN marks what is missing.

/** Of the cells that are known; NaN where none is. */
export function meanOf(series: Float64Array, from = 0, to = series.length): number {
  let [sum, count] = [0, 0];
  for (let cell = Math.max(0, from); cell < Math.min(to, series.length); cell++) {
    if (Number.isNaN(series[cell])) continue;
    sum += series[cell]!;
    count++;
  }
  return sum / count;
}

export function rootMeanSquare(series: Float64Array): number {
  return Math.sqrt(meanOf(series.map((value) => value * value)));
}

/** Of the cells that are known; NaN where none is. */
export function quantilesOf(series: Float64Array, ...shares: number[]): number[] {
  const known = series.filter((value) => !Number.isNaN(value)).sort();
  return shares.map((share) => known[Math.round(share * (known.length - 1))] ?? Number.NaN);
}

/** A meter's glitch would be echoed for weeks, so what lies far outside the usual range counts as missing. */
export function withoutGlitches(series: Float64Array): Float64Array {
  const [low = 0, high = 0] = quantilesOf(series, 0.01, 0.99);
  const margin = 3 * (high - low) || Infinity;
  const isWild = (cell: number): boolean => series[cell]! < low - margin || series[cell]! > high + margin;
  // Three in a row are a change in the load.
  const isLasting = (cell: number): boolean => [0, 1, 2].some((k) => [0, 1, 2].every((j) => isWild(cell - k + j)));
  return series.map((value, cell) => (isWild(cell) && !isLasting(cell) ? Number.NaN : value));
}

/** The means of each `cells` cells. */
export function coarsened(series: Float64Array, cells: number): Float64Array {
  return new Float64Array(series.length / cells).map((_, bin) => meanOf(series, bin * cells, (bin + 1) * cells));
}

/** For each cell, the mean of those that are known within its reach on each side. */
export function movingMean(series: Float64Array, reachOf: (cell: number) => number): Float64Array {
  const [sums, counts] = [new Float64Array(series.length + 1), new Float64Array(series.length + 1)];
  for (let cell = 0; cell < series.length; cell++) {
    const isKnown = Number.isFinite(series[cell]);
    sums[cell + 1] = sums[cell]! + (isKnown ? series[cell]! : 0);
    counts[cell + 1] = counts[cell]! + Number(isKnown);
  }
  return series.map((_, cell) => {
    const reach = reachOf(cell);
    const [from, to] = [Math.max(0, cell - reach), Math.min(series.length, cell + reach + 1)];
    return (sums[to]! - sums[from]!) / (counts[to]! - counts[from]!);
  });
}
