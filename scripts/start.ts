// `npm start`: builds, installs the model where it is wanted and missing, and runs the demo.
import { messageOf } from '../src/core/errors.ts';
import { build, MAIN } from './build.ts';
import { installModel } from './model/install.ts';

const args = process.argv.slice(2);
build();
if (!process.env.GRIDWARDEN_MODEL && !args.some((arg) => /^(--no-model|--llm|--help|-h)\b/.test(arg))) {
  await installModel().catch((error) => {
    process.env.GRIDWARDEN_NO_MODEL_BECAUSE = messageOf(error);
  });
}
process.argv = [process.execPath, MAIN, 'demo', ...args];
await import(MAIN);
