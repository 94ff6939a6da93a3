import { basename } from 'node:path';
import { InvalidInput } from '../../core/errors.ts';
import { compareRuns } from '../../simulation/compare.ts';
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
  const comparisons = others.map((run) => compareRuns(reference, run));
  if (json) return printJson({ simulated: true, reference: reference.run_id, comparisons, runs });

  const rows = FIGURES.map(({ key, label, unit, decimals }) => [
    unit ? `${label}, ${unit}` : label,
    ...runs.map((run, index) => {
      const change = comparisons[index - 1]?.change_percent[key];
      // A share of a percentage, or of a scale with a sign, would only mislead.
      const isShown = typeof change === 'number' && unit !== '%' && key !== 'pmv_mean';
      return (
        (run[key]?.toFixed(decimals) ?? '-') + (isShown ? ` (${change > 0 ? '+' : ''}${change.toFixed(1)} %)` : '')
      );
    }),
  ]);
  const remarks = comparisons.flatMap(({ run_id, differences, less_outdoor_air }) => [
    ...(less_outdoor_air ? [`${run_id} brings in over 10 % less outdoor air.`] : []),
    ...differences.map((difference) => `In ${run_id}, ${difference}.`),
  ]);
  const { energyplus_version, model, weather, from, to } = reference;
  print(
    `SIMULATED by EnergyPlus ${energyplus_version}: ${basename(model)} in ${basename(weather)}, ${from} to ${to}`,
    '',
    ...table([['', ...runs.map(({ run_id }) => run_id)], ...rows]),
    ...(remarks.length > 0 ? ['', ...remarks] : []),
  );
}
