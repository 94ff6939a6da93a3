import { type Command, InvalidArgumentError } from 'commander';
import { DURATION_HINT, parseDuration } from '../core/duration.ts';

export const CONFIG_HELP = 'the site file (default: $GRIDWARDEN_CONFIG, then /etc/gridwarden/site.yaml)';

/** Checks a flag's value, and leaves it as text. */
export function duration(text: string): string {
  if (!parseDuration(text)) throw new InvalidArgumentError(`Expected ${DURATION_HINT}.`);
  return text;
}

function withExample(target: Command, summary: string, example: string): Command {
  return target.description(summary).addHelpText('after', `\nExample:\n  gridwarden ${example}`);
}

/** A command that only holds others. */
export function group(parent: Command, name: string, summary: string, example: string): Command {
  return withExample(parent.command(name), summary, example);
}

export function command(parent: Command, usage: string, summary: string, example: string): Command {
  return withExample(parent.command(usage), summary, example).option('--json', 'print JSON');
}

/** A command that works on one site. `--config` may stand before or after it. */
export function siteCommand(parent: Command, usage: string, summary: string, example: string): Command {
  return command(parent, usage, summary, example)
    .option('--config <file>', CONFIG_HELP)
    .hook('preAction', (own) => void own.setOptionValue('config', own.opts().config ?? own.optsWithGlobals().config));
}
