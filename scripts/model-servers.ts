import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SERVERS = {
  'llama-server': { name: 'llama.cpp', version: '9222' },
  ollama: { name: 'ollama', version: '0.24.0' },
};
type Program = keyof typeof SERVERS;

/** One each: beside llama.cpp, Ollama loads that package's libggml in place of its own, and crashes. */
function prefixOf(program: Program): string {
  return join(import.meta.dirname, `../.cache/${program}-${SERVERS[program].version}`);
}

/** Undefined until the installation is whole. */
export function modelServer(program: Program): string | undefined {
  return existsSync(join(prefixOf(program), '.whole')) ? join(prefixOf(program), 'bin', program) : undefined;
}

/** Installs conda-forge's builds inside the checkout, where micromamba exists. */
export async function installModelServers(): Promise<void> {
  for (const program of Object.keys(SERVERS) as Program[]) {
    if (modelServer(program)) continue;
    const { name, version } = SERVERS[program];
    const where = ['--prefix', prefixOf(program), '--override-channels', '--channel', 'conda-forge'];
    const args = ['create', '--yes', '--quiet', ...where, `${name}=${version}=cpu*`];
    const { status, error, stderr } = spawnSync('micromamba', args, { encoding: 'utf8' });
    if (status !== 0) throw new Error(`micromamba could not install ${program}: ${error?.message ?? stderr.trim()}`);
    writeFileSync(join(prefixOf(program), '.whole'), '');
  }
}
