import { renameSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Watch } from './activity.ts';
import type { Stage } from './stages.ts';

/** How far a run has come, and what the daemon has done in the scored period by then. */
export type Progress = { stage: Stage; step: number; steps: number } & Omit<Watch, 'lastModelProblem'>;

const FILE = 'progress.json';
const EVERY_MS = 500;

/** Keeps a file up to date for whoever watches the run. No result depends on it, so a run goes on without it. */
export function progressLog(folder: string, watch: Watch): (stage: Stage, step: number, steps: number) => void {
  const file = join(folder, FILE);
  let dueAt = 0;
  return (stage, step, steps) => {
    if (step < steps && performance.now() < dueAt) return;
    dueAt = performance.now() + EVERY_MS;
    const { counts, decisions, interventions } = watch;
    try {
      writeFileSync(`${file}.new`, JSON.stringify({ stage, step, steps, counts, decisions, interventions }));
      renameSync(`${file}.new`, file);
    } catch {}
  };
}

/** There is none until EnergyPlus has sized the building and run a step. */
export function readProgress(folder: string): Promise<Progress | null> {
  return readFile(join(folder, FILE), 'utf8')
    .then((text): Progress => JSON.parse(text))
    .catch(() => null);
}
