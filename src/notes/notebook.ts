import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Goal } from '../building/goals.ts';
import type { Clock } from '../core/clock.ts';
import { DAY } from '../core/duration.ts';
import { Failure, messageOf, NotFound } from '../core/errors.ts';
import { takingTurns } from '../core/in-turn.ts';
import type { Log } from '../core/log.ts';
import type { Model } from '../core/model.ts';
import type { Caller } from '../core/proposal.ts';
import { goalsOf } from './goals.ts';
import { type Note, NotUnderstood, noteSchema } from './note.ts';
import type { Building } from './understand.ts';
import { type NoteView, noteView } from './view.ts';

const MAX_NOTES = 50;
const MAX_UNREAD = 8;
/** A note that has no meaning stays this long, for its writer to see why. */
const KEPT_MS = DAY;
const SETTING = 'notes';

/** This is a stored format. Notes are oldest first. */
const savedSchema = z.object({ count: z.int(), notes: z.array(noteSchema) });

export type NotebookParts = {
  clock: Clock;
  log: Log;
  store: { readSetting(key: string): Promise<unknown>; saveSetting(key: string, value: unknown): Promise<void> };
  building(): Building;
  model(): Model | undefined;
  /** The agents that control any of these zones. */
  followers(zones: readonly string[]): { id: string; replan(): void }[];
  record(caller: Caller, what: string): Promise<unknown>;
};

/** The operators' notes: it keeps them, has them read, and offers what they mean as goals. */
export class Notebook {
  readonly #parts: NotebookParts;
  #saved: z.output<typeof savedSchema> = { count: 0, notes: [] };
  readonly #inTurn = takingTurns();
  #isClosed = false;

  constructor(parts: NotebookParts) {
    this.#parts = parts;
  }

  async restore(): Promise<void> {
    const { data, error } = savedSchema.optional().safeParse(await this.#parts.store.readSetting(SETTING));
    if (error)
      this.#parts.log.warn('the saved notes cannot be read, and are dropped; "gridwarden audit" has their text');
    this.#saved = data ?? this.#saved;
  }

  /** Takes up the notes that the last stop found unread. */
  resume(): void {
    for (const note of this.#current().filter(isUnread)) void this.#read(note);
  }

  close(): void {
    this.#isClosed = true;
  }

  goals(): Goal[] {
    const meanings = this.#current().flatMap(({ meaning }) => meaning ?? []);
    return goalsOf(meanings, this.#parts.building().zones);
  }

  list(): NoteView[] {
    return this.#current().map((note) => this.#view(note));
  }

  /** The note is on disk before the model sees it. After `waitMs` of the host's time, the reading goes on alone. */
  async add(text: string, { writer, user }: Caller, waitMs: number): Promise<NoteView> {
    const added = this.#parts.clock.now().wall;
    const note: Note = { id: '', text, writer, user, added, expires: added + KEPT_MS };
    await this.#change((notes) => {
      if (notes.filter(isUnread).length >= MAX_UNREAD)
        throw new Failure(`${MAX_UNREAD} notes are waiting for the model already; try again when it has read them`);
      const spare = notes.length < MAX_NOTES ? undefined : notes.find(({ problem }) => problem !== undefined);
      if (notes.length >= MAX_NOTES && !spare)
        throw new Failure(`there are ${MAX_NOTES} notes, which is the limit; remove one`);
      note.id = String(++this.#saved.count);
      return [...notes.filter((other) => other !== spare), note];
    });
    await this.#record(note, `added note ${note.id}: ${JSON.stringify(text)}`);
    const done = new AbortController();
    const read = await Promise.race([this.#read(note), sleep(waitMs, note, { signal: done.signal })]);
    done.abort();
    return this.#view(read);
  }

  /** An operator may remove any note, and any other writer its own. */
  async remove(id: string, caller: Caller): Promise<NoteView> {
    const note = this.#current().find((each) => each.id === id);
    if (!note) throw new NotFound(`there is no note "${id}"; "gridwarden note list" shows those that have not expired`);
    if (![note.writer, 'operator'].includes(caller.writer))
      throw new Failure(`note ${id} is from ${note.writer}, not from ${caller.writer}`);
    await this.#change((notes) => notes.filter((other) => other.id !== id));
    await this.#record(caller, `removed note ${id}: ${JSON.stringify(note.text)}`);
    this.#replan(note);
    return this.#view(note);
  }

  /** It never rejects. */
  async #read(unread: Note): Promise<Note> {
    let note = await this.#understood(unread).catch((error) => ({ ...unread, problem: messageOf(error) }));
    if (this.#isClosed) return unread;
    if (!this.#current().includes(unread)) return { ...unread, problem: 'it was removed before it was read' };
    try {
      await this.#change((notes) => notes.map((other) => (other === unread ? note : other)));
    } catch (error) {
      note = Object.assign(unread, { problem: messageOf(error) });
    }
    const { status, summary } = this.#view(note);
    await this.#record(note, `note ${note.id} is ${status.replace('_', ' ')}: ${summary}`);
    this.#replan(note);
    return note;
  }

  async #understood(note: Note): Promise<Note> {
    const [building, model] = [this.#parts.building(), this.#parts.model()];
    if (building.zones.size === 0) throw new NotUnderstood('the site file has no "zones"');
    if (!model) throw new NotUnderstood('it takes a model to read a note, and the site file names none under "models"');
    // Imported late, so that a site with no notes spends no memory on reading dates.
    const { understand } = await import('./understand.ts');
    const meaning = await understand(note.text, note.added, building, model);
    return { ...note, meaning, expires: Math.max(...meaning.windows.map(({ to }) => to)) };
  }

  /** One change at a time, and none counts before it is on disk. */
  #change(edit: (notes: Note[]) => Note[]): Promise<void> {
    return this.#inTurn(async () => {
      const notes = edit(this.#current());
      await this.#parts.store.saveSetting(SETTING, { ...this.#saved, notes }).catch((error) => {
        throw new Failure(`the notes cannot be saved, so nothing has changed: ${messageOf(error)}`);
      });
      this.#saved.notes = notes;
    });
  }

  #current(): Note[] {
    const { wall } = this.#parts.clock.now();
    return this.#saved.notes.filter(({ expires }) => expires > wall);
  }

  async #record({ writer, user }: Caller, what: string): Promise<void> {
    this.#parts.log.info(`${what}; by ${user ?? writer}`);
    // The store reports its own trouble.
    await this.#parts.record({ writer, user }, what).catch(() => undefined);
  }

  #replan({ meaning }: Note): void {
    for (const agent of this.#parts.followers(meaning?.zones ?? [])) agent.replan();
  }

  #view(note: Note): NoteView {
    const followers = this.#parts.followers(note.meaning?.zones ?? []).map(({ id }) => id);
    return noteView(note, this.#parts.building().timezone, followers);
  }
}

function isUnread({ meaning, problem }: Note): boolean {
  return meaning === undefined && problem === undefined;
}
