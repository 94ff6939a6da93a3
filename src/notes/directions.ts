// Which way a note wants the temperature to go, as far as its words settle that. Small models get negations backwards,
// and the 360M one would cool a lobby that is "freezing".
import { WISH } from './cues.ts';

type Direction = 'warmer' | 'cooler';

const FEELS_COLD = /\b(?:cold|freez\w+|frozen|chilly|icy|arctic|nippy|shiver\w*|dra(?:ugh|f)ty|too cool)\b/;
const FEELS_HOT =
  /\b(?:hot|boiling|baking|roasting|swe[al]t\w*|scorching|stuffy|stifling|muggy|sauna|oven|overheat\w*|too warm)\b/;
const TURNS_ROUND = /\b(?:not|no|never|\w+n'?t|enough|less|but)\b|\b(?:keep|make|likes?|wants?)\b.*\b(?:cold|hot)\b/;

const DENIES = /\b(?:not|no|never|\w+n'?t|stop|too|less|enough)\b/;
const WARDS_OFF =
  "(?:(?:make sure|ensure|keep|so)\\b[^,.;]*(?:\\bnot|n'?t)|(?:do|must|should)(?: not|n'?t)|avoid|prevent)";
const DEGREE = '(?:(?:a bit|a little|getting|rather|quite|really|very|so|pretty|still) )';

/** Each pair is the wording that asks for warmer, and the one that asks for cooler. The first pair that fits counts. */
const WORDINGS: [RegExp, RegExp][] = [
  [
    new RegExp(`\\b${WARDS_OFF}\\b[^,.;]*\\b(?:too (?:cold|cool|chilly)|(?:get|go) (?:cold|chilly)|overcool|freez)`),
    new RegExp(`\\b${WARDS_OFF}\\b[^,.;]*\\b(?:too (?:hot|warm)|get (?:hot|stuffy)|overheat)`),
  ],
  [/(?:\bnot|n'?t)\b[^,.;]*\b(?:warm|hot) enough/, /(?:\bnot|n'?t)\b[^,.;]*\b(?:cool|cold) enough/],
  [/(?<!(?:not|n't) )\btoo (?:cold|cool|chilly)\b/, /(?<!(?:not|n't) )\btoo (?:hot|warm)\b/],
];

/** The same, for a note that denies nothing. */
const PLAIN_WORDINGS: [RegExp, RegExp][] = [
  [
    /\b(?:keep|kept|have|likes?|wants?|needs?)\b(?! getting| feeling)[^,.;]*\bwarm\b/,
    /\b(?:keep|kept|have|likes?|wants?|needs?)\b(?! getting| feeling)[^,.;]*\bcool\b|\b(?:keep|kept)\b[^,.;]*\bcold\b(?! out)/,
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
  /\b(?:up|raise|increase|higher)\b| \+\d/,
  /\b(?:down|lower|drop|reduce|decrease)\b| -\d/,
];
/** A remark on what has happened, or a note on the plant, may use such words either way. */
const REPORTS = /\b(?:was|were|went|gone|has|been|left|stuck|is on|if|unless|when|until it|outside)\b/;

/** The directions that the words of a `plain` text leave open. */
export function directions(text: string, hasAmount: boolean): Direction[] {
  const isPlain = !DENIES.test(text) && !REPORTS.test(text);
  const isBy = hasAmount && !/\b(?:a\/?c|air[ -]?con\w*|cooling|warm|cool|cold|hot)/.test(text);
  const pairs = [...WORDINGS, ...(isPlain ? PLAIN_WORDINGS : []), ...(isPlain && isBy ? [BY_AMOUNT] : [])];
  const worded = pairs.map((pair) => pair.map((pattern) => pattern.test(text))).find((fits) => fits.includes(true));
  const isWish = WISH.test(text);
  const [warmer, cooler] = worded ?? [
    FEELS_COLD.test(text) || (isWish && /warm|\bpre-?heat/.test(text)),
    FEELS_HOT.test(text) || (isWish && /cool|colder/.test(text)),
  ];
  const isOpen = warmer === cooler || (!worded && TURNS_ROUND.test(text));
  return isOpen ? ['warmer', 'cooler'] : [warmer ? 'warmer' : 'cooler'];
}
