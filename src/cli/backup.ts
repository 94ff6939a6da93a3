import { resolve } from 'node:path';
import { messageOf } from '../core/errors.ts';
import { printable } from '../core/text.ts';
import { backUp } from '../store/backup.ts';
import { connect, NotRunning } from './connection.ts';
import { print, printJson, type SiteOptions } from './output.ts';

/** This process writes the copy, since the daemon may write only its data folder. */
export async function backup(name: string, options: SiteOptions): Promise<void> {
  const daemon = connect(options);
  // A failing disk is when a backup is wanted most.
  await daemon.post('/flush', {}).catch((error: unknown) => {
    if (error instanceof NotRunning) return;
    console.error(printable(`warning: the backup lacks what the daemon has not yet written: ${messageOf(error)}`));
  });
  const file = resolve(name);
  const size = backUp(daemon.dataDir, file);
  if (options.json) printJson({ file, size_bytes: size });
  else print(`Backed up to ${file} (${(size / 1e6).toFixed(1)} MB).`);
}
