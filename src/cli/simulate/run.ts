import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { readYaml } from '../../config/yaml-file.ts';
import { parseDuration } from '../../core/duration.ts';
import { InvalidInput } from '../../core/errors.ts';
import { suggestion } from '../../core/suggest.ts';
import { printable } from '../../core/text.ts';
import { modelFile } from '../../host/folders.ts';
import { logLevel } from '../../host/log.ts';
import { type Progress, progressBar } from '../../host/progress.ts';
import { CONTROLLERS, type Controller } from '../../simulation/controller.ts';
import { replayOf } from '../../simulation/replay.ts';
import type { Result } from '../../simulation/result.ts';
import { type Request, runSimulation } from '../../simulation/run.ts';
import { Runs } from '../../simulation/runs.ts';
import { DEFAULT_SCENARIO, type Scenario, scenarioSchema } from '../../simulation/scenario.ts';
import { readSetpointTable } from '../../simulation/setpoint-table.ts';
import { STAGES, type Stage } from '../../simulation/stages.ts';
import { summarise } from '../../simulation/summary.ts';
import { print, printJson } from '../output.ts';
import { chooseJob, type JobOptions, untilStopped } from './job.ts';

type Options = JobOptions & { controller?: string; scenario?: string; dataDir?: string; llm?: string; pace?: string };

export async function run(options: Options): Promise<void> {
  const controller = chooseController(options);
  const scenario = chooseScenario(options, DEFAULT_SCENARIO);
  await perform({ ...(await chooseJob(options)), controller, scenario }, options);
}

export async function replay(source: string, options: Options): Promise<void> {
  // A run's id has no dot or slash, and may also be the name of the folder that it was exported to.
  if (/[./]/.test(source)) {
    const { from, to, ...recording } = await readSetpointTable(source);
    const scenario = chooseScenario(options, DEFAULT_SCENARIO);
    const job = await chooseJob({ ...options, from: options.from ?? from, to: options.to ?? to });
    return perform(
      { ...job, scenario, controller: { name: 'replay', ...recording, source: resolve(source) } },
      options,
    );
  }
  if ((options.from ?? options.to) !== undefined) {
    throw new InvalidInput('a run is replayed over its own period, so leave out --from and --to');
  }
  const runs = new Runs(options.dataDir);
  const earlier = await runs.result(source);
  const request = await replayOf(earlier, runs.folder(earlier.run_id));
  const scenario = chooseScenario(options, earlier.scenario);
  const job = await chooseJob({ ...request, ...options });
  await perform({ ...request, ...job, scenario }, options);
}

function chooseScenario({ scenario }: Options, otherwise: Scenario): Scenario {
  return scenario === undefined ? otherwise : readYaml(scenario, scenarioSchema);
}

function chooseController({ controller = 'rule', llm }: Options): Controller {
  const name = CONTROLLERS.find((known) => known === controller.toLowerCase());
  if (!name) throw new InvalidInput(`unknown controller "${controller}"; ${suggestion(controller, CONTROLLERS)}`);
  if (name !== 'llm') {
    if (llm !== undefined) throw new InvalidInput('--llm is used only with --controller llm');
    return { name };
  }
  const file = modelFile(llm);
  if (existsSync(file)) return { name, file };
  throw new InvalidInput(
    `--controller llm needs a language model, and ${file} does not exist. ` +
      'Name a GGUF file with --llm or $GRIDWARDEN_MODEL, or use --controller mpc.',
  );
}

async function perform(request: Request, { dataDir, json, pace }: Options): Promise<void> {
  const paceMs = parseDuration(pace ?? '');
  const result = await untilStopped((signal) => runWithProgress({ ...request, dataDir, paceMs, signal }));
  console.error(printable(`The run is kept in ${new Runs(dataDir).folder(result.run_id)}`));
  if (json) printJson(result);
  else print(...summarise(result));
}

export function runWithProgress(request: Request): Promise<Result> {
  console.error(printable(`EnergyPlus is sizing and warming up ${basename(request.model)} ...`));
  let bar: Progress | undefined;
  function onProgress(stage: Stage, step: number, steps: number): void {
    bar ??= progressBar(STAGES[stage], steps, 'steps');
    bar.update(step);
    if (step < steps) return;
    bar.stop();
    bar = undefined;
  }
  return runSimulation({ ...request, logLevel: logLevel('warn'), onProgress }).finally(() => bar?.stop());
}
