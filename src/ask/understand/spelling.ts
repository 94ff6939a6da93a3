import { distance } from 'fastest-levenshtein';
import { ORDINALS, plain } from '../../language/words.ts';
import type { Catalogue } from './catalogue.ts';
import { gloss } from './chinese.ts';
import { EVERYDAY, HINTS, isKnownWord, lookUp, meaningOf, singular, TERMS } from './vocabulary.ts';

const SHORTEST_MISSPELT = 5;
const FRACTIONS: Record<string, number> = { '¼': 25, '½': 5, '¾': 75 };
const ORDINAL = new RegExp(
  `\\b(?:(\\d+)(?:st|nd|rd|th)|(${ORDINALS.join('|')}))[ -](floor|level|storey|zone|chiller|boiler|pump|ahu|feeder|phase)\\b`,
  'g',
);
/** Turns of phrase, each with a plainer one that means the same. */
const IDIOMS = Object.entries({
  '(?:a )?quarter (?:of )?(?:1 )?hour': '15 minutes',
  'for (\\d+)h(\\d\\d)': 'for $1h $2m',
  '(\\d+) point (\\d)': '$1.$2',
  '(?:up to|at) temp(?:erature)?(?=\\W*$| yet)': 'at setpoint',
  '(?:delta[ -]?t|dt)(?: across| on| of| for)?': 'supply temperature vs return temperature of',
  '(?:would|do) you mind (turn|switch|set|put|bump|drop|lower)(?:p|t)?ing': 'please $1',
  '(?:take|get) (?:the |my )?(?:override|hold) off': 'release',
  'let (?:the )?\\w+ (?:take over|take back|control|run)': 'release',
  'stop (?:overriding|holding|forcing)|undo (?:what|whatever) i (?:did|set) (?:to|in|on)': 'release',
  '(cold|warm|hot|freezing|like) out(?=\\W*$| there| today| now)': '$1 outside',
  'an? (?:extra|further) degree': '1 degree more',
  'is it possible to(?=.*please)': 'please',
  '(?:teh|hte)': 'the',
  'wat|wht|waht': 'what',
  'y(?= is| are)': 'why',
  '(?:next )?couple(?: of)?': '2',
  'in (?:deg(?:rees?)? ?|°)?f(?=\\W*$)': 'in fahrenheit',
  'in (?:deg(?:rees?)? ?|°)c(?=\\W*$)': 'in celsius',
  'pre-?(heat|cool)': '$1',
  '(?:can|could|may) (?:i|we) (?:have|get)(?= .* (?:at|to) \\d)': 'please set',
  'thanks? (?:you )?(?:a lot|so much|very much|in advance)|many thanks': 'thanks',
  'outside (?=(?:of )?(?:the |their |its )?(?:comfort|band|range|limit))': 'out of ',
  '3[ -]phases?(?= current| volt| power| amp)': 'each phase',
  'at (\\d\\d?) this morning': 'at $1am today',
  'at (\\d\\d?) this (?:afternoon|evening)': 'at $1pm today',
  '(?:turn|switch) off (?:the |my )?(?:override|hold|manual(?: control| mode| override)?)|resume (?:the |normal )?schedule':
    'release',
  '(?:override|hold|manual) off': 'release',
  '(?:would|will|can|could) you(?=\\W*$)': 'please',
  '(?:hold|hang) on(?=,)': 'ok',
  'short of': 'below',
  '(to|at) (?:minus|negative) (\\d+)': '$1 -$2',
  '(?<!\\w )(?:can|could) (the .+) (?:go|come|be turned) (up|down)(?= (?:by )?\\d)': 'turn $1 $2',
  ytd: 'this year',
  mtd: 'this month',
}).map(([idiom, plainer]) => [new RegExp(`\\b(?:${idiom})\\b`, 'g'), plainer] as const);
const DICTIONARY = [...TERMS.keys(), ...HINTS.keys(), ...EVERYDAY];

/** A request as plain English, in which names are spelt as the site spells them. */
export function tidy(request: string, { spelt, pairs }: Catalogue): string {
  const isName = (word: string): boolean => lookUp(word, (form) => spelt.has(form)) === true;
  const english = gloss(
    request
      .replace(/(?:(\d+) ?)?([¼½¾])/g, (_, whole = '0', part: string) => `${whole}.${FRACTIONS[part]}`)
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .replace(/(\p{Ll}{2})(\p{Lu}\p{Ll})/gu, '$1_$2'),
    isName,
  );
  const spelling = plain(english.replace(/\b(which|what|each|other|\w+est) one\b/gi, '$1'))
    .replace(/[-=]+>|→/g, ' to ')
    .replace(/&/g, ' and ')
    .replace(/(?<= )\.(?=\d)/g, '0.')
    .replace(/\b(vs|approx|no|temp|avg|max|min|rm)\.(?= )/g, '$1')
    .replace(/(?:\bno |\bnumber |#)(?=\d)/g, '')
    .replace(
      ORDINAL,
      (_, digits: string | undefined, word: string, what: string) => `${what} ${digits ?? ORDINALS.indexOf(word) + 1}`,
    )
    .replace(/\b([a-z]{2,})[ -](?=([a-z]{2,})\b)/g, (whole, a: string, b: string) => (isName(a + b) ? a : whole))
    .replace(/[a-z]{4,}/g, (word) =>
      isName(word) || isKnownWord(word) ? word : (shortened(word, spelt) ?? respelt(word, spelt, isName)),
    )
    // Room 21a is not 21 amperes.
    .replace(/\b([a-z]+) (\d+)([a-z])\b/g, (whole, what: string, number: string, letter: string) =>
      pairs.has(`${meaningOf(what).at(-1)} ${number}`) && pairs.has(`${number} ${letter}`)
        ? whole.replace(' ', '_')
        : whole,
    )
    .replace(/\s+/g, ' ')
    .trim();
  return IDIOMS.reduce((text, [idiom, plainer]) => text.replace(idiom, plainer), spelling);
}

/** The site's own short form of a word: `lndry` for "laundry", or `admin` for "administration". */
function shortened(word: string, names: Set<string>): string | undefined {
  const isShortForm = (name: string): boolean =>
    /^[a-z][b-df-hj-np-tv-z]{2,}$/.test(name)
      ? new RegExp(`^${[...name].join('.*')}`).test(word) && name.length * 2 >= word.length
      : name.length >= 4 &&
        word.length >= name.length + 4 &&
        word.startsWith(name) &&
        !names.has(word.slice(name.length));
  if (/(?:ed|ing|ly)$/.test(word)) return undefined;
  const [only, other] = [...names].filter((name) => !isKnownWord(name) && isShortForm(name));
  return other === undefined ? only : undefined;
}

function respelt(word: string, names: Set<string>, isName: (word: string) => boolean): string {
  for (let cut = 3; cut <= word.length - 3; cut++) {
    const parts = [word.slice(0, cut), word.slice(cut)];
    if (parts.every(isName)) return parts.join(' ');
  }
  // "Changed" is no slip for "change", nor "chilled" for "chiller".
  if (/(?:ed|ing|ly)$/.test(word) && !/^(?:hea|coo)/.test(word)) return word;
  for (const words of [[...names], DICTIONARY]) {
    const near = new Set(words.filter((known) => isSlipFor(word, known) || isSlipFor(singular(word), known)));
    const [only] = near;
    if (only !== undefined && near.size === 1) return only;
  }
  return word;
}

/** A short word may only have letters swapped or one left out, since most other changes make another word of it. */
function isSlipFor(typed: string, known: string): boolean {
  if (typed[0] !== known[0] || Math.abs(typed.length - known.length) > 2) return false;
  const edits = distance(typed, known);
  const isSwap = edits === 2 && [...typed].sort().join('') === [...known].sort().join('');
  if (known.length < SHORTEST_MISSPELT) return isSwap;
  if (known.length === SHORTEST_MISSPELT) return isSwap || (edits === 1 && typed.length !== known.length);
  return isSwap || edits <= (known.length >= 9 ? 2 : 1);
}
