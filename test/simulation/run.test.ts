import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { checkReport } from '../../drivers/energyplus/report.ts';
import { replayOf } from '../../src/simulation/replay.ts';
import { runSimulation } from '../../src/simulation/run.ts';
import { Runs } from '../../src/simulation/runs.ts';
import { scenarioSchema } from '../../src/simulation/scenario.ts';
import { readSetpointTable } from '../../src/simulation/setpoint-table.ts';
import { readSteps } from '../../src/simulation/steps.ts';
import {
  CABIN,
  cabinDay,
  ecoLoopWeek,
  needEnergyPlus,
  scratchFile,
  scratchFolder,
} from '../drivers/energyplus/fixtures.ts';
import { needModel } from '../support/model.ts';
import { needData } from '../support/needs.ts';

const PUBLISHED = { electricity_kwh: 1126.96, peak_kw: 23.006, comfort_percent: 67.769, hvac_kwh: 461.785 };
/** Of 15 July alone, on the building's own schedule. */
const OWN_DAY_COMFORT = 69.6;
const OFFICE_HOURS = CABIN.replace('Staff, Büro 1, Always', 'Staff, Büro 1, In').concat(
  'Schedule:Compact, In, , Through: 12/31, For: AllDays, Until: 08:00, 0, Until: 17:00, 1, Until: 24:00, 0;',
);

/** With no learning period, unless the scenario has one. */
async function run(context, job, controller, { scenario = {}, dataDir = scratchFolder(context), ...rest } = {}) {
  const installation = await needEnergyPlus(context);
  const parsed = scenarioSchema.parse({ learning_days: 0, ...scenario });
  const result = await runSimulation({ ...job, installation, controller, scenario: parsed, dataDir, ...rest });
  return Object.defineProperty(result, 'folder', { value: new Runs(dataDir).folder(result.run_id) });
}

function audited({ folder }, writer = 'agent:comfort') {
  const db = new Database(join(folder, 'gridwarden.db'), { readonly: true });
  const rows = db.prepare("SELECT at, writes FROM audit WHERE writer = ? AND cause = 'request'").all(writer);
  db.close();
  return rows.flatMap(({ at, writes }) => JSON.parse(writes).map((write) => ({ at, ...write })));
}

const ecoLoopDay = async (context) => ({ ...(await ecoLoopWeek(context)), to: '07-15' });
const stepsOf = (result) => Array.fromAsync(readSteps(result.folder, result.steps));

function expectFigures(result, figures) {
  for (const [key, figure] of Object.entries(figures))
    expect(Math.abs(result[key] / figure - 1), key).toBeLessThan(0.001);
}

test("the Eco-Loop week on the building's own schedule gives the published figures", async (context) => {
  const result = await run(
    context,
    await ecoLoopWeek(context),
    { name: 'baseline' },
    { scenario: { learning_days: 14 } },
  );
  expectFigures(result, PUBLISHED);
  expect(result).toMatchObject({ status: 'completed', simulated: true, fuel_kwh: 0, decisions: 0, learning: null });
  expect(result.energyplus_totals).toEqual({
    electricity_kwh: expect.closeTo(1126.96),
    fuel_kwh: 0,
    hvac_kwh: expect.closeTo(461.78, 1),
  });
  expect(result.energyplus_messages).toContainEqual(expect.stringContaining('Version'));
  expect(Math.abs(result.pmv_mean)).toBeGreaterThan(0);
  expect(result.outdoor_air_m3).toBeGreaterThan(0);

  const energyplus = join(result.folder, 'energyplus');
  await expect(checkReport(energyplus, { ...result, hvac_kwh: 463 })).rejects.toThrow(/463.00 for hvac_kwh.*461.7/);
  writeFileSync(join(energyplus, 'eplustbl.csv'), '');
  await expect(checkReport(energyplus, result)).rejects.toThrow(/own report gives none/);
});

test("Eco-Loop's own setpoints pass the gate, and give its published figures", async (context) => {
  const table = await readSetpointTable(needData(context, 'energyplus/ecoloop-actions.csv'));
  const result = await run(context, await ecoLoopWeek(context), { name: 'replay', ...table });
  expectFigures(result, { electricity_kwh: 1245.564, peak_kw: 24.229, comfort_percent: 90.308 });
  expect(result).toMatchObject({ rejected: 0, clamped: 0 });
  expect(audited(result, 'operator').filter(({ outcome }) => outcome === 'confirmed')).toHaveLength(170 * 5 * 2);
});

test('the rule moves real setpoints through the gate', { timeout: 180_000 }, async (context) => {
  const result = await run(context, await ecoLoopDay(context), { name: 'rule' });
  expect(result).toMatchObject({ decisions: 95, model_decisions: 0, controlled_zones: 5, rejected: 0 });
  expect(result.comfort_percent).toBeGreaterThan(OWN_DAY_COMFORT + 10);
  const writes = audited(result);
  expect(new Set(writes.map(({ outcome }) => outcome))).toEqual(new Set(['confirmed']));
  const cooling = writes.filter(({ point }) => point === 'space1_1.cooling').map(({ applied }) => applied);
  expect(new Set(cooling).size).toBeGreaterThan(5);
});

test('the real model controls a day of the Eco-Loop week', { timeout: 600_000 }, async (context) => {
  const result = await run(context, await ecoLoopDay(context), { name: 'llm', file: needModel(context) });
  expect(result).toMatchObject({ status: 'completed', decisions: 95, model_failures: 0 });
  expect(result.model_decisions).toBeGreaterThan(0);
  expect(result.comfort_percent).toBeGreaterThan(OWN_DAY_COMFORT + 10);
});

test('an agent learns across the new year, unscored, and a replay of its run gives the same figures', async (context) => {
  // 2 January is a Thursday in 2025, and from the end of a leap year such as 2024 EnergyPlus loses a day.
  const model = `${OFFICE_HOURS}RunPeriod, Own, 1, 2, , 1, 2, , Thursday;`;
  const job = { ...(await cabinDay(context, model)), from: '01-02', to: '01-02' };
  const scenario = { learning_days: 2, limits: { resolution_c: 0.5 }, sensors: { noise_k: 0.3 } };
  const result = await run(context, job, { name: 'rule' }, { scenario });
  expect(result).toMatchObject({ learning: { days: 2, from: '12-31' }, forecast: 'perfect', decisions: 95 });
  expect(result).toMatchObject({ electricity_kwh: expect.closeTo(48), zones: 2, controlled_zones: 1 });
  const writes = audited(result);
  expect(new Set(writes.map(({ at }) => new Date(at).toISOString().slice(5, 10)))).toEqual(
    new Set(['12-31', '01-01', '01-02']),
  );
  expect(new Set(writes.map(({ point }) => point))).toEqual(new Set(['büro_1.heating', 'büro_1.cooling']));
  expect(writes.filter(({ applied }) => applied % 0.5 !== 0)).toEqual([]);

  const request = await replayOf(result, result.folder);
  const { hvac_kwh, discomfort_kh, setpoint_travel_k } = result;
  const replayed = await run(context, request, request.controller, { scenario });
  expect(replayed).toMatchObject({
    hvac_kwh,
    discomfort_kh,
    setpoint_travel_k,
    decisions: 0,
    replay_of: result.run_id,
  });
  writeFileSync(job.model, CABIN);
  await expect(run(context, request, request.controller)).rejects.toThrow(/model is not the one that rule-/);
});

test('a fixed schedule starts early, and keeps to the limits that hold at each step', async (context) => {
  const schedule = { early_start: '30m', zones: { büro_1: { heating: 30, cooling: 23 } } };
  const result = await run(
    context,
    await cabinDay(context, OFFICE_HOURS),
    { name: 'schedule' },
    { scenario: { schedule } },
  );
  const zone = (await stepsOf(result)).map(({ zones }) => `${zones.büro_1.heating_c}/${zones.büro_1.cooling_c}`);
  expect(zone.slice(29, 35)).toEqual(['17/29', '19/27', '21/25', '21/24', '21/23', '21/23']);
  expect(zone.slice(67, 72)).toEqual(['21/23', '20/24', '18/26', '17/28', '17/29']);
  expect(result).toMatchObject({ rejected: 0, fallbacks: 0 });
});

test('the gate refuses a replayed setpoint that breaks a limit, and a protection overrules the rest', async (context) => {
  const rows = 'time,heating,cooling\n2027-07-15 00:00,17,28\n2027-07-15 01:00,17,22\n';
  const table = await readSetpointTable(scratchFile(context, 'setpoints.csv', rows));
  const scenario = { limits: { overheat_c: 27.5 } };
  const result = await run(context, await cabinDay(context, OFFICE_HOURS), { name: 'replay', ...table }, { scenario });
  expect(result.rejected).toBe(1);
  expect(Math.min(...(await stepsOf(result)).map(({ zones }) => zones.büro_1.cooling_c))).toBe(24);
  expect(audited(result, 'protection:overheat-1')).toContainEqual(expect.objectContaining({ applied: 24 }));
});

test('a model with nobody in it runs as a baseline, and is refused a controller', async (context) => {
  const job = await cabinDay(context, CABIN.replace(/^People.*$/m, ''));
  expect(await run(context, job, { name: 'baseline' })).toMatchObject({ status: 'completed', comfort_percent: null });
  await expect(run(context, job, { name: 'rule' })).rejects.toThrow(/nothing to control/);
});

test('a language model that never answers gives no result under its name', async (context) => {
  const controller = { name: 'llm', file: scratchFile(context, 'broken.gguf', 'not a model') };
  await expect(run(context, await cabinDay(context), controller)).rejects.toThrow(/no results.*GGUF/);
});

test('a run that is stopped midway claims nothing', async (context) => {
  const dataDir = scratchFolder(context);
  const stopping = new AbortController();
  const options = {
    dataDir,
    signal: stopping.signal,
    onProgress: (stage, step) => stage === 'scoring' && step === 40 && stopping.abort(),
  };
  await expect(run(context, await cabinDay(context), { name: 'rule' }, options)).rejects.toThrow(/no results/);
  const [stopped] = await new Runs(dataDir).list();
  expect(stopped).toMatchObject({ status: 'stopped', from: '07-15' });
  expect(stopped).not.toHaveProperty('electricity_kwh');
});
