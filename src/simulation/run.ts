import { randomUUID } from 'node:crypto';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { STEP_MS } from '../../drivers/energyplus/period.ts';
import { type Job, type Prepared, prepare } from '../../drivers/energyplus/prepare.ts';
import { Session } from '../../drivers/energyplus/session.ts';
import { virtualClock } from '../core/clock.ts';
import { Failure, InvalidInput, messageOf } from '../core/errors.ts';
import type { LogLevel } from '../core/log.ts';
import { startDaemon } from '../daemon.ts';
import { createLog } from '../host/log.ts';
import { type Activity, watchActivity } from './activity.ts';
import { type Metrics, scorecard } from './metrics.ts';
import type { Scenario } from './scenario.ts';
import { type Controller, controlledZones, simulatedSite } from './site.ts';

export type Request = Omit<Job, 'folder'> & {
  controller: Controller;
  scenario: Scenario;
  /** Where the run's folder is kept. With none, nothing is. */
  dataDir?: string;
  logLevel?: LogLevel;
  signal?: AbortSignal;
  onProgress?(step: number, steps: number): void;
};

/** Only a run that went to its end has one. */
export type Result = {
  run_id: string;
  status: 'completed';
  simulated: true;
  energyplus_version: string;
  model: string;
  weather: string;
  from: string;
  to: string;
  controller: Controller['name'];
  scenario: Scenario;
  zones: number;
  controlled_zones: number;
} & Metrics &
  Activity;

/** Never the data folder itself, which may be a real site's: simulated history must not get into that. */
export function runFolder(dataDir: string, runId: string): string {
  return resolve(dataDir, 'simulations', runId);
}

async function makeFolder(dataDir: string | undefined, runId: string): Promise<string> {
  if (dataDir === undefined) return mkdtemp(join(tmpdir(), 'gridwarden-simulation-'));
  const folder = runFolder(dataDir, runId);
  await mkdir(folder, { recursive: true }).catch((error: unknown) => {
    throw new InvalidInput(`cannot keep the run in ${dataDir}: ${messageOf(error)}`);
  });
  return folder;
}

export async function runSimulation(request: Request): Promise<Result> {
  const { controller, scenario, dataDir, signal } = request;
  const runId = `${controller.name}-${randomUUID().slice(0, 8)}`;
  const folder = await makeFolder(dataDir, runId);
  let session: Session | undefined;
  // Sizing can take minutes, so it is cut short. After it, a run stops between two steps.
  const interrupt = (): void => {
    if (!session?.frame) void session?.close();
  };
  signal?.addEventListener('abort', interrupt);
  try {
    const prepared = await prepare({ ...request, folder: join(folder, 'energyplus') });
    signal?.throwIfAborted();
    session = Session.start(prepared);
    const figures = await lockstep(session, prepared, request, folder);
    const result: Result = {
      run_id: runId,
      status: 'completed',
      simulated: true,
      energyplus_version: session.version,
      model: resolve(request.model),
      weather: resolve(request.weather),
      from: prepared.period.from,
      to: prepared.period.to,
      controller: controller.name,
      scenario,
      zones: session.zones.length,
      controlled_zones: controlledZones(session, controller).length,
      ...figures,
    };
    await writeFile(join(folder, 'result.json'), `${JSON.stringify(result, null, 2)}\n`);
    return result;
  } catch (error) {
    throw signal?.aborted ? new Failure('the simulation was stopped, so there are no results') : error;
  } finally {
    signal?.removeEventListener('abort', interrupt);
    await session?.close();
    if (dataDir === undefined) await rm(folder, { recursive: true, force: true });
  }
}

/** Between two timesteps the daemon sees the end of one, and what it writes governs the next. */
async function lockstep(
  session: Session,
  { period }: Prepared,
  { controller, scenario, logLevel = 'warn', signal, onProgress }: Request,
  folder: string,
): Promise<Metrics & Activity> {
  const clock = virtualClock(period.startWall);
  const card = scorecard(scenario);
  async function step(count: number): Promise<void> {
    clock.advance(STEP_MS);
    const frame = await session.step();
    if (frame) card.add(frame);
    onProgress?.(count, period.steps);
  }

  // The first step runs on the model's own schedules: before it, there is nothing to read.
  await step(1);
  const log = createLog({ level: logLevel, format: 'text', timezone: 'UTC', clock });
  const site = simulatedSite(session, scenario, controller, folder);
  const daemon = await startDaemon(site, { log, clock, simulation: true });
  const watch = watchActivity(daemon.events);
  let activity: Activity;
  try {
    for (let count = 2; count <= period.steps; count++) {
      await daemon.settle();
      signal?.throwIfAborted();
      // Such a run would be the rule's, under the model's name.
      if (watch.lastModelProblem !== undefined && watch.counts.model_decisions === 0) {
        throw new Failure(`the language model gave no answer, so there are no results: ${watch.lastModelProblem}`);
      }
      await step(count);
    }
    // The fallbacks of the stop come after the period.
    activity = { ...watch.counts };
  } finally {
    await daemon.stop();
  }
  // EnergyPlus has yet to write its reports, and to say that it ended well.
  await session.step();
  return { ...card.metrics(), ...activity };
}
