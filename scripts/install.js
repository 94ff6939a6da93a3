// Installs the packages and Node 24 inside the checkout, when the lockfile has changed. This is plain JavaScript with
// no dependencies, because it runs first, on whatever Node the machine has.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const STAMP = 'node_modules/.gridwarden-installed';
// `npm install --global` and `npm pack --dry-run` hand their settings down to this script.
const OPTIONS = ['--global=false', '--dry-run=false', '--loglevel=error', '--no-audit', '--no-fund'];
const lockfile = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');

function npm(...args) {
  const { status } = spawnSync('npm', [...args, ...OPTIONS], { stdio: [0, 2, 2] });
  if (status === 0) return;
  console.error(`"npm ${args.join(' ')}" failed. Mend what it reports above, and try again.`);
  process.exit(1);
}

// `npm ci` wipes node_modules, even under a running demo, so it runs only when it has to.
if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== lockfile) {
  console.error('Installing packages and Node 24 into node_modules/ ...');
  // The native modules come built, and npm 10 would compile them again. Only Node itself needs its install script.
  npm('ci', '--include=dev', '--ignore-scripts');
  npm('rebuild', 'node', '--include=dev', '--ignore-scripts=false');
  writeFileSync(STAMP, lockfile);
}
