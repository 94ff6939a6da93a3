// A run as the dashboard shows it.
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { type Warnings, warningsIn } from '../../drivers/energyplus/causes.ts';
import { NotFound } from '../core/errors.ts';
import { caveats, compareRuns, obstacles, shownChange } from './compare.ts';
import { type Progress, readProgress } from './progress.ts';
import type { Result, Run } from './result.ts';
import type { Runs } from './runs.ts';
import { conditions, FIGURES, type Figure } from './summary.ts';

export type RunLine = Pick<Run, 'run_id' | 'status' | 'started_at' | 'controller' | 'replay_of' | 'model' | 'weather'> &
  Partial<Pick<Result, 'from' | 'to' | 'steps'>>;

export type FigureRow = Figure & { value: number | null; reference: number | null; change?: string | undefined };

export type Overview = {
  run: RunLine;
  comfort_c: readonly number[] | undefined;
  error: string | undefined;
  progress: Progress | null;
  conditions: string[];
  /** Null until EnergyPlus has begun on the scored period. */
  warnings: Warnings | null;
  reference: RunLine | undefined;
  /** Why the two cannot be compared. */
  obstacles: string[];
  caveats: string[];
  /** Only a completed run has any. */
  figures: FigureRow[];
};

export function lineOf({ run_id, status, started_at, controller, replay_of, from, to, steps, ...run }: Run): RunLine {
  const files = { model: basename(run.model), weather: basename(run.weather) };
  return { run_id, status, started_at, controller, replay_of, from, to, steps, ...files };
}

export function findRun(all: Run[], id: string): Run {
  const run = all.find(({ run_id }) => run_id === id);
  if (!run) throw new NotFound(`no run "${id}" is kept here`);
  return run;
}

/** The newest completed baseline that met the same building, weather and days. */
function baselineFor(run: Run, all: Run[]): Run | undefined {
  if (run.controller === 'baseline' || run.from === undefined) return undefined;
  return all.findLast(
    (other) => other.controller === 'baseline' && other.status === 'completed' && obstacles(other, run).length === 0,
  );
}

async function warningsOf(run: Run, folder: string): Promise<Warnings | null> {
  if (run.status !== 'completed') {
    return readFile(join(folder, 'energyplus/eplusout.err'), 'utf8').then(warningsIn, () => null);
  }
  const { energyplus_warnings, energyplus_severe_errors, energyplus_messages } = run;
  return { energyplus_warnings, energyplus_severe_errors, energyplus_messages };
}

function scores(run: Result, reference: Result | undefined): Pick<Overview, 'figures' | 'caveats' | 'conditions'> {
  const comparison = reference && compareRuns(reference, run);
  const figures = FIGURES.map((figure) => ({
    ...figure,
    value: run[figure.key],
    reference: reference?.[figure.key] ?? null,
    change: shownChange(figure, comparison),
  }));
  return { figures, caveats: comparison ? caveats(comparison) : [], conditions: conditions(run) };
}

/** With no `against`, it is set against its baseline, where there is one. */
export async function overview(runs: Runs, id: string, against: string | undefined): Promise<Overview> {
  const all = await runs.list();
  const run = findRun(all, id);
  const reference = against === undefined ? baselineFor(run, all) : findRun(all, against);
  const found = reference ? obstacles(reference, run) : [];
  if (reference && reference.status !== 'completed') found.push(`${reference.run_id} is incomplete`);
  const fit = reference?.status === 'completed' && found.length === 0 ? reference : undefined;
  return {
    run: lineOf(run),
    comfort_c: run.scenario?.comfort_c,
    error: run.status === 'completed' ? undefined : run.error,
    progress: await readProgress(runs.folder(id)),
    warnings: await warningsOf(run, runs.folder(id)),
    reference: reference && lineOf(reference),
    obstacles: found,
    ...(run.status === 'completed' ? scores(run, fit) : { figures: [], caveats: [], conditions: [] }),
  };
}
