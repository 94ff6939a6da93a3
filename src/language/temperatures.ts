import { conversion } from '../core/units.ts';
import { type Mention, mentionOf } from './words.ts';

/** A `change` is in kelvins, with no sign. A `reading` is what the writer has seen, and a `target` what they want. */
export type TemperatureMention = Mention & {
  kind: 'change' | 'reading' | 'target';
  c: number;
  hasUnit: boolean;
  /** Set on a target that is a bound. */
  bound?: 'least' | 'most';
};

const AMOUNT =
  /(?<![\p{L}\d:/.,])(\d{1,3}(?:[.,]\d{1,2})?)(?![\d:/]|\.\d)( ?(?:°|deg(?:ree)?s?\b))?(?: ?(c|f|k|celsius|centigrade|fahrenheit|kelvins?)\b)?/gu;
const LEADS_TO_BARE =
  /(?<!\d ?(?:am|pm)? )\b(?:at|to|around|about|is|it'?s|only|above|below|under|over|than|least|most|max|min|(?:make|set) (?:the )?¤+) $/;
const FOLLOWS_OTHER =
  /^(?:\p{L}| ?(?:%|-|to \d|[ap]\.?m\b|h\b|hours?|min|people|staff|of\b|(?!thanks|pls|this|unless|always|degrees|tues|thurs|weds)\p{L}{3,}s\b|jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec))/u;
const SEEN =
  /\b(?:is|it'?s|are|was|reads?|reading|says|shows|showing|only|hit)(?: (?:at|only|about|already|like|over|under|above|below|now|still|down to|up to))* $/;
const BOUND =
  /\b(?:(above|over|at least|min(?:imum)?(?: of)?|(?:high|warm|hott)er than|more than|exceed)|below|under|at most|max(?:imum)?(?: of)?|(?:low|cool|cold)er than|less than) $/;
const DENIED = /\b(?:no|not|never|\w+n't)\b[^,.;]*$/;
/** The two ends of "between 21 and 23 degrees" or "68-72 F". */
const RANGE = /(?<![\p{L}\d:/.])(\d\d(?:\.\d)?)(?: ?°? ?[cf]?)(?: ?- ?| to | and )$/u;

/** In "68 -72 F" it is a dash. */
const MINUS = /(?:^|(?<!\d ?°? ?[cf]?) )-$/;

/** No room is kept this cold in °C, or this hot. */
const LEAST_LEVEL = 10;
const MOST_CELSIUS = 50;
/** A lower number with no unit is an hour. */
const LEAST_BARE = 13;

/** The temperatures in a `plain` text, in °C. With no scale named, one above 50 is in °F, and a change is in kelvins. */
export function findTemperatures(text: string): TemperatureMention[] {
  return [...text.matchAll(AMOUNT)].flatMap((match): TemperatureMention | TemperatureMention[] => {
    const [, digits = '', degrees, scaleName] = match;
    const mention = mentionOf(match);
    const [before, after] = [text.slice(0, mention.start), text.slice(mention.end)];
    const value = Number(digits.replace(',', '.'));
    const hasUnit = degrees !== undefined || scaleName !== undefined;
    const isBy = /\bby $/.test(before);
    const isSigned = value < LEAST_LEVEL && / \+$/.test(before) && /^(?:$|[,.!]| please)/.test(after);
    if (isSigned) return { ...mention, kind: 'change', c: value, hasUnit: true };
    if (!hasUnit && (value < LEAST_BARE || !LEADS_TO_BARE.test(before) || FOLLOWS_OTHER.test(after))) return [];
    const isChange =
      isBy ||
      (value < LEAST_LEVEL && !/\b(?:at|to) $/.test(before)) ||
      /^ (?:warm|cool|cold|hott|high|low)er\b/.test(after);
    const isFahrenheit = scaleName ? scaleName.startsWith('f') : !isChange && value > MOST_CELSIUS;
    const { scale = 1, offset = 0 } = conversion(isFahrenheit ? 'degF' : 'degC', 'degC') ?? {};
    const inCelsius = (typed: number): number => Math.round(10 * (typed * scale + (isChange ? 0 : offset))) / 10;
    const isFrost = !isChange && MINUS.test(before);
    const c = inCelsius(isFrost ? -value : value);
    if (isChange || SEEN.test(isFrost ? before.slice(0, -1) : before))
      return { ...mention, kind: isChange ? 'change' : 'reading', c, hasUnit };
    const target = { ...mention, kind: 'target', c, hasUnit } as const;
    const range = RANGE.exec(before);
    if (!range || !hasUnit || /\bfrom $/.test(before.slice(0, range.index)))
      return { ...target, bound: boundOf(before) };
    return [
      { ...target, start: range.index, end: mention.start, c: inCelsius(Number(range[1])), bound: 'least' },
      { ...target, bound: 'most' },
    ];
  });
}

function boundOf(before: string): TemperatureMention['bound'] {
  const match = BOUND.exec(before);
  if (!match) return undefined;
  const isTurned = !/^(?:at|m[ai][xn])/.test(match[0]) && DENIED.test(before);
  return (match[1] !== undefined) !== isTurned ? 'least' : 'most';
}
