import { DateTime } from 'luxon';
import { z } from 'zod';
import { isoTime } from '../core/clock.ts';
import { listSome } from '../core/text.ts';
import { TOLERANCE_K } from './goals.ts';
import { type Effect, effectSchema, type Meaning, type Note, type Window } from './note.ts';

export const noteViewSchema = z
  .object({
    id: z.string(),
    text: z.string(),
    status: z.enum(['reading', 'understood', 'not_understood']),
    summary: z.string().describe('how it was understood, or why it was not, in plain words'),
    effect: effectSchema.nullable(),
    in_use: z.boolean().nullable().describe('null where the schedule and the sensors go on deciding that'),
    zones: z.array(z.string()),
    windows: z.array(z.object({ from: z.string(), to: z.string() })),
    followed_by: z.array(z.string()).describe('the agents that control any of its zones'),
    writer: z.string(),
    user: z.string().nullable(),
    added: z.string(),
    expires: z.string(),
  })
  .meta({ id: 'Note' });
export type NoteView = z.output<typeof noteViewSchema>;

export function noteView(note: Note, timezone: string, followers: string[]): NoteView {
  const { id, text, meaning, problem, writer, user = null } = note;
  return {
    id,
    text,
    status: meaning ? 'understood' : problem === undefined ? 'reading' : 'not_understood',
    summary: meaning ? describe(meaning, timezone) : (problem ?? 'the model has not read it yet'),
    effect: meaning?.effect ?? null,
    in_use: meaning?.in_use ?? null,
    zones: meaning?.zones ?? [],
    windows: meaning?.windows.map(({ from, to }) => ({ from: isoTime(from), to: isoTime(to) })) ?? [],
    followed_by: followers,
    writer,
    user,
    added: isoTime(note.added),
    expires: isoTime(note.expires),
  };
}

function describe({ effect, in_use, zones, windows }: Meaning, timezone: string): string {
  const use = in_use === undefined ? 'while in use, ' : in_use ? 'in use and ' : '';
  const what = effect.kind === 'in_use' ? 'in use' : use + describeEffect(effect);
  const times = windows.map((window) => describeWindow(window, timezone));
  return `${listSome(zones, 12)}: ${what}, ${listSome(times, 7)}`;
}

function describeEffect(effect: Effect): string {
  if (effect.kind === 'temperature') return `kept at ${effect.target_c} ± ${TOLERANCE_K} °C`;
  if (effect.kind === 'range') {
    const bounds = Object.entries({ least: effect.least_c, most: effect.most_c }).filter(([, c]) => c !== undefined);
    return `kept ${bounds.map(([end, c]) => `at ${end} ${c} °C`).join(' and ')}`;
  }
  if (!('shift_k' in effect)) return 'empty, so set back';
  const [low, high] = effect.shift_k.map((kelvins) => `${kelvins > 0 ? '+' : ''}${kelvins} K`);
  return `${effect.kind} (heating ${low}, cooling ${high})`;
}

/** The midnight that ends a day is shown as its 24:00, so that "closed on Friday" does not name Saturday. */
function describeWindow({ from, to }: Window, zone: string): string {
  const show = (wall: number, format: string): string =>
    DateTime.fromMillis(wall, { zone, locale: 'en' }).toFormat(format);
  const [first, last] = [from, to - 1].map((wall) => show(wall, 'ccc d LLL'));
  const end = show(to, 'HH:mm').replace('00:00', '24:00');
  return `from ${first} ${show(from, 'HH:mm')} to ${first === last ? '' : `${last} `}${end}`;
}
