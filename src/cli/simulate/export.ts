import { resolve } from 'node:path';
import { InvalidInput } from '../../core/errors.ts';
import { exportRun } from '../../simulation/export.ts';
import { Runs } from '../../simulation/runs.ts';
import { print, printJson } from '../output.ts';
import type { RunsOptions } from './list.ts';

export async function exportFiles(id: string | undefined, options: RunsOptions & { out?: string }): Promise<void> {
  const store = new Runs(options.dataDir);
  const [run] = id === undefined ? await store.latest(1) : [await store.result(id)];
  if (!run) throw new InvalidInput(`${store.root} holds no completed run. Try: gridwarden simulate run`);
  const folder = resolve(options.out ?? run.run_id);
  const manifest = await exportRun(run, store.folder(run.run_id), folder);
  if (options.json) printJson({ folder, ...manifest });
  else print(`Wrote ${manifest.files.map(({ name }) => name).join(', ')} and manifest.json to ${folder}`);
}
