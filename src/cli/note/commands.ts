import type { Command } from 'commander';
import { duration, group, siteCommand } from '../declare.ts';

export function addNoteCommands(program: Command): void {
  const note = group(
    program,
    'note',
    'tell the energy agents, in words, what is going on',
    'note add "closed on Friday"',
  );
  siteCommand(
    note,
    'add <text...>',
    'add a note, and show how it was understood',
    'note add "board meeting in zone 3 at two, keep it cool"',
  )
    .option('--wait <duration>', 'how long to wait for the model, which then reads on alone (default: 15s)', duration)
    .action(async (words, options) => (await import('./notes.ts')).add(words.join(' '), options));
  siteCommand(note, 'list', 'show the notes that have not expired', 'note list').action(async (options) =>
    (await import('./notes.ts')).list(options),
  );
  siteCommand(note, 'remove <id>', 'end a note now', 'note remove 3').action(async (id, options) =>
    (await import('./notes.ts')).remove(id, options),
  );
}
