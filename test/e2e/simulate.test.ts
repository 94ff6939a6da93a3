import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { MAIN } from '../../scripts/build.ts';
import { CABIN, cabinDay, needEnergyPlus, scratchFile, scratchFolder } from '../drivers/energyplus/fixtures.ts';

let XDG_STATE_HOME = '';
beforeEach((context) => {
  XDG_STATE_HOME = scratchFolder(context);
});

function simulate(args, env = {}) {
  const { promise, resolve } = Promise.withResolvers();
  const child = execFile(
    process.execPath,
    [MAIN, 'simulate', ...args],
    { env: { ...process.env, XDG_STATE_HOME, ...env } },
    (_, stdout, stderr) => resolve({ code: child.exitCode, stdout, stderr }),
  );
  return Object.assign(promise, { child });
}

const flags = (options) => Object.entries(options).flatMap(([flag, value]) => [`--${flag}`, value]);

test('with no model, it controls a building that comes with EnergyPlus', { timeout: 180_000 }, async (context) => {
  await needEnergyPlus(context);
  const { code, stdout, stderr } = await simulate([
    'run',
    ...flags({ from: '07-15', to: '07-15' }),
    '--scenario',
    scratchFile(context, 'short.yaml', 'learning_days: 1'),
  ]);
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/^SIMULATED by EnergyPlus .* controller rule, 07-15 to 07-15/);
  expect(stdout).toMatch(/Electricity +[1-9]\d+\.\d+ kWh/);
  expect(stdout).toMatch(/Learnt for 1 day from 07-14; a perfect weather forecast/);
  expect(stdout).toMatch(/Other fuels .*natural gas/);
  expect(stdout).toMatch(/Decisions +95/);
  expect(stderr).toContain('96/96 steps');
});

test('--json prints the result alone, scored by the scenario file', async (context) => {
  const scenario = scratchFile(
    context,
    'scenario.yaml',
    'comfort_c: [0, 45]\ntariff: { carbon_kg_per_kwh: 0.5, fuel_carbon_kg_per_kwh: 0 }\n',
  );
  const options = { ...(await cabinDay(context)), controller: 'baseline', scenario };
  const { stdout } = await simulate(['run', ...flags(options), '--json']);
  expect(JSON.parse(stdout)).toMatchObject({
    run_id: expect.any(String),
    status: 'completed',
    simulated: true,
    energyplus_version: expect.stringMatching(/^\d+\.\d+/),
    electricity_kwh: expect.closeTo(48),
    peak_kw: expect.closeTo(2),
    comfort_percent: 100,
    discomfort_kh: 0,
    carbon_kg: expect.closeTo(24),
  });
});

test('prepare shows which zones would be controlled, and their points', async (context) => {
  const { stdout } = await simulate(['prepare', ...flags(await cabinDay(context))]);
  expect(stdout).toMatch(/büro_1 +Büro 1 +temperature operative occupancy heating\* cooling\* +yes/);
  expect(stdout).toMatch(/store .* no: it has no People/);
});

test('runs are listed, compared and exported with no flags', async (context) => {
  const job = await cabinDay(context);
  const table = scratchFile(
    context,
    '=1+1.csv',
    'Time;Heating;Cooling\n2027-07-15 00:00;19;26\n2027-07-15 01:00;19;25,5',
  );
  await simulate(['replay', table, ...flags({ model: job.model, weather: job.weather })]);
  await simulate(['run', ...flags(job), '--controller', 'baseline']);
  expect((await simulate(['list'])).stdout).toMatch(/replay-\w+ .* completed +cabin.idf +07-15 to 07-15 +48.0/);
  expect((await simulate(['compare'])).stdout).toMatch(
    /baseline-\w+ +replay-.*HVAC, all fuels, kWh +[\d.]+ +[\d.]+ \(\+\d/s,
  );

  const out = scratchFolder(context);
  const { files } = JSON.parse((await simulate(['export', 'replay', '--out', out, '--json'])).stdout);
  for (const { name, sha256 } of files) {
    expect(
      createHash('sha256')
        .update(readFileSync(join(out, name)))
        .digest('hex'),
    ).toBe(sha256);
  }
  expect(JSON.parse(readFileSync(join(out, 'steps.json'), 'utf8'))).toHaveLength(96);
  expect(readFileSync(join(out, 'zones.csv'), 'utf8')).toMatch(/-07-15T01:00:00.000Z,büro_1,[\d.]+,[\d.]+,19,25.5,2,/);
  expect(await simulate(['export', '--out', out])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not empty'),
  });
});

test('setup says where EnergyPlus is', async (context) => {
  const { home } = await needEnergyPlus(context);
  expect(JSON.parse((await simulate(['setup', '--json'])).stdout)).toEqual({ home, installed: false });
});

test.for([
  [{ controller: 'pid' }, /unknown controller "pid"/],
  [{ controller: 'llm', llm: 'absent.gguf' }, /absent.gguf does not exist/],
  [{ model: 'absent.idf' }, /absent.idf: there is no such file/],
])('%j is a wrong call', async ([options, cause], context) => {
  const result = await simulate(['run', ...flags({ ...(await cabinDay(context)), ...options })]);
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(cause) });
});

test.for([
  [{ from: '15-07' }, /^--from must be .* MM-DD/],
  [{ from: '02-01', to: '02-30' }, /^--to must be .* MM-DD/],
  [{ to: '07-21' }, /^--to needs --from/],
])('%j is refused before EnergyPlus is looked for', async ([options, cause], context) => {
  const result = await simulate(['run', ...flags(options)], { ENERGYPLUS_HOME: scratchFolder(context) });
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(cause) });
});

test('a bad scenario gets its file and line', async (context) => {
  const scenario = scratchFile(context, 'scenario.yaml', 'comfort_c: [22, 26]\ntarif: {}\n');
  const result = await simulate(['run', '--scenario', scenario]);
  expect(result).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/scenario.yaml:2: tarif: unknown key; did you mean "tariff"/),
  });
});

test("a broken model gets EnergyPlus's cause, and no figures", async (context) => {
  const job = await cabinDay(context, CABIN.replace('Material,', 'Materiel,'));
  const result = await simulate(['run', ...flags(job), '--json']);
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(/Severe: .*Materiel/) });
  expect((await simulate(['list'])).stdout).toMatch(/failed .* -\n$/);
});

test('SIGTERM ends a run with no figures, and it is listed as stopped', async (context) => {
  const running = simulate(['run', ...flags({ ...(await cabinDay(context)), to: '07-14', controller: 'baseline' })]);
  running.child.stderr.on('data', (text) => {
    if (text.includes('Simulating') && !running.child.killed) running.child.kill('SIGTERM');
  });
  expect(await running).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('no results') });
  expect(JSON.parse((await simulate(['list', '--json'])).stdout)).toMatchObject([{ status: 'stopped' }]);
});
