import type { LinearProgram } from '../core/linear-program.ts';

const MAX_FACTORS = 2_000_000;

/** Typed arrays cross to a thread many times faster than objects. */
export function pack({ variables, rows }: LinearProgram) {
  const starts = new Int32Array(rows.length + 1);
  for (const [index, row] of rows.entries()) starts[index + 1] = (starts[index] ?? 0) + row.factors.length;
  const [indices, values] = [new Int32Array(starts.at(-1) ?? 0), new Float64Array(starts.at(-1) ?? 0)];
  for (const [index, row] of rows.entries()) {
    indices.set(row.variables, starts[index]);
    values.set(row.factors, starts[index]);
  }
  return {
    colCost: new Float64Array(variables.map(({ cost }) => cost)),
    colLower: new Float64Array(variables.map(({ min = -Infinity }) => min)),
    colUpper: new Float64Array(variables.map(({ max = Infinity }) => max)),
    rowLower: new Float64Array(rows.map(({ min = -Infinity }) => min)),
    rowUpper: new Float64Array(rows.map(({ max = Infinity }) => max)),
    starts,
    indices,
    values,
  };
}
export type Packed = ReturnType<typeof pack>;

/** HiGHS calls a program with a NaN in it solved. */
export function fault({ variables, rows }: LinearProgram): string | undefined {
  if (rows.reduce((count, { factors }) => count + factors.length, variables.length) > MAX_FACTORS) {
    return `the program has over ${MAX_FACTORS} factors, which is the limit`;
  }
  const isSound =
    variables.every(({ cost }) => Number.isFinite(cost)) &&
    rows.every(({ factors }) => factors.every(Number.isFinite)) &&
    [...variables, ...rows].every(({ min, max }) => !Number.isNaN(min) && !Number.isNaN(max));
  if (!isSound) return 'the program holds a number that is not finite';
  const isWhole = rows.every(
    (row) => row.variables.length === row.factors.length && row.variables.every((index) => index in variables),
  );
  return isWhole ? undefined : 'a row of the program does not match its variables';
}
