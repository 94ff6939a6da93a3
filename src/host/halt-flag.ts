import { existsSync } from 'node:fs';
import { mkdir, open, rm } from 'node:fs/promises';
import { join } from 'node:path';

/** A halt is an empty file, and no row: a full disk usually still takes one, and a corrupt database cannot lose it. */
function flagIn(dataDir: string): string {
  return join(dataDir, 'halted');
}

export function isHalted(dataDir: string): boolean {
  return existsSync(flagIn(dataDir));
}

export async function keepHalted(dataDir: string, halted: boolean): Promise<void> {
  await mkdir(dataDir, { recursive: true, mode: 0o750 });
  if (!halted) await rm(flagIn(dataDir), { force: true });
  else if (!isHalted(dataDir)) await (await open(flagIn(dataDir), 'a')).close();
  const folder = await open(dataDir);
  await folder.sync().finally(() => folder.close());
}
