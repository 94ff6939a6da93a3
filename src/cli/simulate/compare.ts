import { basename } from 'node:path';
import { InvalidInput } from '../../core/errors.ts';
import { caveats, compareRuns, shownChange } from '../../simulation/compare.ts';
import type { Result } from '../../simulation/result.ts';
import { Runs } from '../../simulation/runs.ts';
import { FIGURES } from '../../simulation/summary.ts';
import { print, printJson, table } from '../output.ts';
import type { RunsOptions } from './list.ts';

export async function compare(ids: string[], { dataDir, json }: RunsOptions): Promise<void> {
  const store = new Runs(dataDir);
  const runs = ids.length > 0 ? await Promise.all(ids.map((id) => store.result(id))) : await store.latest(2);
  // Left to itself, it measures from the building's own schedule.
  if (ids.length === 0 && runs[1]?.controller === 'baseline') runs.reverse();
  const [reference, ...others] = runs;
  if (!reference || others.length === 0) {
    throw new InvalidInput(
      'it takes two completed runs to compare; "gridwarden simulate list" shows those that there are',
    );
  }
  if (!json) return print(...comparisonLines(reference, others));
  const comparisons = others.map((run) => compareRuns(reference, run));
  printJson({ simulated: true, reference: reference.run_id, comparisons, runs });
}

export function comparisonLines(reference: Result, others: Result[]): string[] {
  const runs = [reference, ...others];
  const comparisons = others.map((run) => compareRuns(reference, run));
  const rows = FIGURES.map((figure) => [
    figure.unit ? `${figure.label}, ${figure.unit}` : figure.label,
    ...runs.map((run, index) => {
      const change = shownChange(figure, comparisons[index - 1]);
      return (run[figure.key]?.toFixed(figure.decimals) ?? '-') + (change ? ` (${change})` : '');
    }),
  ]);
  const remarks = comparisons.flatMap(caveats);
  const { energyplus_version, model, weather, from, to } = reference;
  return [
    `SIMULATED by EnergyPlus ${energyplus_version}: ${basename(model)} in ${basename(weather)}, ${from} to ${to}`,
    '',
    ...table([['', ...runs.map(({ run_id }) => run_id)], ...rows]),
    ...(remarks.length > 0 ? ['', ...remarks] : []),
  ];
}
