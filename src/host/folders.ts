import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

/** The folder with package.json, which the build lies one level deeper in than the source. */
export function packageRoot(): string {
  let folder = import.meta.dirname;
  while (!existsSync(join(folder, 'package.json')) && folder !== dirname(folder)) folder = dirname(folder);
  return folder;
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(join(packageRoot(), 'package.json'), 'utf8')) as { version: string }).version;
}

/** Where EnergyPlus and the model are installed. A checkout, which alone has tsconfig.json, keeps them inside itself. */
export function cacheFolder(): string {
  if (process.env.GRIDWARDEN_CACHE) return resolve(process.env.GRIDWARDEN_CACHE);
  if (existsSync(join(packageRoot(), 'tsconfig.json'))) return join(packageRoot(), '.cache');
  return resolve(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'gridwarden');
}

export function installedModelFile(): string {
  return join(cacheFolder(), 'models/smollm2-360m-instruct-q8_0.gguf');
}

/** The model of the demo and of simulations, which have no site file to name one. */
export function modelFile(flag: string | undefined): string {
  return resolve(flag ?? (process.env.GRIDWARDEN_MODEL || installedModelFile()));
}
