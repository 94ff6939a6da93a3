import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { bundleDashboard } from './bundle-dashboard.ts';

const ROOT = join(import.meta.dirname, '..');

export const MAIN: string = join(ROOT, 'dist/src/main.js');

/** Compiles to dist/. Types are checked by `npm run typecheck`, not here, where it would only delay a start. */
export function build(): void {
  execFileSync(join(ROOT, 'node_modules/.bin/tsc'), ['--project', 'tsconfig.build.json'], {
    cwd: ROOT,
    stdio: [0, 2, 2],
  });
  bundleDashboard();
  execFileSync(process.execPath, [join(ROOT, 'scripts/bundle-program.ts')], { stdio: [0, 2, 2] });
  chmodSync(MAIN, 0o755);
}

if (import.meta.main) build();
