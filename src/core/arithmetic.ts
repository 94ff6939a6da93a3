export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** NaN of none. */
export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

/** Never -0. */
export function rounded(value: number, decimals = 4): number {
  return Number(value.toFixed(decimals)) + 0;
}

/** Far quicker than `rounded`, from which it can differ at a tie. */
export function hundredths(value: number): number {
  return Math.round(value * 100) / 100;
}
