// Finds the points that words mean. A point is meant if it answers to every word that must be found.

import type { Catalogue, Entry } from './catalogue.ts';
import { isChinese } from './chinese.ts';
import { EVERYDAY, FILLERS, HINTS, isKnownWord, lookUp, meaningOf, singular, TERMS, termsOf } from './vocabulary.ts';

/** `needed` words must be found in a point, `optional` ones narrow the choice, and `strange` ones are unknown. */
export type Word = {
  text: string;
  meaning: string[];
  kind: 'needed' | 'optional' | 'filler' | 'strange';
  /** What a number counts, such as `floor`. */
  counts?: string;
  /** Set where the word is a point's whole id. */
  entry?: Entry;
};

export type Match = { entries: Entry[]; used: Word[] };

/** A point's name may have these beyond what was asked for, and still be the plain answer. */
const PLAIN = new Set(
  'zone air import active main value sensor percent position actual present level water real'.split(' '),
);
const BEFORE_AMOUNT =
  /^(?:to|at|only|is|still|reading|showing|above|below|over|under|than|past|exceed\w*|hit|reach\w*|setpoint|setting|would|on)$/;
const ID = /([\w-]+\.[a-z_][\w-]*)/;

export function wordsIn(text: string, catalogue: Catalogue): Word[] {
  return text.split(ID).flatMap((part): Word[] => {
    const entry = catalogue.byId.get(part);
    if (entry) return [{ text: part, meaning: [], kind: 'needed', entry }];
    const terms = termsOf(part);
    return terms.map((term, index) => {
      const [before, after] = [terms[index - 1], terms[index + 1]].map((each) => each && meaningOf(each));
      const meaning = meaningOf(term);
      const isPaired =
        (term === 'a' && before?.[0] === 'phase') ||
        catalogue.pairs.has(`${before?.at(-1)} ${meaning[0]}`) ||
        catalogue.pairs.has(`${meaning.at(-1)} ${after?.[0]}`);
      const kind = kindOf(term, terms[index + 1], isPaired, catalogue);
      return { text: singular(term), meaning, kind, counts: /^\d/.test(term) ? before?.at(-1) : undefined };
    });
  });
}

/** Joins up the everyday words that are part of a name, so that `export_limit` is no question about limits. */
export function withNamesJoined(text: string, { pairs }: Catalogue): string {
  return text.replace(/\b([a-z]+) (?=([a-z]+)\b)/g, (whole, a: string, b: string) => {
    const isName = pairs.has(`${meaningOf(a).at(-1)} ${meaningOf(b)[0]}`);
    return isName && (EVERYDAY.has(a) || EVERYDAY.has(b)) ? `${a}_` : whole;
  });
}

function kindOf(term: string, next: string | undefined, isPaired: boolean, { spelt }: Catalogue): Word['kind'] {
  if (FILLERS.has(term)) return isPaired ? 'needed' : 'filler';
  if (term === 'current' && next && !FILLERS.has(next) && !/^(?:phase|limit|draw|\d)/.test(next)) return 'filler';
  if (/^\d/.test(term) || lookUp(term, (form) => TERMS.has(form))) return 'needed';
  if (isKnownWord(term)) return 'optional';
  if (spelt.has(singular(term))) return 'needed';
  const isVerbOrAdverb = /..(?:ing|ed|ly|est)$/.test(term) && !(next && TERMS.get(next)?.[0] === 'zone');
  return isVerbOrAdverb ? 'filler' : 'strange';
}

export function answersTo(entry: Entry, { text, meaning, counts, entry: named }: Word): boolean {
  if (named) return named === entry;
  if (!entry.spelt.has(text) && !meaning.every((each) => entry.meanings.has(each))) return false;
  if (counts === undefined || entry.pairs.has(`${counts} ${text}`)) return true;
  // Floor 2, room 1 is not `floor_1_room_2`, and the 2 of `voltage_l2` numbers nothing but a phase.
  const isOfPhase = entry.pairs.has(`phase ${text}`) && !entry.owners.flat().includes(text);
  return !isOfPhase && ![...entry.pairs].some((pair) => pair.startsWith(`${counts} `) && /\d$/.test(pair));
}

/** Every point that the words allow. With no word that narrows anything, `used` is empty. */
export function match(words: Word[], among: Entry[]): Match {
  const used = words.filter(({ kind }) => kind === 'needed');
  let entries = among.filter((entry) => used.every((word) => answersTo(entry, word)));
  const isHint = ({ text }: Word): number => Number(HINTS.has(text) || TERMS.has(text));
  // What is measured is settled first, so that "the building" cannot turn a temperature into the main meter.
  const rank = (word: Word): number => (word.meaning[0] === 'main' ? 0.5 : isHint(word));
  for (const word of words.filter(({ kind }) => kind === 'optional').sort((a, b) => rank(b) - rank(a))) {
    const fewer = entries.filter((entry) => answersTo(entry, word));
    // An everyday word may be in a name by chance, so it does not choose among zones or devices all by itself.
    const isChance =
      (word.meaning[0] === 'main' ? !fewer.some(({ isMain }) => isMain) : !isHint(word) && used.length === 0) &&
      !fewer.some((entry) => isFullyNamed(entry, words));
    if (fewer.length === 0 || isChance) continue;
    entries = fewer;
    used.push(word);
  }
  return { entries, used };
}

/** Whether the words give the whole name of its zone or its device. */
export function isFullyNamed({ owners }: Entry, words: Word[]): boolean {
  const times = (word: string): number =>
    words.filter(({ text, meaning }) => text === word || meaning.includes(word)).length;
  // "Floor 2" is only half of `floor_2_zone_2`.
  const isSaid = (word: string, _: number, name: string[]): boolean =>
    times(word) >= name.filter((each) => each === word).length || (word === 'zone' && name.length > 1);
  return words.some(({ entry }) => entry) || owners.some((name) => name.every(isSaid));
}

/** Those whose zone or device is named in full, where any is. */
export function bestNamed({ entries, used }: Match): Entry[] {
  const named = entries.filter((entry) => isFullyNamed(entry, used));
  return named.length > 0 ? named : entries;
}

/** The words that say what is measured, and not where. */
export function quantityWords({ entries, used }: Match): Word[] {
  const isPlace = ({ text, meaning }: Word, { owners, zone }: Entry): boolean =>
    owners.flat().includes(text) ||
    meaning.every(
      (each) => owners.flat().includes(each) || /^(?:main|meter|thermostat)$/.test(each) || (each === 'zone' && zone),
    );
  const named = bestNamed({ entries, used });
  return used.filter((word) => word.entry || !named.some((entry) => isPlace(word, entry)));
}

/** Of the points allowed, the plainest: `power` before `power_l1`, and a zone's own temperature before its floor's. */
export function plainest(found: Match): Entry[] {
  const said = new Set(found.used.flatMap(({ meaning }) => meaning));
  function cost(entry: Entry): number {
    const { role, own, meanings, spelt, owners, isMain } = entry;
    const isUnasked = (word: string): boolean => !said.has(word) && !PLAIN.has(word) && !owners.flat().includes(word);
    const extra = own.filter((word) => isUnasked(word) && !/^(?:temperature|state|[a-z])$/.test(word));
    const ofRole = role === 'temperature' ? -0.5 : role === 'occupancy' && !said.has(role) ? 1 : -0.25;
    const respelt = found.used.filter(({ text, kind }) => !role && kind === 'needed' && !spelt.has(text)).length;
    const special = ['setpoint', 'reactive', 'apparent'].filter((each) => meanings.has(each) && !said.has(each)).length;
    return (role ? ofRole : extra.length) + special + 0.05 * respelt - (isMain ? 10 : 0);
  }
  const costs = bestNamed(found).map((entry) => ({ entry, cost: cost(entry) }));
  const least = costs.reduce((lowest, each) => Math.min(lowest, each.cost), Number.POSITIVE_INFINITY);
  return costs.filter((each) => each.cost === least).map(({ entry }) => entry);
}

export function withoutAmounts(words: Word[]): Word[] {
  const textAt = (index: number): string => words[index]?.text ?? '';
  const isUnit = (index: number): boolean =>
    /^(?:degree|deg|c|f|percent|ppm|kw|v|volt|amp|bar|hz)$/.test(textAt(index));
  const isAmount = (index: number): boolean =>
    /^\d/.test(textAt(index)) && (BEFORE_AMOUNT.test(textAt(index - 1)) || isUnit(index + 1) || isAmount(index - 1));
  return words.filter((_, index) => !isAmount(index) && !(/^(?:c|f|deg)$/.test(textAt(index)) && isAmount(index - 1)));
}

/** An unknown word that stands where a name would: "the canteen", "chemistry lab", "lobby radon". */
export function unknownName(words: Word[], found: Match): Word | undefined {
  const isPlaced = found.entries.some((entry) => isFullyNamed(entry, found.used));
  const isSpecific = quantityWords(found).length > 0;
  const isUsed = (word: Word | undefined): boolean => word !== undefined && found.used.includes(word);
  return words.find((word, index) => {
    if (word.kind !== 'strange') return false;
    const [before, after] = [words[index - 1], words[index + 1]];
    if (isUsed(after) && (!isPlaced || before?.text === 'the' || isChinese(word.text))) return true;
    if (word.text.length === 1 && isUsed(before)) return true;
    if (!isPlaced) return /^(?:the|in|of|for|at|on|is)$/.test(before?.text ?? '');
    return !isSpecific && (isUsed(before) || (/^(?:in|of|level)$/.test(after?.text ?? '') && before?.text !== 'a'));
  });
}
