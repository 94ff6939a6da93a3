// `npm run mutate`: mutation testing of the envelope and the gate. Arguments go to Stryker. See docs/mutation.md.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const STRYKER = '10.1.1';
const PACKAGES = {
  '@stryker-mutator/core': STRYKER,
  '@stryker-mutator/mocha-runner': STRYKER,
  expect: '30.2.0',
  mocha: '11.7.5',
};
const ROOT = join(import.meta.dirname, '..');
const CACHE = join(ROOT, '.cache');
/** It exists only once the installation is whole, and a change of versions renames it. */
const TOOLS = join(CACHE, `stryker-${[...new Set(Object.values(PACKAGES))].join('-')}`);
const REPORTS = join(CACHE, 'mutation');
const TESTS = 'test/safety/pure';

const CONFIG = {
  mutate: ['src/safety/**/*.ts', 'src/control/gate.ts'],
  testRunner: 'mocha',
  mochaOptions: { spec: [`${TESTS}/*.test.ts`] },
  coverageAnalysis: 'perTest',
  concurrency: 1,
  inPlace: true,
  // A timeout counts as a kill, so a busy machine must not cause one.
  timeoutMS: 20_000,
  thresholds: { high: 95, low: 95, break: 95 },
  reporters: ['clear-text', 'progress-append-only', 'html', 'json'],
  clearTextReporter: { logTests: false, reportTests: false },
  htmlReporter: { fileName: join(REPORTS, 'report.html') },
  jsonReporter: { fileName: join(REPORTS, 'report.json') },
  incrementalFile: join(REPORTS, 'incremental.json'),
};

/** Mocha keeps the modules loaded between mutants, so the tests run on it, and this stands in for vitest. */
const VITEST = `
export { expect } from 'expect';
export const test = (title, body) => it(title, body);
test.for = (rows) => (title, body) => {
  for (const [index, row] of rows.entries()) it(title + ' #' + index, () => body(row));
};
`;

function install(): void {
  console.error(`Installing Stryker ${STRYKER} into .cache/`);
  mkdirSync(CACHE, { recursive: true });
  const scratch = mkdtempSync(join(CACHE, 'stryker-'));
  try {
    writeFileSync(join(scratch, 'package.json'), JSON.stringify({ private: true, dependencies: PACKAGES }));
    const options = ['--prefix', scratch, '--ignore-scripts', '--no-audit', '--no-fund'];
    if (spawnSync('npm', ['install', ...options], { cwd: scratch, stdio: 'inherit' }).status !== 0) {
      throw new Error('npm could not install Stryker');
    }
    renameSync(scratch, TOOLS);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Works on a copy beside the tools, so that the checkout never holds a mutant. */
function mutate(args: string[]): number {
  const copy = mkdtempSync(join(TOOLS, 'run-'));
  try {
    for (const folder of ['src/core', 'src/safety', 'src/control', TESTS]) {
      cpSync(join(ROOT, folder), join(copy, folder), { recursive: true });
    }
    const vitest = join(copy, 'node_modules/vitest');
    mkdirSync(vitest, { recursive: true });
    writeFileSync(join(vitest, 'index.js'), VITEST);
    writeFileSync(join(vitest, 'package.json'), JSON.stringify({ type: 'module', exports: './index.js' }));
    writeFileSync(join(copy, 'package.json'), JSON.stringify({ type: 'module' }));
    writeFileSync(join(copy, 'stryker.config.json'), JSON.stringify(CONFIG));
    const stryker = join(TOOLS, 'node_modules/@stryker-mutator/core/bin/stryker.js');
    return spawnSync(process.execPath, [stryker, 'run', ...args], { cwd: copy, stdio: 'inherit' }).status ?? 1;
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

if (!existsSync(TOOLS)) install();
process.exitCode = mutate(process.argv.slice(2));
