import { type Command, InvalidArgumentError } from 'commander';
import { command, group, siteCommand } from '../declare.ts';

const DIR_HELP = "the folder for models (default: gridwarden's cache)";

function count(text: string): number {
  if (!/^[1-9]\d{0,2}$/.test(text)) throw new InvalidArgumentError('Expected a whole number from 1 to 999.');
  return Number(text);
}

export function addModelCommands(program: Command): void {
  const model = group(program, 'model', 'download, list and score language models', 'model pull');
  command(model, 'pull [model]', 'download a model, and check its SHA-256', 'model pull smollm2-1.7b')
    .addHelpText(
      'after',
      '\nA model is a name from "model list", OWNER/REPOSITORY/FILE.gguf on Hugging Face, or a URL.',
    )
    .option('--dir <folder>', DIR_HELP)
    .option('--sha256 <sum>', 'the expected sum; a URL needs it')
    .action(async (name, options) => (await import('./pull.ts')).pullModel(name, options));
  siteCommand(model, 'list', "say which models fit this machine, and how the daemon's are doing", 'model list')
    .option('--dir <folder>', DIR_HELP)
    .action(async (options) => (await import('./list.ts')).listModels(options));
  siteCommand(
    model,
    'eval [model]',
    'score a GGUF file, an alias of the site file or "none" on labelled requests',
    'model eval model.gguf --threads 2',
  )
    .option('--requests <file>', 'labelled requests of your own (default: those that ship)')
    .option('--only <names>', 'only these kinds or sites, such as two_step or change,tower')
    .option('--one-in <n>', 'only every nth request, for a quick look', count, 1)
    .option('--threads <n>', "for the model (default: the alias's, or else all cores up to 4)", count)
    .option('--failures', 'show each request that was not right')
    .action(async (name, options) => (await import('./eval.ts')).evalModel(name, options));
}
