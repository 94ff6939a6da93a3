import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CABIN, cabinDay, needEnergyPlus, scratchFile, scratchFolder } from '../drivers/energyplus/fixtures.ts';
import { ROOT } from '../support/needs.ts';

function simulate(args, env = {}) {
  const { promise, resolve } = Promise.withResolvers();
  const child = execFile(
    process.execPath,
    [join(ROOT, 'src/main.ts'), 'simulate', ...args],
    { env: { ...process.env, ...env } },
    (_, stdout, stderr) => resolve({ code: child.exitCode, stdout, stderr }),
  );
  return Object.assign(promise, { child });
}

const flags = (options) => Object.entries(options).flatMap(([flag, value]) => [`--${flag}`, value]);

test('with no arguments, it controls a building that comes with EnergyPlus', { timeout: 180_000 }, async (context) => {
  await needEnergyPlus(context);
  const { code, stdout, stderr } = await simulate(['run']);
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/^SIMULATED by EnergyPlus .* controller rule, 07-15 to 07-21/);
  expect(stdout).toMatch(/Electricity +[1-9]\d+\.\d+ kWh/);
  expect(stdout).toMatch(/Decisions +671/);
  expect(stderr).toContain('672/672 steps');
});

test('--json prints the result alone, scored by the scenario file', async (context) => {
  const scenario = scratchFile(context, 'scenario.yaml', 'comfort_c: [0, 45]\ncarbon_kg_per_kwh: 0.5\n');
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

test('setup says where EnergyPlus is', async (context) => {
  const { home } = await needEnergyPlus(context);
  expect(JSON.parse((await simulate(['setup', '--json'])).stdout)).toEqual({ home, installed: false });
});

test.for([
  [{ controller: 'mpc' }, /unknown controller "mpc"/],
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
});

test('SIGTERM ends a run with no figures, and nothing left behind', async (context) => {
  const TMPDIR = scratchFolder(context);
  const running = simulate(['run', ...flags({ ...(await cabinDay(context)), to: '07-14' })], { TMPDIR });
  running.child.stderr.on('data', (text) => {
    if (text.includes('Simulating') && !running.child.killed) running.child.kill('SIGTERM');
  });
  expect(await running).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('no results') });
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith('gridwarden'))).toEqual([]);
});
