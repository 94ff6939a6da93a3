import { distance } from 'fastest-levenshtein';
import { type Mention, mentionOf, ORDINALS, plain } from './words.ts';

/** `zone` is undefined for a number that no zone has, as the 9 of "zones 1 and 9". */
export type ZoneMention = Mention & { zone: string | undefined };

const WORD = /[\p{L}\p{M}]+|\d+/gu;
const MOST_WORDS = 8;
const SHORTEST_MISSPELT = 5;
/** A further number of a list, unless it is an hour or an amount. */
const NEXT_NUMBER =
  /^ ?(, ?and|,|and|or|&|(?<! )[+-]|[+-](?= )|\/|to) ?(\d+)\b(?![:.]\d| ?(?:[ap]\.?m\b|°|deg|o'?clock|people))/;

/** "All zones 1 degree up" names no zone. */
const IS_AMOUNT = /^\d(?:\.\d)? ?(?:°|deg)/;
const RANKED = new RegExp(`^(?:(${ORDINALS.join('|')})|(\\d+) (?:st|nd|rd|th)) (floor|level|zone)\\b`);

/** The words of a zone's name or of a phrase: `EastWing_02` has east, wing and 2. */
export function wordsOf(name: string): string[] {
  const words = plain(name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').replaceAll('_', ' ')).match(WORD) ?? [];
  return words.map((word) => word.replace(/^0+(?=\d)/, ''));
}

/** Letters run together, so that "board room" is `boardroom`. Numbers stay apart, so that 1-1 is not 11. */
function keyOf(phrase: string): string {
  return wordsOf(phrase)
    .join(' ')
    .replace(RANKED, (_, word: string, digits, noun) => `${noun} ${digits ?? ORDINALS.indexOf(word) + 1}`)
    .replace(/(?<!\d) | (?!\d)/g, '');
}

/** The zones that a `plain` text names, in its order. Words that fit several zones equally name none. */
export function findZones(text: string, zones: readonly string[]): ZoneMention[] {
  const keys = new Map(zones.map((zone) => [zone, keyOf(zone)]));
  const words = [...text.matchAll(WORD)].map(mentionOf);
  const found: ZoneMention[] = [];
  for (const [index, { start }] of words.entries()) {
    if (start < (found.at(-1)?.end ?? 0)) continue;
    const phrases = words
      .slice(index, index + MOST_WORDS)
      .filter(({ end }) => !IS_AMOUNT.test(text.slice(end - 1)))
      .map(({ end }) => ({ end, key: keyOf(text.slice(start, end)) }));
    const [match] = [isSame, isShortFor, isMisspelt].flatMap((fits) =>
      phrases.toReversed().flatMap(({ end, key }) => {
        const [zone, other] = zones.filter((name) => fits(key, keys.get(name) ?? ''));
        return zone !== undefined && other === undefined ? { start, end, zone } : [];
      }),
    );
    if (match) found.push(match, ...restOfList(text, match, keys));
  }
  return found;
}

function isSame(typed: string, key: string): boolean {
  return typed === key || typed.replace(/s(?=\d|$)/, '') === key;
}

/** "Zone 3" and "z3" stand for whichever zone has 3 as its first number. */
function isShortFor(typed: string, key: string): boolean {
  const [, number] = /^(?:zones?|zn|z)(\d+)$/.exec(typed) ?? [];
  return number !== undefined && /\d+/.exec(key)?.[0] === number;
}

/** One wrong letter inside a name. Two turn the east wing into the west, and one at the end wing A into wing B. */
function isMisspelt(typed: string, key: string): boolean {
  const frame = (word: string): string => `${word[0]} ${word.replace(/\D/g, '')} ${word.at(-1)}`;
  return key.length >= SHORTEST_MISSPELT && frame(typed) === frame(key) && distance(typed, key) === 1;
}

/** The 2 and 3 of "zones 1, 2 and 3" or "zones 1-3". After "zone 1", a comma or a dash may as well lead to an hour. */
function restOfList(text: string, first: ZoneMention, keys: Map<string, string>): ZoneMention[] {
  const [, stem, digits] = /^(\D+)(\d+)$/.exec(keyOf(text.slice(first.start, first.end))) ?? [];
  if (stem === undefined) return [];
  const isPlural = stem.endsWith('s');
  const found: ZoneMention[] = [];
  let [last, start] = [Number(digits), first.end];
  for (;;) {
    const rest = text.slice(start);
    const [whole, joint = '', next] = NEXT_NUMBER.exec(rest) ?? [];
    const isRange = joint === '-' || joint === 'to';
    const isList =
      joint !== ',' || /^(?:, ?\d+)+,? (?:and|or|&) \d/.test(rest) || !/^, ?\d+ ?(?:-|to|until)/.test(rest);
    if (whole === undefined || !isList || (isRange && (!isPlural || Number(next) <= last))) return found;
    const end = start + whole.length;
    for (let number = isRange ? last + 1 : Number(next); number <= Number(next); number++) {
      const sibling = keys.get(first.zone ?? '')?.replace(/\d+/, String(number));
      const zone = [...keys].find(([, key]) => key === sibling)?.[0];
      found.push({ start, end, zone });
      if (zone === undefined) return found;
    }
    [last, start] = [Number(next), end];
  }
}
