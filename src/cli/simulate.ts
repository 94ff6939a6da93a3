import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { installEnergyPlus } from '../../drivers/energyplus/install.ts';
import { exampleFile, findEnergyPlus } from '../../drivers/energyplus/installation.ts';
import { choosePeriod, DEFAULT_FROM } from '../../drivers/energyplus/period.ts';
import { readYaml } from '../config/yaml-file.ts';
import { InvalidInput } from '../core/errors.ts';
import { suggestion } from '../core/suggest.ts';
import { modelFile } from '../host/folders.ts';
import { logLevel } from '../host/log.ts';
import { type Progress, progressBar } from '../host/progress.ts';
import { type Request, type Result, runFolder, runSimulation } from '../simulation/run.ts';
import { DEFAULT_SCENARIO, scenarioSchema } from '../simulation/scenario.ts';
import { CONTROLLERS, type Controller } from '../simulation/site.ts';
import { summarise } from '../simulation/summary.ts';

export { installEnergyPlus };

export type RunOptions = {
  model?: string;
  weather?: string;
  from?: string;
  to?: string;
  controller?: string;
  scenario?: string;
  dataDir?: string;
  llm?: string;
  json?: boolean;
};

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

export async function simulateSetup({ from, json }: { from?: string; json?: boolean }): Promise<void> {
  const installed = findEnergyPlus() === undefined;
  const { home } = await installEnergyPlus(from);
  const text = `EnergyPlus is ${installed ? 'now' : 'already'} in ${home}. Try: gridwarden simulate run`;
  process.stdout.write(`${json ? JSON.stringify({ home, installed }) : text}\n`);
}

export async function simulateRun(options: RunOptions): Promise<void> {
  const { model, weather, from, to, dataDir } = options;
  const controller = chooseController(options);
  const scenario = options.scenario === undefined ? DEFAULT_SCENARIO : readYaml(options.scenario, scenarioSchema);
  if (model !== undefined && weather === undefined) {
    throw new InvalidInput("--model needs --weather, an EPW file of the building's climate");
  }
  // Bad dates are refused here, ahead of an installation that can take minutes.
  choosePeriod({ from, to }, undefined);
  const installation = await installEnergyPlus();
  const result = await runWithProgress({
    installation,
    model: model ?? exampleFile(installation, 'model'),
    weather: weather ?? exampleFile(installation, 'weather'),
    // The example's own period is a year.
    from: from ?? (model === undefined && to === undefined ? DEFAULT_FROM : undefined),
    to,
    controller,
    scenario,
    dataDir,
    logLevel: logLevel('warn'),
  });
  if (dataDir !== undefined) process.stderr.write(`The run is kept in ${runFolder(dataDir, result.run_id)}\n`);
  process.stdout.write(`${options.json ? JSON.stringify(result) : summarise(result)}\n`);
}

function chooseController({ controller = 'rule', llm }: RunOptions): Controller {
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
      'Name a GGUF file with --llm or $GRIDWARDEN_MODEL, or use --controller rule.',
  );
}

/** A first signal ends the run and tidies up; a second ends the process at once. */
async function runWithProgress(request: Request): Promise<Result> {
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  for (const signal of STOP_SIGNALS) process.once(signal, stop);
  process.stderr.write(`EnergyPlus is sizing and warming up ${basename(request.model)} ...\n`);
  let bar: Progress | undefined;
  try {
    return await runSimulation({
      ...request,
      signal: stopping.signal,
      onProgress(step, steps) {
        bar ??= progressBar('Simulating', steps, 'steps');
        bar.update(step);
      },
    });
  } finally {
    bar?.stop();
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}
