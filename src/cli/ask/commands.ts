import { type Command, Option } from 'commander';
import { LANGUAGES } from '../../core/events.ts';
import { siteCommand } from '../declare.ts';

export function addAskCommand(program: Command): void {
  siteCommand(
    program,
    'ask <text...>',
    'ask about the site, or for a change, in plain words',
    'ask "why is the lobby cold?"',
  )
    .option('--yes', 'carry out a change without asking first')
    .option('--conversation <name>', 'let this refer to the request before of that name (default: by terminal)')
    .addOption(new Option('--language <code>', "of the answer (default: the request's)").choices(LANGUAGES))
    .action(async (words, options) => (await import('./ask.ts')).ask(words.join(' '), options));
}
