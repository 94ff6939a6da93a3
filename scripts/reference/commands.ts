// The commands and their flags, from commander.
import type { Command, Option } from 'commander';
import { markdownTable } from './keys.ts';

/** The page's opening explains these. */
const EVERYWHERE = ['--json', '--config'];

export function leavesOf(command: Command): Command[] {
  return command.commands.length === 0 ? [command] : command.commands.flatMap(leavesOf);
}

/** Such as `agent stop`. */
export function nameOf(command: Command): string {
  return command.parent?.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name();
}

/** The command line that ends its `--help`. */
export function exampleOf(command: Command): string | undefined {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return /^Example:\n +(.*)$/m.exec(help)?.[1];
}

export function commandSections(program: Command): string[] {
  const groups = Map.groupBy(program.commands, (command) => command.helpGroup().replace(/:$/, ''));
  const jobs = [...groups].map(([job, commands]) => [job, commands.flatMap(leavesOf).map(linkTo).join(', ')]);
  return [markdownTable(['Job', 'Commands'], jobs), ...leavesOf(program).flatMap(sectionOf)];
}

function linkTo(command: Command): string {
  return `[${nameOf(command)}](#${nameOf(command).replace(' ', '-')})`;
}

function sectionOf(command: Command): string[] {
  const help = command.createHelp();
  const usage = command.registeredArguments.map((argument) => {
    const name = (argument.argChoices?.join('|') ?? argument.name()) + (argument.variadic ? '...' : '');
    return argument.required ? `<${name}>` : `[${name}]`;
  });
  const flags = command.options.filter(({ long = '', hidden }) => !hidden && !EVERYWHERE.includes(long));
  const row = (flag: Option): string[] => [
    `\`${flag.flags}\``,
    help.optionDescription(flag).replaceAll('"', '') + (flag.mandatory ? '; required' : ''),
  ];
  return [
    `## ${nameOf(command)}`,
    `\`${[nameOf(command), ...usage].join(' ')}\`: ${command.description()}.`,
    ...(flags.length > 0 ? [markdownTable(['Flag', 'Meaning'], flags.map(row))] : []),
    `\`\`\`sh\n${exampleOf(command)}\n\`\`\``,
  ];
}
