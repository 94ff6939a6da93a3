import { suggestion } from '../core/suggest.ts';
import { wordsOf, type ZoneMention } from '../language/zones.ts';
import { NotUnderstood } from './note.ts';

const MOST_WORDS = 3;
const FILLER =
  /^(?:the|an?|in|on|at|to|of|for|from|until|through|and|or|but|so|is|are|was|be|will|it|its|s|t|ll|re|we|i|they|our|this|that|too|very|no|not|please|pls|keep|closed?|closing|shut|open|empty|cold|hot|warm|cool|warmer|cooler|freezing|heat|heating|cooling|temperature|up|down|off|early|late|home|holiday|staff|people|nobody|everyone|everybody)$/;
const WHOLE_SITE =
  /\b(?:building|offices?|site|premises|place|everywhere|everything|all|every|whole|entire|school|shop|store|plant|factory|company|facility|campus|house|here|inside)\b/;
const EXCEPT =
  /\b(?:except(?: for| in)?|apart from|other than|but not|(?:all|everything|everywhere)\b.* but|excluding) (?:in )?(?:the )?$/;
const JOINS_A_LIST = /^(?:[ ,&+/]|\b(?:and|or|nor|plus|also|the|in|as well as)\b)*$/;

/** The phrases that the model may copy as the place. `text` has its times and temperatures blotted out. */
export function placesIn(text: string): string[] {
  const runs = text.split(/[^\p{L}\p{N} '-]/u).map((run) => run.match(/[\p{L}\p{N}]+/gu) ?? []);
  const phrases = runs.flatMap((words) =>
    words.flatMap((_, start) => Array.from({ length: MOST_WORDS }, (_, more) => words.slice(start, start + more + 1))),
  );
  const plausible = phrases.filter(
    (words) => !words.some((word) => FILLER.test(word)) && /\p{L}/u.test(words.join('')),
  );
  return [...new Set(plausible.map((words) => words.join(' ')))];
}

/** The zones of a note that names some. */
export function namedZones(text: string, mentions: readonly ZoneMention[], all: readonly string[]): string[] {
  const isLikewise = /^(?: is)? (?:too|as well|also)\W*$/.test(text.slice(mentions.at(-1)?.end));
  const named = mentions.map(({ zone, start, end }, index) => {
    if (zone === undefined) throw unknown(`number ${/\d+/.exec(text.slice(start, end))}`, all);
    const isListed = JOINS_A_LIST.test(text.slice(mentions[index - 1]?.end ?? start, start));
    if (!isListed && zone !== mentions[index - 1]?.zone && !(isLikewise && index === mentions.length - 1))
      throw new NotUnderstood('it may say different things of different zones; write one note for each');
    return zone;
  });
  const isExcepted = EXCEPT.test(text.slice(0, mentions[0]?.start));
  const zones = all.filter((zone) => named.includes(zone) !== isExcepted);
  if (zones.length === 0) throw new NotUnderstood('it leaves no zone');
  return zones;
}

/** Refuses what would be read as the whole site, or as some of the zones meant, for want of a name that fits. */
export function checkLeftovers(rest: string, hasZones: boolean, all: readonly string[]): void {
  const [numbered] = /\b(?:zone|room|floor|level|wing|block|unit|z) ?#?(?:\d+|(?<= )[b-h])\b/.exec(rest) ?? [];
  if (numbered) throw unknown(`"${numbered}"`, all);
  if (hasZones || all.length === 1) return;
  if (/\b(?:except|apart from|other than|excluding)\b/.test(rest)) throw unknown('like the one that it excepts', all);
  if (
    /\b(?:in here|(?:my|this) (?:office|room|desk|area|floor))\b/.test(rest) &&
    !/\b(?:whole|entire|every\w*)\b/.test(rest)
  )
    throw new NotUnderstood(`it does not say which zone; ${suggestion('', all)}`);
}

/** The zones of a note in which no zone's name was found. `place` is what the model took for one. */
export function zonesAt(place: string | undefined, all: readonly string[]): string[] {
  if (place === undefined) return [...all];
  const fitting = all.filter((zone) => wordsOf(place).every((word) => wordsOf(zone).includes(word)));
  if (fitting.length === 1) return fitting;
  if (fitting.length > 1) throw new NotUnderstood(`"${place}" could be any of ${fitting.join(', ')}; name the zone`);
  if (place.split(' ').every((word) => WHOLE_SITE.test(word) || /^(?:zones?|rooms?|floors?)$/.test(word)))
    return [...all];
  throw unknown(`"${place}"`, all, place);
}

function unknown(what: string, all: readonly string[], typed = ''): NotUnderstood {
  return new NotUnderstood(`there is no zone ${what}; ${suggestion(typed, all)}`);
}
