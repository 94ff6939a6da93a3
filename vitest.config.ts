import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

// The tests start thousands of processes and threads, and this halves what each costs.
process.env.NODE_COMPILE_CACHE ??= join(import.meta.dirname, '.cache/compiled');

const files = globSync('test/**/*.test.ts', { cwd: import.meta.dirname });
const runsModel = (file) => /needModel|modelServer/.test(readFileSync(new URL(file, import.meta.url), 'utf8'));
const project = (name, include, maxWorkers, groupOrder) => ({
  test: { name, include, maxWorkers, sequence: { groupOrder }, testTimeout: 90_000, hookTimeout: 60_000 },
});

// Most tests wait for timers and peers, so several run at once. A model gives way to every other process, so its tests
// run last, and alone.
export default defineConfig({
  test: {
    projects: [
      project(
        'plain',
        files.filter((file) => !runsModel(file)),
        4,
        0,
      ),
      project('model', files.filter(runsModel), 1, 1),
    ],
  },
});
