import type { Hashes } from '../../drivers/energyplus/prepare.ts';
import { InvalidInput } from '../core/errors.ts';
import type { Writes } from './controller.ts';
import type { Result } from './result.ts';
import type { Request } from './run.ts';
import { readSteps } from './steps.ts';

/** The request that repeats a run's writes, with no agent and no language model. */
export async function replayOf(run: Result, folder: string): Promise<Omit<Request, 'installation'>> {
  const writes = new Map<number, Writes>();
  for await (const step of readSteps(folder, run.steps)) writes.set(writes.size, step.writes);
  const { model, weather, from, to, scenario } = run;
  return {
    ...{ model, weather, from, to, scenario },
    controller: { name: 'replay', source: run.run_id, wasJudged: true, writes: () => writes },
    accept(hashes: Hashes): void {
      for (const kind of ['model', 'weather'] as const) {
        if (hashes[`${kind}_sha256`] === run[`${kind}_sha256`]) continue;
        throw new InvalidInput(`the ${kind} is not the one that ${run.run_id} ran with; name that file with --${kind}`);
      }
    },
  };
}
