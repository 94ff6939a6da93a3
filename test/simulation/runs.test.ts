import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { compareRuns } from '../../src/simulation/compare.ts';
import { exportRun } from '../../src/simulation/export.ts';
import { Runs } from '../../src/simulation/runs.ts';
import { scenarioSchema } from '../../src/simulation/scenario.ts';
import { scratchFolder } from '../drivers/energyplus/fixtures.ts';

afterEach(() => vi.unstubAllEnvs());

const result = (run_id, changes = {}) => ({
  ...{ run_id, started_at: run_id, status: 'completed', from: '07-15', to: '07-21', steps: 1 },
  ...{ model: 'a.idf', model_sha256: 'aa', weather: 'w.epw', weather_sha256: 'bb', energyplus_version: '25.2.0' },
  ...{ scenario: scenarioSchema.parse({}), hvac_kwh: 200, outdoor_air_m3: 100, occupied_outdoor_air_m3: 50 },
  ...changes,
});

test.for([
  [{ model_sha256: 'cc' }, /model: a.idf \(SHA-256 aa\) against a.idf \(SHA-256 cc\)/],
  [{ weather_sha256: 'cc' }, /weather: /],
  [{ to: '07-22' }, /period: 07-15 to 07-21 against 07-15 to 07-22/],
  [{ energyplus_version: '26.1.0' }, /version: 25.2.0 against 26.1.0/],
])('runs that differ in %j are not compared', ([changes, cause]) => {
  expect(() => compareRuns(result('a'), result('b', changes))).toThrow(cause);
});

test("a file's name is no obstacle, and other differences and a loss of outdoor air are named", () => {
  const scenario = scenarioSchema.parse({ comfort_c: [20, 26], limits: { resolution_c: 0.5 } });
  const other = result('b', { model: 'copy.idf', scenario, hvac_kwh: 150, occupied_outdoor_air_m3: 44 });
  expect(compareRuns(result('a'), other)).toMatchObject({
    change_percent: { hvac_kwh: -25 },
    differences: ['comfort_c is [20,26], not [22,26]', 'limits.resolution_c is 0.5, not none'],
    less_outdoor_air: true,
  });
  expect(compareRuns(result('a'), result('b', { outdoor_air_m3: 91 })).less_outdoor_air).toBe(false);
});

test('a run whose process has gone is listed as stopped, and gives no result', async (context) => {
  const runs = new Runs(scratchFolder(context));
  await runs.save({ run_id: 'mpc-1', started_at: '1', status: 'running', pid: spawnSync('true').pid });
  await runs.save({ run_id: 'mpc-2', started_at: '2', status: 'running', pid: process.pid });
  expect((await runs.list()).map(({ status }) => status)).toEqual(['stopped', 'running']);
  await expect(runs.result('mpc-1')).rejects.toThrow(/no results: it stopped/);
  await expect(runs.result('mpc')).rejects.toThrow(/may be mpc-1, mpc-2/);
});

test('the default folder alone is bounded, and keeps what is running and the newest', async (context) => {
  const home = scratchFolder(context);
  vi.stubEnv('XDG_STATE_HOME', home);
  const [own, named] = [new Runs(), new Runs(join(home, 'gridwarden'))];
  await own.save(result('a', { status: 'running', pid: process.pid }));
  for (const id of ['b', 'c', 'd']) await own.save(result(id));
  const left = async (runs, bound) => runs.prune(bound).then(() => readdirSync(runs.root).join(''));
  expect(await left(named, { runs: 1, bytes: 1 })).toBe('abcd');
  expect(await left(own, { runs: 2, bytes: 1e9 })).toBe('acd');
  expect(await left(own, { runs: 2, bytes: 1 })).toBe('ad');
});

test('an export keeps text from being a formula, and is whole or absent', async (context) => {
  const [folder, out, cut] = [scratchFolder(context), scratchFolder(context), scratchFolder(context)];
  writeFileSync(join(folder, 'steps.jsonl'), '{"time":"t","outdoor_c":-5,"zones":{}}\n');
  await exportRun(result('a', { energyplus_messages: ['=1+1'] }), folder, out);
  expect(readFileSync(join(out, 'result.csv'), 'utf8')).toContain("energyplus_messages.0,'=1+1\n");
  expect(readFileSync(join(out, 'steps.csv'), 'utf8')).toContain('\nt,-5,');
  await expect(exportRun(result('a', { steps: 2 }), folder, cut)).rejects.toThrow(/holds 1 of the run's 2 steps/);
  expect(readdirSync(cut)).toEqual([]);
});
