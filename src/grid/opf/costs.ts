import type { Cost } from '../network/network.ts';
import { linear, polynomial } from '../sparse/terms.ts';
import type { Program } from './interior-point.ts';

type Line = { slope: number; intercept: number };
type Points = Extract<Cost, { kind: 'piecewise' }>['points'];

/** A piecewise cost goes on past its ends as it reaches them. */
export function costAt(cost: Cost | undefined, output: number): number {
  if (!cost) return 0;
  if (cost.kind === 'polynomial') return cost.coefficients.reduceRight((sum, factor) => sum * output + factor, 0);
  const next = cost.points.findIndex((point, k) => k > 0 && point.output >= output);
  const { slope, intercept } = segments(cost.points).at(next < 0 ? -1 : next - 1)!;
  return intercept + slope * output;
}

/** Published curves dip a little, from rounding. That is let pass. */
export function isConvex(cost: Cost | undefined): boolean {
  if (cost?.kind !== 'piecewise') return true;
  const lines = segments(cost.points);
  const slack = 1e-4 * Math.max(Math.abs(cost.points[0]!.cost), Math.abs(cost.points.at(-1)!.cost));
  return cost.points.every(({ output, cost }) => highest(lines, output) <= cost + slack);
}

/** `variable` is the output in units of `baseMva`, and the program counts money in units of `money`. */
export function addCost(program: Program, variable: number, cost: Cost, baseMva: number, money: number): void {
  if (cost.kind === 'polynomial') {
    program.costs.push(
      polynomial(
        variable,
        cost.coefficients.map((factor, k) => (factor * baseMva ** k) / money),
      ),
    );
    return;
  }
  const lines = segments(cost.points);
  const start = highest(lines, program.variables[variable]!.start * baseMva) / money + 1;
  const spent = program.variables.push({ start, min: -Infinity, max: Infinity }) - 1;
  program.costs.push(linear([spent], [1]));
  for (const { slope, intercept } of lines)
    program.limits.push(linear([variable, spent], [(slope * baseMva) / money, -1], intercept / money));
}

function segments(points: Points): Line[] {
  return points.slice(1).map(({ output, cost }, k) => {
    const slope = (cost - points[k]!.cost) / (output - points[k]!.output);
    return { slope, intercept: cost - slope * output };
  });
}

function highest(lines: Line[], output: number): number {
  return lines.reduce((most, { slope, intercept }) => Math.max(most, intercept + slope * output), -Infinity);
}
