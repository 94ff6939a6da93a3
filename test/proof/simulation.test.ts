import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runBatch } from './batch.ts';
import { CRASH_STEPS } from './life.ts';
import { simulate } from './world.ts';

const RULES = `allow_list writers finite type min max values min_on min_off max_step min_interval max_writes_per_day
  max_hold requires gap sum forbid outranked manual_change restore proposal_age duplicate denied approve_within
  superseded halted store stopping`.split(/\s+/);

test('no device sees a forbidden write, in a batch that tries every rule and fault', async () => {
  const { counts, violations } = await runBatch({ seed: 1, proposals: 10_000 });
  expect(violations).toEqual([]);
  const least = {
    'writes by request': 2500,
    'writes by fallback': 1200,
    'writes by protection': 20,
    'writes with no disk': 10,
    'change noticed': 10,
    'model answer': 100,
    'repeated id': 100,
    reload: 10,
    stop: 3,
    ...Object.fromEntries(CRASH_STEPS.map((step) => [`crash ${step}`, 2])),
    ...Object.fromEntries(['lost', 'reply_lost', 'late', 'refused'].map((fate) => [`fate ${fate}`, 10])),
    ...Object.fromEntries(RULES.map((rule) => [`refused ${rule}`, 1])),
  };
  expect(Object.keys(least).filter((what) => !(counts[what] >= least[what]))).toEqual([]);
});

test('a seed replays exactly', async () => {
  const traces = [[], [], []];
  for (const [index, seed] of [7, 7, 8].entries()) await simulate(seed, { trace: (line) => traces[index].push(line) });
  expect(traces[0].length).toBeGreaterThan(2000);
  expect(traces[1]).toEqual(traces[0]);
  expect(traces[2]).not.toEqual(traces[0]);
});

test('the checker imports nothing from outside its folder', () => {
  const folder = join(import.meta.dirname, 'checker');
  const sources = readdirSync(folder).map((file) => readFileSync(join(folder, file), 'utf8'));
  const imported = sources.flatMap((source) => [...source.matchAll(/from '(.+)'/g)].map(([, path]) => path));
  expect(new Set(imported)).toEqual(new Set(['./document.ts', './point.ts', './rules.ts']));
});
