import { DateTime } from 'luxon';
import type { Zone } from '../building/zone.ts';
import type { Model } from '../core/model.ts';
import type { Schedule } from '../core/schedule.ts';
import { dateOf } from '../language/days.ts';
import { findTemperatures, type TemperatureMention } from '../language/temperatures.ts';
import { plain, without } from '../language/words.ts';
import { findZones } from '../language/zones.ts';
import { ASIDE, ORDER, QUESTION, RETRACTION } from './cues.ts';
import { type Effect, MAX_SHIFT_K, type Meaning, NotUnderstood } from './note.ts';
import { checkLeftovers, namedZones, placesIn, zonesAt } from './places.ts';
import { plantOrder } from './plant.ts';
import { classify, type Reading } from './question.ts';
import { namesHours, whenOf, withoutHistory } from './when.ts';
import { timingOf } from './windows.ts';

/** The end of the band that is complained of moves by the first, and the other end by the second. */
const USUAL_SHIFT_K = [2, 1] as const;

/** A higher number cannot be a time of day. */
const LAST_HOUR = 24;

export type Building = { timezone: string; zones: ReadonlyMap<string, Zone>; schedules: ReadonlyMap<string, Schedule> };

/** The model says what kind of note it is, and code reads its zones, times and amounts. Throws `NotUnderstood`. */
export async function understand(note: string, wall: number, building: Building, model: Model): Promise<Meaning> {
  const now = DateTime.fromMillis(wall, { zone: building.timezone });
  const all = [...building.zones.keys()];
  const text = plain(note);
  if (QUESTION.test(text)) throw new NotUnderstood('it is a question; try "gridwarden ask"');
  if (RETRACTION.test(text))
    throw new NotUnderstood('it takes something back; remove the earlier note, or say what holds now');
  const mentions = findZones(text, all);
  const named = mentions.length > 0 ? namedZones(text, mentions, all) : undefined;
  const unplaced = withoutHistory(without(text, mentions));
  const found = findTemperatures(unplaced);
  const when = whenOf(without(unplaced, found), dateOf(now));
  const { rest, hasTime } = when;
  checkLeftovers(rest, named !== undefined, all);

  // "Lab 21 °C tomorrow" needs no verb.
  const isTerse = hasTime && named !== undefined && found.some(({ kind, hasUnit }) => kind === 'target' && hasUnit);
  const isOrder = ORDER.test(without(text, mentions)) || (isTerse && !ASIDE.test(text));
  const hasAmount = found.some(
    ({ kind, c, hasUnit, bound, start }) =>
      hasUnit || bound || isOrder || (kind === 'reading' && (c > LAST_HOUR || !text.slice(0, start).endsWith(' at '))),
  );
  const places = named ? [] : placesIn(rest);
  const hasHours = namesHours(when) || (!hasAmount && found.length > 0);
  const reading = await classify(
    { note, text, hasTime: hasTime || hasHours, hasHours, hasAmount, amounts: found, places },
    model,
  );
  if (reading.kind === undefined && !(hasAmount && isOrder)) throw unrelated();
  const zones = named ?? zonesAt(reading.place, all);
  const settings = zones.flatMap((zone) => building.zones.get(zone) ?? []);
  // "At 18" is an hour in a note on who is in.
  const amounts =
    reading.kind === 'empty' || reading.kind === 'in_use' ? found.filter(({ hasUnit }) => hasUnit) : found;
  const effect = effectOf(reading.kind, amounts, settings, isOrder);

  const { kind } = effect;
  const [schedule] = settings.flatMap(({ occupied = '' }) => building.schedules.get(occupied) ?? []);
  const { windows, impliesPeople } = timingOf(whenOf(without(unplaced, amounts), dateOf(now)), { now, kind, schedule });
  // "Heating down tonight" must not end the night's setback.
  const hasPeople = kind === 'in_use' || (impliesPeople && !plantOrder(text, hasTime)?.savesEnergy);
  return { effect, in_use: kind === 'empty' ? false : hasPeople || undefined, zones, windows };
}

function effectOf(kind: Reading['kind'], amounts: TemperatureMention[], zones: Zone[], isOrder: boolean): Effect {
  const asked = amounts.filter((each) => each.kind !== 'reading');
  const [amount] = asked;
  const [least, most] = ['least', 'most'].map((end) => asked.find(({ bound }) => bound === end)?.c);
  const isRange = least !== undefined && most !== undefined && least < most;
  if (asked.length > (isRange ? 2 : 1)) throw new NotUnderstood('it names several temperatures; write one');
  if (amount?.kind === 'target' && (isOrder || (kind !== undefined && kind !== 'empty'))) {
    const far = asked.find(({ c }) =>
      zones.some(({ comfort_c: [low, high] }) => c < low - MAX_SHIFT_K || c > high + MAX_SHIFT_K),
    );
    if (far)
      throw new NotUnderstood(`${far.c} °C is over ${MAX_SHIFT_K} K outside the comfort band, which no note may ask`);
    return amount.bound ? { kind: 'range', least_c: least, most_c: most } : { kind: 'temperature', target_c: amount.c };
  }
  if (kind === undefined) throw unrelated();
  if (kind === 'empty' || kind === 'in_use') return { kind };
  if (amount && amount.c > MAX_SHIFT_K)
    throw new NotUnderstood(
      `a note moves the band by at most ${MAX_SHIFT_K} K, not ${amount.c}; write °F if that is meant`,
    );
  const [near, far] = amount ? [amount.c, amount.c] : USUAL_SHIFT_K;
  return { kind, shift_k: kind === 'warmer' ? [near, far] : [-far, -near] };
}

function unrelated(): NotUnderstood {
  return new NotUnderstood('it does not clearly ask for warmer or cooler, or say that a zone is empty or in use');
}
