import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { runFolder, runSimulation } from '../../src/simulation/run.ts';
import { scenarioSchema } from '../../src/simulation/scenario.ts';
import {
  CABIN,
  cabinDay,
  ecoLoopWeek,
  needEnergyPlus,
  scratchFile,
  scratchFolder,
} from '../drivers/energyplus/fixtures.ts';
import { needModel } from '../support/model.ts';

const PUBLISHED = { electricity_kwh: 1126.96, peak_kw: 23.006, comfort_percent: 67.769, hvac_kwh: 461.785 };

async function run(context, job, controller, { scenario = {}, ...rest } = {}) {
  const installation = await needEnergyPlus(context);
  return runSimulation({ ...job, installation, controller, scenario: scenarioSchema.parse(scenario), ...rest });
}

/** The agent's writes, from the run's own audit trail. */
function auditedWrites(dataDir, { run_id }) {
  const db = new Database(join(runFolder(dataDir, run_id), 'gridwarden.db'), { readonly: true });
  const rows = db.prepare("SELECT writes FROM audit WHERE writer = 'agent:comfort' AND cause = 'request'").all();
  db.close();
  return rows.flatMap(({ writes }) => JSON.parse(writes));
}

test("the Eco-Loop week on the building's own schedule gives the published figures", async (context) => {
  const result = await run(context, await ecoLoopWeek(context), { name: 'baseline' });
  for (const [key, published] of Object.entries(PUBLISHED)) {
    expect(Math.abs(result[key] / published - 1), key).toBeLessThan(0.001);
  }
  expect(result).toMatchObject({ status: 'completed', simulated: true, fuel_kwh: 0, decisions: 0, fallbacks: 0 });
});

test('the rule moves real setpoints through the gate', { timeout: 180_000 }, async (context) => {
  const dataDir = scratchFolder(context);
  const result = await run(context, await ecoLoopWeek(context), { name: 'rule' }, { dataDir });

  expect(result).toMatchObject({ decisions: 671, model_decisions: 0, controlled_zones: 5, rejected: 0, fallbacks: 0 });
  expect(result.comfort_percent).toBeGreaterThan(PUBLISHED.comfort_percent + 10);
  expect(result.electricity_kwh).not.toBeCloseTo(PUBLISHED.electricity_kwh, 0);
  const writes = auditedWrites(dataDir, result);
  expect(new Set(writes.map(({ outcome }) => outcome))).toEqual(new Set(['confirmed']));
  const cooling = writes.filter(({ point }) => point === 'space1_1.cooling').map(({ applied }) => applied);
  expect(new Set(cooling).size).toBeGreaterThan(5);
  expect(JSON.parse(readFileSync(join(runFolder(dataDir, result.run_id), 'result.json'), 'utf8'))).toEqual(result);
});

test('the real model controls the whole Eco-Loop week', { timeout: 1_800_000 }, async (context) => {
  const result = await run(context, await ecoLoopWeek(context), { name: 'llm', file: needModel(context) });
  expect(result).toMatchObject({ status: 'completed', decisions: 671, model_failures: 0, fallbacks: 0 });
  expect(result.model_decisions).toBeGreaterThan(100);
  expect(result.comfort_percent).toBeGreaterThan(PUBLISHED.comfort_percent + 10);
});

test("a scenario's limits bind the agent, and a zone with no people keeps its schedule", async (context) => {
  const dataDir = scratchFolder(context);
  const scenario = { limits: { heating: { max: 18 }, cooling: { min: 27, max: 28 } }, tariff: { price_per_kwh: 2 } };
  const result = await run(context, await cabinDay(context), { name: 'rule' }, { scenario, dataDir });

  expect(result).toMatchObject({ zones: 2, controlled_zones: 1 });
  expect(result.cost).toBeCloseTo(96, 6);
  const writes = auditedWrites(dataDir, result);
  expect(new Set(writes.map(({ point }) => point))).toEqual(new Set(['büro_1.heating', 'büro_1.cooling']));
  expect(writes.filter(({ applied }) => applied > 18 && applied < 27)).toEqual([]);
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
  const options = { dataDir, signal: stopping.signal, onProgress: (step) => step === 40 && stopping.abort() };
  await expect(run(context, await cabinDay(context), { name: 'rule' }, options)).rejects.toThrow(/no results/);
  const [runId] = readdirSync(join(dataDir, 'simulations'));
  expect(existsSync(join(runFolder(dataDir, runId), 'result.json'))).toBe(false);
});
