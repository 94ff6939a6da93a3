import { conversion } from '../core/units.ts';
import { type Mention, mentionOf } from './words.ts';

/** A `change` is in kelvins, with no sign. A `reading` is what the writer has seen, and a `target` what they want. */
export type TemperatureMention = Mention & { kind: 'change' | 'reading' | 'target'; c: number; hasUnit: boolean };

const AMOUNT =
  /(?<![\p{L}\d:/.,])(\d{1,3}(?:[.,]\d{1,2})?)(?![\d:/]|\.\d)( ?(?:°|deg(?:ree)?s?\b))?(?: ?(c|f|k|celsius|centigrade|fahrenheit|kelvins?)\b)?/gu;
const LEADS_TO_BARE = /(?<!\d ?(?:am|pm)? )\b(?:at|to|around|about|is|it'?s|only) $/;
const FOLLOWS_OTHER =
  /^(?:\p{L}| ?(?:%|-|to \d|[ap]\.?m\b|h\b|hours?|min|people|jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec))/u;
const SEEN =
  /\b(?:is|it'?s|are|was|reads?|reading|says|shows|showing|only|hit)(?: (?:at|only|about|already|like|over|under|now|still))* $/;

/** No room is kept this cold in °C, or this hot. */
const LEAST_LEVEL = 10;
const MOST_CELSIUS = 50;
/** A lower number with no unit is an hour. */
const LEAST_BARE = 13;

/** The temperatures in a `plain` text, in °C. With no scale named, one above 50 is in °F, and a change is in kelvins. */
export function findTemperatures(text: string): TemperatureMention[] {
  return [...text.matchAll(AMOUNT)].flatMap((match) => {
    const [, digits = '', degrees, scaleName] = match;
    const mention = mentionOf(match);
    const [before, after] = [text.slice(0, mention.start), text.slice(mention.end)];
    const value = Number(digits.replace(',', '.'));
    const hasUnit = degrees !== undefined || scaleName !== undefined;
    const isBy = /\bby $/.test(before);
    if (!hasUnit && (value < LEAST_BARE || !LEADS_TO_BARE.test(before) || FOLLOWS_OTHER.test(after))) return [];
    const isChange =
      isBy || (value < LEAST_LEVEL && !/\b(?:at|to) $/.test(before)) || /^ \w+er\b(?<!after|over)/.test(after);
    const isFahrenheit = scaleName ? scaleName.startsWith('f') : !isChange && value > MOST_CELSIUS;
    const { scale = 1, offset = 0 } = conversion(isFahrenheit ? 'degF' : 'degC', 'degC') ?? {};
    const c = Math.round(10 * (value * scale + (isChange ? 0 : offset))) / 10;
    return { ...mention, kind: isChange ? 'change' : SEEN.test(before) ? 'reading' : 'target', c, hasUnit };
  });
}
