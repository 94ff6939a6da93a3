import { type Command, InvalidArgumentError } from 'commander';
import { group, siteCommand } from '../declare.ts';

function count(text: string): number {
  if (!/^[1-9]\d{0,2}$/.test(text)) throw new InvalidArgumentError('Expected a whole number from 1 to 999.');
  return Number(text);
}

export function addModelCommands(program: Command): void {
  const model = group(program, 'model', 'work with language models', 'model eval none');
  siteCommand(
    model,
    'eval [model]',
    'score a GGUF file, an alias of the site file or "none" on labelled requests',
    'model eval model.gguf --threads 2',
  )
    .option('--requests <file>', 'labelled requests of your own (default: those that ship)')
    .option('--only <names>', 'only these kinds or sites, such as two_step or change,tower')
    .option('--every <n>', 'only every nth request', count, 1)
    .option('--threads <n>', "for the model (default: the alias's, or else all cores up to 4)", count)
    .option('--failures', 'show each request that was not right')
    .action(async (name, options) => (await import('./eval.ts')).evalModel(name, options));
}
