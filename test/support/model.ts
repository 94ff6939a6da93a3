import { existsSync } from 'node:fs';
import { MODEL_FILE } from '../../scripts/model/install.ts';

/** The path of the checkout's model. Where it is missing, the test skips and names it. */
export function needModel({ skip }) {
  if (existsSync(MODEL_FILE)) return MODEL_FILE;
  return skip(`the model ${MODEL_FILE} is not installed; node scripts/model/install.ts makes it`);
}
