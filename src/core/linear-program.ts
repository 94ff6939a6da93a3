/** An absent bound is infinite. */
type Range = { min?: number; max?: number };

/** Minimises the sum of each variable times its `cost`. A row bounds the sum of `variables[i]` times `factors[i]`. */
export type LinearProgram = {
  variables: (Range & { cost: number })[];
  rows: (Range & { variables: number[]; factors: number[] })[];
};

/** `duals` has, for each row, what a unit more of its bound would add to `objective`. */
export type Solution =
  { solved: true; objective: number; values: Float64Array; duals: Float64Array } | { solved: false; why: string };

/** It never rejects. The deadline runs from the start of this program's turn. */
export type Solve = (program: LinearProgram, deadlineMs?: number) => Promise<Solution>;
