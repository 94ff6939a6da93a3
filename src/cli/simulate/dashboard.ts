import { InvalidInput } from '../../core/errors.ts';
import { serveSimulations } from '../../dashboard/simulation-server.ts';
import { stopSignal } from '../../host/signals.ts';
import { Runs } from '../../simulation/runs.ts';
import { print, printJson } from '../output.ts';
import type { RunsOptions } from './list.ts';

export async function dashboard({ dataDir, port = '0', json }: RunsOptions & { port?: string }): Promise<void> {
  if (!/^\d+$/.test(port) || Number(port) > 65_535) {
    throw new InvalidInput(`--port must be a number from 1 to 65535, not "${port}"`);
  }
  const runs = new Runs(dataDir);
  // A folder that cannot be read is refused here, and not in the browser.
  await runs.list();
  const stopped = stopSignal();
  const { link, close } = await serveSimulations(dataDir, Number(port));
  if (json) printJson({ link, folder: runs.root });
  else print(`The runs in ${runs.root} are at ${link}`, 'Ctrl-C stops it.');
  await stopped;
  close();
}
