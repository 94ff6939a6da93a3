import { closest, distance } from 'fastest-levenshtein';

/** A stretch of a text, from `start` up to `end`. */
export type Mention = { start: number; end: number };

const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const NUMBER = new RegExp(
  `\\b(?:(${TENS.join('|')})(?:[ -](${SMALL.slice(1, 10).join('|')}))?|(?<!\\b(?:no|any|some|every|this|that)[ -])(${SMALL.join('|')}))\\b`,
  'g',
);

export const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');
export const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const WEEKDAYS = 'monday tuesday wednesday thursday friday saturday sunday'.split(' ');

/** A day that is not recognised would be taken for no day at all. */
function respelt(word: string): string {
  const day = closest(word, WEEKDAYS);
  return day[0] === word[0] && distance(word, day) <= 2 ? day : word;
}

/** The form in which this folder's finders take a text: lower case, plain punctuation, and numbers in digits. */
export function plain(text: string): string {
  return text
    .replace(/[º˚]/g, '°')
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[‘’`]/g, "'")
    .replace(/[\p{Pd}−]/gu, '-')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(NUMBER, (_, tens: string | undefined, units = 'zero', small: string) =>
      String(tens ? 20 + 10 * TENS.indexOf(tens) + SMALL.indexOf(units) : SMALL.indexOf(small)),
    )
    .replace(/\ba couple(?: of)?\b/g, '2')
    .replace(/\ba few\b/g, '3')
    .replace(/\bhalf an? (?=hour|degree)/g, '0.5 ')
    .replace(/\b(?:an?|another|the next) (?=(?:hour|degree)\b)/g, '1 ')
    .replace(/\b(\d+)( hours?| degrees?)? and a half\b/g, '$1.5$2')
    .replace(/'?\b(?:un)?till?\b/g, 'until')
    .replace(/\b(do|does|did|is|are|was|were|wo|ca|could|would|should|has|have|must|need)nt\b/g, "$1n't")
    .replace(/\bthru\b/g, 'through')
    .replace(/\b(?:tomm?orr?ow?|tmr?w|tmr|2moro)\b/g, 'tomorrow')
    .replace(/\btonite\b/g, 'tonight')
    .replace(/\b(?!m(?:id|ay)day)[a-z]{2,7}(?:day|dya|ady)\b/g, respelt);
}

export function mentionOf(match: RegExpExecArray): Mention {
  return { start: match.index, end: match.index + match[0].length };
}

/** Blots out what one finder has taken, so that the next cannot read "zone 3" as an hour. Positions stay as they are. */
export function without(text: string, mentions: readonly Mention[]): string {
  return mentions.reduce((rest, { start, end }) => rest.slice(0, start).padEnd(end, '¤') + rest.slice(end), text);
}
