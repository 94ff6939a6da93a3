import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { runSimulation } from '../../src/simulation/run.ts';
import { Runs } from '../../src/simulation/runs.ts';
import { scenarioSchema } from '../../src/simulation/scenario.ts';
import { ecoLoopWeek, needEnergyPlus, scratchFolder } from '../drivers/energyplus/fixtures.ts';

test("mpc beats the building's own schedule on energy, peak and comfort", { timeout: 300_000 }, async (context) => {
  const dataDir = scratchFolder(context);
  const job = { ...(await ecoLoopWeek(context)), to: '07-17', installation: await needEnergyPlus(context), dataDir };
  const scenario = scenarioSchema.parse({ learning_days: 4 });
  const own = await runSimulation({ ...job, scenario, controller: { name: 'baseline' } });
  const planned = await runSimulation({ ...job, scenario, controller: { name: 'mpc' } });

  expect(planned.electricity_kwh).toBeLessThan(own.electricity_kwh);
  expect(planned.peak_kw).toBeLessThan(own.peak_kw);
  expect(planned.comfort_percent).toBeGreaterThan(own.comfort_percent + 20);
  expect(planned).toMatchObject({ rejected: 0, fallbacks: 0, forecast: 'perfect' });

  const db = new Database(join(new Runs(dataDir).folder(planned.run_id), 'gridwarden.db'), { readonly: true });
  context.onTestFinished(() => db.close());
  expect(JSON.parse(db.prepare('SELECT state FROM agent_state').pluck().get()).state.plan.zones).toHaveLength(5);
});
