import { DateTime } from 'luxon';
import type { Zone } from '../building/zone.ts';
import { MINUTE } from '../core/duration.ts';
import type { Model } from '../core/model.ts';
import type { Schedule } from '../core/schedule.ts';
import { findTemperatures, type TemperatureMention } from '../language/temperatures.ts';
import { plain, without } from '../language/words.ts';
import { findZones } from '../language/zones.ts';
import { type Effect, MAX_SHIFT_K, type Meaning, NotUnderstood } from './note.ts';
import { checkLeftovers, namedZones, placesIn, zonesAt } from './places.ts';
import { question, type Reading, readAnswer } from './question.ts';
import { whenOf } from './when.ts';
import { dateOf, timingOf } from './windows.ts';

/** Nobody waits on this, and a gateway may first have to load the model and read the prompt. */
const MODEL_WAIT_MS = 10 * MINUTE;
/** The end of the band that is complained of moves by the first, and the other end by the second. */
const USUAL_SHIFT_K = [2, 1] as const;
const SETS = /\b(?:set|keep|hold|make|maintain)\b/;
const ASKS = /^(?:is|are|was|were|will|does|do|did|has|have|what|when|why|who|which|how)\b[^.!]*\?$/;

export type Building = { timezone: string; zones: ReadonlyMap<string, Zone>; schedules: ReadonlyMap<string, Schedule> };

/** The model says what kind of note it is, and code reads its zones, times and amounts. Throws `NotUnderstood`. */
export async function understand(note: string, wall: number, building: Building, model: Model): Promise<Meaning> {
  const now = DateTime.fromMillis(wall, { zone: building.timezone });
  const all = [...building.zones.keys()];
  const text = plain(note);
  if (ASKS.test(text)) throw new NotUnderstood('it is a question; try "gridwarden ask"');
  const mentions = findZones(text, all);
  const named = mentions.length > 0 ? namedZones(text, mentions, all) : undefined;
  const unplaced = without(text, mentions);
  const found = findTemperatures(unplaced);
  const { rest } = whenOf(without(unplaced, found), dateOf(now));
  checkLeftovers(rest, named !== undefined, all);

  const answer = await model.answer(question(note, text, named ? [] : placesIn(rest)), { waitMs: MODEL_WAIT_MS });
  if (!answer.answered) throw new NotUnderstood(`the model could not read it: ${answer.why}`);
  const reading = readAnswer(answer.text);
  const zones = named ?? zonesAt(reading.place, all);
  const settings = zones.flatMap((zone) => building.zones.get(zone) ?? []);
  // "At 18" is an hour in a note on who is in.
  const isOnUse = (reading.kind === 'empty' || reading.kind === 'in_use') && !SETS.test(text);
  const amounts = found.filter(({ hasUnit }) => hasUnit || !isOnUse);
  const effect = effectOf(reading.kind, amounts, settings, SETS.test(text));

  const { kind } = effect;
  const [schedule] = settings.flatMap(({ occupied = '' }) => building.schedules.get(occupied) ?? []);
  const { windows, impliesPeople } = timingOf(whenOf(without(unplaced, amounts), dateOf(now)), { now, kind, schedule });
  const hasPeople = kind === 'in_use' || (impliesPeople && !reading.savesEnergy);
  return { effect, in_use: kind === 'empty' ? false : hasPeople || undefined, zones, windows };
}

function effectOf(kind: Reading['kind'], amounts: TemperatureMention[], zones: Zone[], isOrder: boolean): Effect {
  const [amount, other] = amounts.filter((each) => each.kind !== 'reading');
  if (other) throw new NotUnderstood('it names several temperatures; write one');
  if (amount?.kind === 'target' && (isOrder || (kind !== undefined && kind !== 'empty'))) {
    const { c } = amount;
    if (zones.every(({ comfort_c: [low, high] }) => c >= low - MAX_SHIFT_K && c <= high + MAX_SHIFT_K))
      return { kind: 'temperature', target_c: c };
    throw new NotUnderstood(`${c} °C is over ${MAX_SHIFT_K} K outside the comfort band, which no note may ask`);
  }
  if (kind === undefined)
    throw new NotUnderstood('it asks for nothing warmer or cooler, and does not say that a zone is empty or in use');
  if (kind === 'empty' || kind === 'in_use') return { kind };
  if (amount && amount.c > MAX_SHIFT_K)
    throw new NotUnderstood(
      `a note moves the band by at most ${MAX_SHIFT_K} K, not ${amount.c}; write °F if that is meant`,
    );
  const [near, far] = amount ? [amount.c, amount.c] : USUAL_SHIFT_K;
  return { kind, shift_k: kind === 'warmer' ? [near, far] : [-far, -near] };
}
