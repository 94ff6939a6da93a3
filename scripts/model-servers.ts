import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PREFIX = join(import.meta.dirname, '../.cache/model-servers-9222-0.24.0');
const PACKAGES = ['llama.cpp=9222=cpu*', 'ollama=0.24.0=cpu*'];
const WHOLE = join(PREFIX, '.whole');

/** Undefined until the installation is whole. */
export function modelServer(program: 'llama-server' | 'ollama'): string | undefined {
  return existsSync(WHOLE) ? join(PREFIX, 'bin', program) : undefined;
}

/** Installs conda-forge's builds inside the checkout, where micromamba exists. */
export async function installModelServers(): Promise<void> {
  if (existsSync(WHOLE)) return;
  const options = ['--yes', '--quiet', '--prefix', PREFIX, '--override-channels', '--channel', 'conda-forge'];
  const { status, error, stderr } = spawnSync('micromamba', ['create', ...options, ...PACKAGES], { encoding: 'utf8' });
  if (status !== 0)
    throw new Error(`micromamba could not install llama-server and Ollama: ${error?.message ?? stderr.trim()}`);
  writeFileSync(WHOLE, '');
}
