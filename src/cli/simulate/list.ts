import { basename } from 'node:path';
import type { Run } from '../../simulation/result.ts';
import { Runs } from '../../simulation/runs.ts';
import { localTime, print, printJson, table } from '../output.ts';

export type RunsOptions = { dataDir?: string; json?: boolean };

function figures(run: Run): string[] {
  if (run.status !== 'completed') return ['-', '-', '-', '-'];
  return [run.electricity_kwh, run.hvac_kwh, run.peak_kw, run.comfort_percent].map((value) => value?.toFixed(1) ?? '-');
}

export async function list({ dataDir, json }: RunsOptions): Promise<void> {
  const store = new Runs(dataDir);
  const runs = await store.list();
  if (json) return printJson(runs);
  if (runs.length === 0) return print(`No runs are kept in ${store.root}. Try: gridwarden simulate run`);
  const time = localTime(Intl.DateTimeFormat().resolvedOptions().timeZone);
  const rows = runs.map((run) => [
    run.run_id,
    time(run.started_at).slice(0, 16),
    run.status,
    basename(run.model),
    run.from ? `${run.from} to ${run.to}` : '-',
    ...figures(run),
  ]);
  print(
    ...table([['RUN', 'STARTED', 'STATUS', 'MODEL', 'PERIOD', 'KWH', 'HVAC KWH', 'PEAK KW', 'COMFORT %'], ...rows]),
  );
}
