import type { NoteView } from '../../notes/view.ts';
import { type Connection, connect, loginName } from '../connection.ts';
import { print, printJson, type SiteOptions } from '../output.ts';

export async function add(text: string, options: SiteOptions & { wait?: string }): Promise<void> {
  const daemon = connect(options);
  const note = await daemon.post<NoteView>('/notes', { text, wait: options.wait, user: loginName() });
  if (options.json) printJson(note);
  else print(...lines(note, daemon));
  if (note.status === 'not_understood') process.exitCode = 1;
}

export async function list(options: SiteOptions): Promise<void> {
  const daemon = connect(options);
  const notes = await daemon.get<NoteView[]>('/notes');
  if (options.json) printJson(notes);
  else print(...(notes.length > 0 ? notes.flatMap((note) => lines(note, daemon)) : ['No notes.']));
}

export async function remove(id: string, options: SiteOptions): Promise<void> {
  const note = await connect(options).delete<NoteView>(`/notes/${encodeURIComponent(id)}`, { user: loginName() });
  if (options.json) printJson(note);
  else print(`Removed note ${note.id}: ${JSON.stringify(note.text)}`);
}

function lines(
  { id, text, status, summary, followed_by, writer, user, added, expires }: NoteView,
  { time }: Connection,
): string[] {
  const followers =
    followed_by.length > 0
      ? `followed by ${followed_by.join(', ')}`
      : 'NO AGENT controls these zones, so nothing follows it';
  const details = {
    understood: [summary, `Expires ${time(expires)}; ${followers}.`],
    not_understood: [`NOT UNDERSTOOD, so it changes nothing: ${summary}`],
    reading: ['Saved, but the model has not read it yet. "gridwarden note list" will show how it was understood.'],
  }[status];
  return [
    `Note ${id}, by ${user ?? writer} at ${time(added)}: ${JSON.stringify(text)}`,
    ...details.map((line) => `  ${line}`),
  ];
}
