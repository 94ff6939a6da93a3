// Scores a model on labelled notes, by what the daemon then does to the thermostats of a simulated office.
// node scripts/notes/evaluate.ts MODEL.gguf|none [NOTES.csv]
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HOUR } from '../../src/core/duration.ts';
import { cacheFolder } from '../../src/host/folders.ts';
import { createLog } from '../../src/host/log.ts';
import { type Meaning, NotUnderstood } from '../../src/notes/note.ts';
import { understand } from '../../src/notes/understand.ts';
import { cached, sourceHash } from '../savings/cache.ts';
import { type Case, firstMiss, readCases } from './cases.ts';
import { scoredModel } from './model.ts';
import { NOW, office, type Setpoints, setpointsUntil } from './office.ts';

const [file, set = join(import.meta.dirname, 'held-out.csv')] = process.argv.slice(2);
if (file === undefined) throw new Error('name a GGUF model or "none", and optionally a CSV file of labelled notes');

const log = createLog({ level: 'error', format: 'text', timezone: 'UTC' });
const model = scoredModel(file, log);
const { facts } = office(tmpdir());
const readings: { labelled: Case; meaning?: Meaning; refusal?: string; end: number }[] = [];
for (const labelled of readCases(set)) {
  const reading: { meaning?: Meaning; refusal?: string } = await understand(labelled.note, NOW, facts, model).then(
    (meaning) => ({ meaning }),
    (error) => (error instanceof NotUnderstood ? { refusal: error.message } : Promise.reject(error)),
  );
  const ends = [...labelled.may, ...(reading.meaning?.windows ?? [])].map(({ to }) => to);
  readings.push({ labelled, ...reading, end: Math.max(NOW, ...ends) + 2 * HOUR });
}
await model.close();

const source = sourceHash('src/**/*.ts', 'scripts/notes/office.ts');
const setpoints = (end: number, meaning?: Meaning): Promise<Setpoints[][]> =>
  cached(join(cacheFolder(), 'notes'), [source, end, meaning], () => setpointsUntil(end, meaning, log));
const usual = await setpoints(Math.max(...readings.map(({ end }) => end)));
const tally = { followed: 0, 'rightly left alone': 0, refused: 0, wrong: 0 };
for (const { labelled, meaning, refusal, end } of readings) {
  const miss = firstMiss(labelled, meaning ? await setpoints(end, meaning) : usual, usual);
  const verdict = miss
    ? meaning
      ? 'wrong'
      : 'refused'
    : labelled.effect === 'nothing'
      ? 'rightly left alone'
      : 'followed';
  tally[verdict]++;
  console.log(`${verdict.padEnd(18)}  ${labelled.note}${miss ? `\n${' '.repeat(22)}${refusal ?? miss}` : ''}`);
}
console.log(`${tally.followed + tally['rightly left alone']} of ${readings.length} right`, tally);
