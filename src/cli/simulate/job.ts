import { installEnergyPlus } from '../../../drivers/energyplus/install.ts';
import { exampleFile } from '../../../drivers/energyplus/installation.ts';
import { choosePeriod, type Dates, DEFAULT_FROM } from '../../../drivers/energyplus/period.ts';
import type { Job } from '../../../drivers/energyplus/prepare.ts';
import { InvalidInput } from '../../core/errors.ts';

export type JobOptions = Dates & { model?: string | undefined; weather?: string | undefined; json?: boolean };

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

export async function chooseJob({ model, weather, from, to }: JobOptions): Promise<Omit<Job, 'folder'>> {
  if (model !== undefined && weather === undefined) {
    throw new InvalidInput("--model needs --weather, an EPW file of the building's climate");
  }
  // Bad dates are refused here, ahead of an installation that can take minutes.
  choosePeriod({ from, to }, undefined);
  const installation = await installEnergyPlus();
  return {
    installation,
    model: model ?? exampleFile(installation, 'model'),
    weather: weather ?? exampleFile(installation, 'weather'),
    // The example's own period is a year.
    from: from ?? (model === undefined ? DEFAULT_FROM : undefined),
    to,
  };
}

/** A first signal ends the work and tidies up; a second ends the process at once. */
export async function untilStopped<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  for (const signal of STOP_SIGNALS) process.once(signal, stop);
  try {
    return await work(stopping.signal);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}
