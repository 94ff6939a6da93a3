import { existsSync } from 'node:fs';
import { InvalidInput } from '../../core/errors.ts';
import { modelFile } from '../../host/folders.ts';
import type { DemoOptions } from './scene.ts';

export function chooseModel({ model, llm }: DemoOptions): string | undefined {
  const file = modelFile(llm);
  if (model && existsSync(file)) return file;
  if (model && llm !== undefined) throw new InvalidInput(`--llm ${llm}: no such file`);
  // `npm start` knows why it could not install one.
  const why = process.env.GRIDWARDEN_NO_MODEL_BECAUSE ?? (model ? `there is no ${file}` : '--no-model');
  console.error(`Running without a model (${why}): the agent uses its best-scored candidate.`);
  return undefined;
}
