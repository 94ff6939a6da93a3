import { z } from 'zod';
import { type Period, STEP_MS } from '../../drivers/energyplus/period.ts';
import { HOUR } from '../core/duration.ts';
import { Failure, InvalidInput } from '../core/errors.ts';
import type { Daemon } from '../daemon.ts';
import { noteText } from '../notes/requests.ts';

const note = z.strictObject({
  at: z.string().regex(/^\d\d-\d\d[ T]\d\d:\d\d$/, 'expected a day and a time, such as "07-17 09:00"'),
  text: noteText,
});

export const scenarioNotesSchema = z.array(note).max(50);

type ScenarioNote = z.output<typeof note>;

export type ReadNote = ScenarioNote & { understood_as: string };

/** Adds each note at its time, as an operator would. `read` fills with what the model made of them. */
export function noteScript(
  notes: ScenarioNote[],
  { startWall, steps }: Period,
): { read: ReadNote[]; step(daemon: Daemon, wall: number): Promise<void> } {
  const year = new Date(startWall).getUTCFullYear();
  const waiting = notes
    .map((typed) => {
      const wall = [year, year + 1]
        .map((candidate) => Date.parse(`${candidate}-${typed.at.replace(' ', 'T')}Z`))
        .find((time) => time >= startWall && time <= startWall + (steps - 1) * STEP_MS);
      if (wall === undefined) throw new InvalidInput(`the note of ${typed.at} is outside the simulated period`);
      return { typed, wall };
    })
    .sort((a, b) => a.wall - b.wall);
  const read: ReadNote[] = [];
  return {
    read,
    async step(daemon, wall): Promise<void> {
      for (let due = waiting[read.length]; due && due.wall <= wall; due = waiting[read.length]) {
        const { status, summary } = await daemon.operations.notes.add(due.typed.text, { writer: 'operator' }, HOUR);
        if (status === 'not_understood') {
          throw new Failure(`the note of ${due.typed.at} was not understood, so there are no results: ${summary}`);
        }
        read.push({ ...due.typed, understood_as: summary });
      }
    },
  };
}
