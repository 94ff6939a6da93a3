import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGES = ['pymodbus==3.16.3', 'pysunspec2==1.3.7', 'pyserial==3.5', 'pysparkplug==0.6.1'];
const GRID_PACKAGES = ['pandapower==3.5.6'];
const CACHE = join(import.meta.dirname, '../.cache');

/** What to put on PYTHONPATH. It exists only once the installation is whole, and a change of packages renames it. */
function folderOf(packages: string[]): string {
  return join(CACHE, packages.join('_').replaceAll('==', '-'));
}

export const PYTHON_PEERS = folderOf(PACKAGES);
export const PANDAPOWER = folderOf(GRID_PACKAGES);

/** Installs the packages inside the checkout. Where that cannot be done it says so, and the tests that need them skip. */
export function installPythonPeers(): void {
  for (const packages of [PACKAGES, GRID_PACKAGES]) installOnce(packages);
}

function installOnce(packages: string[]): void {
  if (existsSync(folderOf(packages))) return;
  mkdirSync(CACHE, { recursive: true });
  const scratch = mkdtempSync(join(CACHE, 'python-'));
  try {
    const obstacle = install(packages, scratch);
    if (obstacle !== undefined) console.error(`Tests that need ${packages.join(' or ')} will skip: ${obstacle}.`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Returns what stood in the way, if anything did. */
function install(packages: string[], scratch: string): string | undefined {
  if (!succeeds('python3', '--version')) return 'python3 is not installed';
  const python = pythonWithPip(scratch);
  if (python === undefined) return 'python3 has neither pip nor venv (on Debian, install python3-venv)';
  const target = join(scratch, 'packages');
  const options = ['--quiet', '--no-compile', '--no-cache-dir', '--disable-pip-version-check', '--target', target];
  const pip = spawnSync(python, ['-m', 'pip', 'install', ...options, ...packages], {
    encoding: 'utf8',
  });
  if (pip.status !== 0) return `pip failed (${pip.error?.message ?? pip.stderr.trim().split('\n').at(-1)})`;
  if (!existsSync(folderOf(packages))) renameSync(target, folderOf(packages));
  return undefined;
}

function pythonWithPip(scratch: string): string | undefined {
  if (succeeds('python3', '-m', 'pip', '--version')) return 'python3';
  const venv = join(scratch, 'venv');
  return succeeds('python3', '-m', 'venv', venv) ? join(venv, 'bin/python') : undefined;
}

function succeeds(program: string, ...args: string[]): boolean {
  return spawnSync(program, args, { stdio: 'ignore' }).status === 0;
}
