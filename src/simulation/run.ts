import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { periodBefore } from '../../drivers/energyplus/period.ts';
import { type Hashes, type Job, type Prepared, prepare } from '../../drivers/energyplus/prepare.ts';
import { checkReport } from '../../drivers/energyplus/report.ts';
import { isoTime } from '../core/clock.ts';
import { Failure, messageOf } from '../core/errors.ts';
import type { LogLevel } from '../core/log.ts';
import { packageVersion } from '../host/folders.ts';
import { newWatch } from './activity.ts';
import { type Controller, isAgent } from './controller.ts';
import { lockstep } from './lockstep.ts';
import { scorecard } from './metrics.ts';
import { joinOccupancy, type Occupancy, occupancyLog, surveyOccupancy } from './occupancy.ts';
import { progressLog } from './progress.ts';
import type { Heading, Result, Unfinished } from './result.ts';
import { Runs } from './runs.ts';
import type { Scenario } from './scenario.ts';
import type { Stage } from './stages.ts';
import { stepLog } from './steps.ts';

export type Request = Omit<Job, 'folder' | 'period'> & {
  controller: Controller;
  scenario: Scenario;
  /** The user's default, where there is none. */
  dataDir?: string | undefined;
  logLevel?: LogLevel;
  signal?: AbortSignal;
  /** Slows the scored period for watching, by this much real time a step. */
  paceMs?: number | undefined;
  /** May refuse the files, by throwing, before anything is run. */
  accept?(hashes: Hashes): void;
  onProgress?(stage: Stage, step: number, steps: number): void;
};

/** Whatever becomes of the run, its folder says so. */
export async function runSimulation(request: Request): Promise<Result> {
  const { controller, scenario, signal } = request;
  const runs = new Runs(request.dataDir);
  const start = {
    run_id: `${controller.name}-${randomUUID().slice(0, 8)}`,
    simulated: true as const,
    started_at: isoTime(Date.now()),
    gridwarden_version: packageVersion(),
    model: resolve(request.model),
    weather: resolve(request.weather),
    controller: controller.name,
    ...(controller.name === 'replay' && { replay_of: controller.source }),
    ...(controller.name === 'llm' && { llm: controller.file }),
    scenario,
  };
  const folder = runs.folder(start.run_id);
  let known: Omit<Unfinished, 'status'> = start;
  await runs.save({ ...known, status: 'running', pid: process.pid });
  try {
    const prepared = await prepare({ ...request, folder: join(folder, 'energyplus') });
    request.accept?.(prepared.hashes);
    const { from, to, steps } = prepared.period;
    const heading: Heading = { ...start, ...prepared.hashes, from, to, steps, zones: prepared.zones.length };
    known = heading;
    await runs.save({ ...heading, status: 'running', pid: process.pid });
    const result: Result = { ...heading, status: 'completed', ...(await simulate(prepared, request, folder)) };
    await runs.save(result);
    return result;
  } catch (cause) {
    const error = signal?.aborted ? new Failure('the simulation was stopped, so there are no results') : cause;
    const status = signal?.aborted ? 'stopped' : 'failed';
    await runs.save({ ...known, status, error: messageOf(error) }).catch(() => undefined);
    throw error;
  } finally {
    // Another run may be deleting the same folders.
    await runs.prune().catch(() => undefined);
  }
}

async function knownOccupancy(periods: Prepared[], { controller, signal, onProgress }: Request): Promise<Occupancy> {
  if (controller.name === 'baseline' || controller.name === 'replay') return { startWall: 0, zones: {} };
  const onStep = (step: number, steps: number): void => onProgress?.('survey', step, steps);
  const surveys: Occupancy[] = [];
  for (const prepared of periods) surveys.push(await surveyOccupancy(prepared, { signal, onStep }));
  return surveys.reduce(joinOccupancy);
}

/**
 * The learning period is a run of EnergyPlus of its own, after which the daemon restarts with all that it has saved.
 * So every controller meets the scored period in the same building, as EnergyPlus's warm-up leaves it, and none can
 * bring cold or heat along that it was not billed for.
 */
async function simulate(
  scored: Prepared,
  request: Request,
  folder: string,
): Promise<Omit<Result, keyof Heading | 'status'>> {
  const { controller, scenario, weather, signal, logLevel = 'warn', paceMs } = request;
  const watch = newWatch();
  const keepProgress = progressLog(folder, watch);
  function onProgress(stage: Stage, step: number, steps: number): void {
    keepProgress(stage, step, steps);
    request.onProgress?.(stage, step, steps);
  }
  const days = isAgent(controller.name) ? scenario.learning_days : 0;
  const learning =
    days > 0 &&
    (await prepare({
      ...scored,
      period: periodBefore(scored.period, days),
      folder: join(folder, 'learning'),
      isQuiet: true,
    }));
  const occupancy = await knownOccupancy(learning ? [learning, scored] : [scored], { ...request, onProgress });
  const setting = { scenario, controller, weather, occupancy, dataDir: folder, logLevel, signal };
  if (learning) {
    await lockstep(learning, {
      ...setting,
      isLearning: true,
      watch: newWatch(),
      onFrame: (_frame, _writes, count) => onProgress('learning', count, learning.period.steps),
    });
    await rm(learning.folder, { recursive: true, force: true });
  }

  const card = scorecard(scenario, scored.period.startWall);
  const survey = controller.name === 'baseline' ? occupancyLog(scored) : undefined;
  const steps = stepLog(folder, scored);
  const outcome = await lockstep(scored, {
    ...setting,
    isLearning: false,
    watch,
    paceMs,
    onFrame(frame, writes, count) {
      card.add(frame);
      survey?.add(frame);
      steps.add(frame, writes);
      onProgress('scoring', count, scored.period.steps);
    },
  }).finally(steps.close);
  await survey?.finish();
  const metrics = card.metrics();
  return {
    learning: learning ? { days, from: learning.period.from, to: learning.period.to } : null,
    forecast: isAgent(controller.name) ? 'perfect' : null,
    ...metrics,
    ...outcome,
    ...(await checkReport(scored.folder, metrics)),
  };
}
