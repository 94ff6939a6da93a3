import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseDuration } from '../../core/duration.ts';
import { serveSimulations } from '../../dashboard/simulation-server.ts';
import type { Controller } from '../../simulation/controller.ts';
import type { Result } from '../../simulation/result.ts';
import { DEFAULT_SCENARIO } from '../../simulation/scenario.ts';
import { comparisonLines } from '../simulate/compare.ts';
import { chooseJob } from '../simulate/job.ts';
import { runWithProgress } from '../simulate/run.ts';
import { chooseModel } from './model.ts';
import type { DemoOptions, Stage } from './scene.ts';

/** A week then takes about a quarter of a minute. */
const PACE = '20ms';

/** A week of a small office on its own schedules, and the same week under the agent. The runs go when it ends. */
export async function energyPlusDemo(
  options: DemoOptions,
  tell: Stage['tell'],
  stopped: Promise<unknown>,
): Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  void stopped.then(() => stopping.abort());
  const model = chooseModel(options);
  const intro =
    'a week of a small office in Chicago, SIMULATED by EnergyPlus: on its own schedules, then under the agent.';
  tell('start', { model: model ?? null }, `gridwarden demo: ${intro}`, '');
  const job = await chooseJob({});
  const dataDir = mkdtempSync(join(tmpdir(), 'gridwarden-demo-'));
  const { link, close } = await serveSimulations(dataDir);

  async function run(controller: Controller, heading: string): Promise<Result> {
    tell('run', { controller: controller.name }, '', heading);
    const paceMs = parseDuration(options.pace ?? PACE);
    return runWithProgress({ ...job, controller, scenario: DEFAULT_SCENARIO, dataDir, paceMs, signal });
  }
  try {
    tell('dashboard', link, `Watch it at ${link}`);
    const baseline = await run({ name: 'baseline' }, "1. The baseline: the building's own schedules");
    const controller: Controller = model ? { name: 'llm', file: model } : { name: 'rule' };
    const agent = await run(controller, `2. The agent (${controller.name}), which first learns the building`);
    const closing = [
      `The dashboard is at ${link}`,
      'Ctrl-C stops the demo and deletes its runs; "simulate run" keeps one.',
    ];
    tell('results', [baseline, agent], '', ...comparisonLines(baseline, [agent]), '', ...closing);
    await stopped;
  } catch (error) {
    if (!signal.aborted) throw error;
    tell('stopped', null, 'The demo was stopped before its runs had ended, so there are no results.');
  } finally {
    close();
    rmSync(dataDir, { recursive: true, force: true });
  }
}
