import { readdirSync, statSync } from 'node:fs';
import { freemem, totalmem } from 'node:os';
import { join } from 'node:path';
import { InvalidInput } from '../../core/errors.ts';
import type { AliasView } from '../../inference/models.ts';
import { connect, NotRunning } from '../connection.ts';
import { print, printJson, type SiteOptions, table } from '../output.ts';
import { hasSiteFile } from '../probe.ts';
import { KNOWN_MODELS } from './catalogue.ts';
import { POOL_COLUMNS, poolRows } from './pool-rows.ts';
import { modelFolder } from './pull.ts';

const MB = 1e6;
/** The daemon and the system need room too. */
const RESERVE_MB = 300;
/** llama.cpp keeps a repacked copy of 4-bit weights, so the 1.7B model's process takes 2.5 times its file. */
const MEMORY_PER_FILE_MB = 2.5;

const FITS = { now: 'yes', if_freed: 'only if memory is freed', never: 'no' };

export function howItFits(memoryMb: number, machine: { total_mb: number; free_mb: number }): keyof typeof FITS {
  if (memoryMb + RESERVE_MB > machine.total_mb) return 'never';
  return memoryMb + RESERVE_MB > machine.free_mb ? 'if_freed' : 'now';
}

export async function listModels(options: SiteOptions & { dir?: string }): Promise<void> {
  const total = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const memory = { total_mb: Math.round(total / MB), free_mb: Math.round(Math.min(total, freemem()) / MB) };
  const folder = modelFolder(options.dir);
  const files = modelsIn(folder);
  const others = files
    .filter((file) => !KNOWN_MODELS.some((known) => known.file === file))
    .map((file) => {
      const sizeMb = Math.round((statSync(join(folder, file), { throwIfNoEntry: false })?.size ?? 0) / MB);
      return { name: file, file, sizeMb, memoryMb: Math.round(sizeMb * MEMORY_PER_FILE_MB), use: '' };
    });
  const models = [...KNOWN_MODELS, ...others].map(({ name, file, sizeMb, memoryMb, use }) => ({
    name,
    file: files.includes(file) ? join(folder, file) : null,
    size_mb: sizeMb,
    memory_mb: memoryMb,
    fits: howItFits(memoryMb, memory),
    use,
  }));
  const aliases = await inDaemon(options);
  if (options.json) return printJson({ memory, models, aliases });

  const rows = models.map(({ name, size_mb, memory_mb, fits, file, use }) => [
    name,
    `${size_mb} MB`,
    `${memory_mb} MB`,
    FITS[fits],
    file ? 'yes' : 'no',
    use,
  ]);
  print(`This machine has ${memory.total_mb} MB of memory, and ${memory.free_mb} MB are free. Models go in ${folder}.`);
  print('', ...table([['MODEL', 'SIZE', 'NEEDS ABOUT', 'FITS', 'HERE', ''], ...rows]));
  if (!aliases?.length) return;
  print('', ...table([POOL_COLUMNS, ...poolRows(aliases, connect(options).time)]));
}

function modelsIn(folder: string): string[] {
  try {
    return readdirSync(folder).filter((file) => /\.gguf$/i.test(file));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return [];
    throw new InvalidInput(`${folder} cannot be read as a folder (${code}); name another with --dir`);
  }
}

/** Null where no daemon runs. People choose a model before they have a site. */
async function inDaemon(options: SiteOptions): Promise<AliasView[] | null> {
  if (!hasSiteFile(options)) return null;
  try {
    return await connect(options).get<AliasView[]>('/models');
  } catch (error) {
    if (error instanceof NotRunning) return null;
    throw error;
  }
}
