import { appendFileSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseSite } from '../../src/config/site.ts';
import { startDaemon } from '../../src/daemon.ts';
import { readCurves } from '../../src/simulation/curves.ts';
import { runSimulation } from '../../src/simulation/run.ts';
import { Runs } from '../../src/simulation/runs.ts';
import { scenarioSchema } from '../../src/simulation/scenario.ts';
import { readSetpointTable } from '../../src/simulation/setpoint-table.ts';
import { readSteps } from '../../src/simulation/steps.ts';
import { CABIN, cabinDay, needEnergyPlus, scratchFile, scratchFolder } from '../drivers/energyplus/fixtures.ts';
import { openPage } from '../support/browser.ts';
import { eventually, gridwarden, launch } from '../support/cli.ts';
import { fakePlant } from '../support/plant.ts';
import { keptLog, VALUES } from '../support/site.ts';

const HOSTILE = '<img src=x onerror=alert(1)>';

async function run(context, dataDir, job, controller, more = {}) {
  const installation = await needEnergyPlus(context);
  const scenario = scenarioSchema.parse({ learning_days: 0 });
  return runSimulation({ ...job, installation, controller, scenario, dataDir, ...more });
}

const linkOf = (command) => eventually(() => /http:\S+/.exec(command.stdout)[0]);
const card = (page, name) => page.getByRole('region', { name });
const shows = (part, text) => expect.poll(() => part.innerText(), { timeout: 60_000, interval: 200 }).toMatch(text);

test('simulate dashboard follows runs, compares them, and labels what they are', {
  timeout: 300_000,
}, async (context) => {
  const dataDir = scratchFolder(context);
  const job = { ...(await cabinDay(context)), model: scratchFile(context, `${HOSTILE}.idf`, CABIN) };
  const server = launch(context, ['simulate', 'dashboard', '--data-dir', dataDir]);
  const link = await linkOf(server);
  expect(link).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/dashboard\/simulations#token=\w{32}$/);
  expect((await fetch(new URL('/api/v1/dashboard/simulations', link))).status).toBe(401);
  const page = await openPage(context, link);
  await card(page, 'No runs yet').waitFor();

  const baseline = await run(context, dataDir, job, { name: 'baseline' });
  const rule = await run(context, dataDir, job, { name: 'rule' });
  await shows(card(page, `Run ${rule.run_id}`), /Simulated\s+Completed/);
  await shows(card(page, `Run ${rule.run_id}`), `${HOSTILE}.idf`);
  const change = (100 * (rule.hvac_kwh / baseline.hvac_kwh - 1)).toFixed(1);
  const against = card(page, `Against ${baseline.run_id}`);
  await shows(against, /^Comparable$/m);
  await shows(against, `${change} % vs ${baseline.hvac_kwh.toFixed(1)}`);
  await shows(card(page, 'Decisions and safety'), /Decisions\s+95/);
  await shows(card(page, "EnergyPlus's warnings"), rule.energyplus_messages[0].replace(/\s+/g, ' '));
  const chart = page.getByRole('figure', { name: 'Temperatures of büro_1' });
  await chart.hover();
  await shows(chart, new RegExp(`${baseline.run_id}\\s*[\\d.]+ °C\\s+${rule.run_id}\\s*[\\d.]+ °C`));

  const rows = 'time,heating,cooling\n2027-07-16 00:00,20,26\n2027-07-16 01:00,20,12\n';
  const { from, to, ...table } = await readSetpointTable(scratchFile(context, 'setpoints.csv', rows));
  const replay = await run(context, dataDir, { ...job, from, to }, { name: 'replay', ...table });
  await shows(card(page, `Run ${replay.run_id}`), /Simulated\s+Replayed\s+Completed/);
  await shows(card(page, 'Decisions and safety'), /Refusals\s+2.*refused.*min: 12 °C is under the minimum/s);
  await page.getByLabel('Compare with').selectOption(baseline.run_id);
  await shows(against, /Not comparable.*period: 07-15 to 07-15 against 07-16 to 07-16/s);
  expect(await against.innerText()).not.toContain(' vs ');

  const flags = Object.entries({ ...job, 'data-dir': dataDir, pace: '1h' }).flatMap(([key, value]) => [
    `--${key}`,
    value,
  ]);
  const slow = launch(context, ['simulate', 'run', '--controller', 'baseline', ...flags]);
  await shows(card(page, /^Run baseline-/), /Incomplete: running.*Simulating: step 1 of 96/s);
  await slow.stop('SIGKILL');
  await shows(card(page, /^Run baseline-/), /Incomplete: stopped.*its process ended before it did/s);
  await shows(against, 'A run that did not end has no figures');

  const broken = { ...job, model: scratchFile(context, 'broken.idf', `${CABIN}Schedule:Nonsense, 1;`) };
  await expect(run(context, dataDir, broken, { name: 'rule' })).rejects.toThrow(`Line: ${CABIN.split('\n').length} `);
  await shows(card(page, /^Run rule-/), /Incomplete: failed.*Nonsense/s);
  await page.getByRole('link', { name: rule.run_id }).click();
  await card(page, `Run ${rule.run_id}`).waitFor();
  expect(await page.locator('main img').count()).toBe(0);
  expect(await server.stop()).toBe(0);
});

test('a daemon serves the runs of its own data folder, and no other file', async (context) => {
  const [dir, plant, token] = [scratchFolder(context), fakePlant(VALUES), 'a-token-of-some-length'];
  writeFileSync(join(dir, 'token'), token);
  const http = { listen: '127.0.0.1:0', dashboard: true, token_file: 'token' };
  const document = { site: { id: 'test' }, data_dir: dir, http, devices: plant.devices };
  const daemon = await startDaemon(parseSite(document, { dir, drivers: { fake: plant.driver } }), keptLog());
  context.onTestFinished(() => daemon.stop());
  const kept = { run_id: 'mpc-1', started_at: '2027-01-01', model: 'a.idf', weather: 'b.epw', controller: 'mpc' };
  await new Runs(dir).save({ ...kept, status: 'failed', error: 'no luck' });
  writeFileSync(join(dir, 'steps.jsonl'), '');
  const get = (path, shown = token) =>
    fetch(`${daemon.httpAddress}/api/v1/dashboard/simulations${path}`, {
      headers: { authorization: `Bearer ${shown}` },
    });
  expect(await (await get('/mpc-1')).json()).toMatchObject({
    run: { status: 'failed' },
    error: 'no luck',
    figures: [],
  });
  expect((await get('/mpc-1', 'another')).status).toBe(401);
  expect((await get('/..%2F/curves')).status).toBe(404);
  expect((await get('/mpc-1/curves?from=-1')).status).toBe(400);
});

test('curves are read on from the last whole line', async (context) => {
  const folder = scratchFolder(context);
  const line = (power_kw) => JSON.stringify({ time: '2027-01-01T00:00Z', power_kw, zones: { büro: {} } });
  writeFileSync(join(folder, 'steps.jsonl'), `${line(1)}\n${line(2).slice(0, 20)}`);
  const first = await readCurves(folder, 0, '');
  expect(first.rows).toMatchObject([{ power_kw: 1, operative_c: null }]);
  const many = Array.from({ length: 5000 }, (_, index) => index + 3);
  appendFileSync(join(folder, 'steps.jsonl'), `${[line(2).slice(20), ...many.map(line)].join('\n')}\n`);
  expect((await readCurves(folder, first.next, '')).rows.map(({ power_kw }) => power_kw)).toEqual([2, ...many]);
});

test('a pace changes no result', async (context) => {
  const [dataDir, job] = [scratchFolder(context), await cabinDay(context)];
  const outcomes = [];
  for (const paceMs of [undefined, 10]) {
    const { run_id, started_at, ...result } = await run(context, dataDir, job, { name: 'rule' }, { paceMs });
    outcomes.push([result, await Array.fromAsync(readSteps(new Runs(dataDir).folder(run_id), result.steps))]);
  }
  expect(outcomes[0][0].setpoint_changes).toBeGreaterThan(0);
  expect(outcomes[1]).toEqual(outcomes[0]);
});

test('demo energyplus runs the baseline, then the agent, and leaves nothing', { timeout: 300_000 }, async (context) => {
  await needEnergyPlus(context);
  const TMPDIR = join(scratchFolder(context), 'tmp');
  mkdirSync(TMPDIR);
  const demo = launch(context, ['demo', 'energyplus', '--no-model', '--pace', '1ms'], { TMPDIR });
  const link = new URL(await linkOf(demo));
  const headers = { authorization: `Bearer ${link.hash.split('=')[1]}` };
  const get = async (path) => (await fetch(new URL(`/api/v1/dashboard/simulations${path}`, link), { headers })).json();
  // The agent's whole run would take the tests long, and is the one of "simulate run".
  const agent = await eventually(async () => {
    const overview = await get(`/${(await get('')).runs[0].run_id}`);
    expect(overview.progress.stage).toBe('learning');
    return overview;
  });
  expect(agent).toMatchObject({ run: { controller: 'rule' }, reference: { controller: 'baseline' }, obstacles: [] });
  expect(await demo.stop('SIGINT')).toBe(0);
  expect(demo.stdout).toContain('stopped before its runs had ended');
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith('gridwarden-demo'))).toEqual([]);
});

test.for([
  [['simulate', 'dashboard', '--port', 'http'], '--port must be a number'],
  [['simulate', 'run', '--pace', '5'], 'a duration with its unit'],
  [['demo', 'feeder', '--pace', '5ms'], 'only with "demo energyplus"'],
])('%j is refused', async ([args, cause]) => {
  expect(await gridwarden(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});
