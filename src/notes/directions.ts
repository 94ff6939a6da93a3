// Which way a note wants the temperature to go, as far as its words settle that. Small models get negations backwards,
// and the 360M one would cool a lobby that is "freezing".
import type { TemperatureMention } from '../language/temperatures.ts';
import { CLAUSE_END, WISH } from './cues.ts';

type Direction = 'warmer' | 'cooler';

/** To report a room at or past one of these is to complain of it. */
const [COLD_C, HOT_C] = [19.5, 25];

const FEELS_COLD =
  /\b(?:cold|freez\w+|frozen|chilly|icy|arctic|nippy|perishing|baltic|like a fridge|icebox|(?:in|wearing) (?:their )?(?:coats|scarves|gloves)|chill off|is co(?:ld|ol)er than|shiver\w*|dra(?:ugh|f)t[ys]?|too cool)\b/;
const FEELS_HOT =
  /\b(?:hot|melting|boiling|baking|roasting|swe[al]t\w*|scorching|stuffy|stifling|muggy|sauna|oven|overheat\w*|too warm|is (?:hott|warm)er than)\b/;
const TURNS_ROUND = /\b(?:not|no|never|\w+n't|enough|less|but)\b|\b(?:keep|make|likes?|wants?)\b.*\b(?:cold|hot)\b/;

const DENIES = /\b(?:not|no|never|\w+n't|stop|too|less|enough)\b/;
const WARDS_OFF =
  "(?:(?:make sure|ensure|keep|so)\\b[^,.;]*(?:\\bnot|n't)|(?:do|must|should)(?: not|n't)|avoid|prevent)";
const BIDS = '(?:^|[,.;:] |\\b(?:please|pls|you|we|to) )';
const OBJECT = '(?:the|it|things|zones?|rooms?|all|every\\w+|my|our)\\b';
const DEGREE = '(?:(?:a bit|a little|getting|rather|quite|really|very|so|pretty|still) )';

/** Each pair is the wording that asks for warmer, and the one that asks for cooler. The first pair that fits counts. */
const WORDINGS: [RegExp, RegExp][] = [
  [
    new RegExp(`\\b${WARDS_OFF}\\b[^,.;]*\\b(?:too (?:cold|cool|chilly)|(?:get|go) (?:cold|chilly)|overcool|freez)`),
    new RegExp(`\\b${WARDS_OFF}\\b[^,.;]*\\b(?:too (?:hot|warm)|get (?:hot|stuffy)|overheat)`),
  ],
  [/(?:\bnot|n't)\b[^,.;]*\b(?:warm|hot) enough/, /(?:\bnot|n't)\b[^,.;]*\b(?:cool|cold) enough/],
  [/\bless (?:cold|cool|chilly)\b/, /\bless (?:hot|warm|stuffy)\b/],
  [/(?<!(?:not|n't) )\btoo (?:cold|cool|chilly)\b/, /(?<!(?:not|n't) )\btoo (?:hot|warm)\b/],
];

/** The same, for a clause that denies nothing. */
const PLAIN_WORDINGS: [RegExp, RegExp][] = [
  [
    new RegExp(`${BIDS}(?:warm|heat) ${OBJECT}|\\b(?:some|extra) (?:heat|warmth)`),
    new RegExp(`${BIDS}(?:cool|chill) ${OBJECT}|\\b(?:some|extra) (?:cool|a\\/?c\\b|air[ -]?con)`),
  ],
  [
    /\b(?:keep|kept|have|likes?|wants?|needs?|make sure|ensure|should be|must be|nice and)\b(?! getting| feeling)[^,.;]*\b(?:warm|toasty|co[sz]y)\b/,
    /\b(?:keep|kept|have|likes?|wants?|needs?|make sure|ensure|should be|must be|nice and)\b(?! getting| feeling)[^,.;]*\bcool\b|\b(?:keep|kept)\b[^,.;]*\bcold\b(?! out)/,
  ],
  [
    new RegExp(`(?:\\b(?:is|are|feels?)|'s) ${DEGREE}*cool\\b(?= in| today| now|[,.!]|$)`),
    new RegExp(`(?:\\b(?:is|are|feels?)|'s) ${DEGREE}*warm\\b(?= in| today| now|[,.!]|$)`),
  ],
  [
    /\b(?:heat(?:ing|ers?)? on|on the heat)/,
    /\b(?:(?:a\/?c|air[ -]?con\w*|cooling) on|on the (?:a\/?c\b|air|cooling))/,
  ],
];
const BY_AMOUNT: [RegExp, RegExp] = [
  /\b(?:up|raise|increase|higher|add|extra|give)\b| \+\d/,
  /\b(?:down|lower|drop|reduce|decrease|off)\b| -\d/,
];
/** A remark on what has happened, or a note on the plant, may use such words either way. */
const REPORTS = /\b(?:was|were|went|gone|has|been|left|stuck|is on|if|unless|when|until it|outside)\b/;

/** The directions that the words of a `plain` text leave open. */
export function directions(text: string, amounts: readonly TemperatureMention[]): Direction[] {
  // Of "it was cold last time, so keep it warm", only the request is plain.
  const said = text
    .split(CLAUSE_END)
    .filter((clause) => !DENIES.test(clause) && !REPORTS.test(clause))
    .join(', ');
  const isBy =
    amounts.some(({ kind }) => kind !== 'reading') &&
    !/\b(?:a\/?c|air[ -]?con\w*|cooling|warm|cool|cold|hot)/.test(text);
  const fitsIn =
    (words: string) =>
    (pair: RegExp[]): boolean[] =>
      pair.map((pattern) => pattern.test(words));
  const worded = [
    ...WORDINGS.map(fitsIn(text)),
    ...[...PLAIN_WORDINGS, ...(isBy ? [BY_AMOUNT] : [])].map(fitsIn(said)),
  ].find((fits) => fits.includes(true));
  const isWish = WISH.test(text);
  const seen = /\bout(?:side|doors)/.test(text) ? undefined : amounts.find(({ kind }) => kind === 'reading')?.c;
  const [warmer, cooler] = worded ?? [
    FEELS_COLD.test(text) || (seen ?? Infinity) <= COLD_C || (isWish && /warm|\bpre-?heat/.test(text)),
    FEELS_HOT.test(text) || (seen ?? -Infinity) >= HOT_C || (isWish && /cool|colder/.test(text)),
  ];
  const isOpen = warmer === cooler || (!worded && TURNS_ROUND.test(text));
  return isOpen ? ['warmer', 'cooler'] : [warmer ? 'warmer' : 'cooler'];
}
