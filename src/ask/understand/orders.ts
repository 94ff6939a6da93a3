// Reads what an order asks for, apart from what it is about: the value.
import { standardUnit } from '../../core/units.ts';
import { type Mention, mentionOf } from '../../language/words.ts';
import { CHANGE_VERBS } from './clauses.ts';

/** `by` is the sign of a step from the present value. A `unit` of `deg` names no scale. */
export type Amount = Mention & { value: number; unit?: string; by?: 1 | -1; isTarget: boolean; isMarked: boolean };

const NUMBER =
  /(?<![\p{L}\d_.]|[\p{L}\d]-)([+-]?\d+(?:[.,]\d{1,2}(?!\d)|\.\d+)?)(?![\d_]|\.[a-z\d])(?: ?(°|deg(?:ree)?s?(?![a-bd-eg-z])))?(?: ?(%|(?:percent|pct|celsius|centigrade|fahrenheit|c|f|k|[km]?w|amps?|a(?! (?:bit|little|while))|v|volts?|hz|k?pa|bar|ppm|rpm|kvar)\b))?(?!\p{L})/gu;
const UNITS: Record<string, string> = {
  percent: '%',
  pct: '%',
  amp: 'A',
  amps: 'A',
  volt: 'V',
  volts: 'V',
  centigrade: 'degC',
  mw: 'MW',
};
const UP =
  /\b(?:raise|increase|up|bump|boost|warmer|hotter|higher|faster|more|add|plus|lift|warm|less (?:cold|chilly))\b/;
const DOWN =
  /\b(?:lower|decrease|reduce|down|drop|cooler|colder|slow|slower|less|cut|trim|minus|cool|off|more (?:cold|chilly))\b/;
export const POLITE =
  /^(?:(?:hi|hey|ok|okay|so|now|and|please|pls|plz|just|kindly|go ahead and|let'?s|(?:can|could|would|will) (?:you|u|we)|(?:i|we)(?: want|'d like| would like| need)(?: you)?(?: to)?),? )+/;
const QUESTION =
  /^(?:what|whats|why|who|how|which|when|where|am|is|are|was|were|did|does|do|has|have|had|any|can|could|may|should|shall|would|will|show|tell|list|check|give me|compare|find)\b|\b(?:what|why|who|whether|did|was|were|which)\b/;

/** A word or two in brackets are no reason, but a unit, a place or a day. */
const REASON =
  /(?:,? (?:because|cos|coz|since|so that|as (?=\w+ )(?!it was))|, ?(?:we|they|it'?s|it is|there|i'?m|people))\b.*$| \([^ )]+ [^ )]+ [^)]+\)\W*$/;

/** Each number that may be the value. One that `isMarked`, by a unit or by "to", can be nothing else. */
export function amountsIn(text: string): Amount[] {
  return [...text.matchAll(NUMBER)].map((match) => {
    const [, digits = '', degrees, name] = match;
    const mention = mentionOf(match);
    const [before, after] = [text.slice(0, mention.start), text.slice(mention.end)];
    const unit = name === undefined ? degrees && 'deg' : (UNITS[name] ?? standardUnit(name));
    const isTarget = /(?:\b(?:to|at)|^(?:put|pop|stick) .* on|[=:]) ?(?:about |around )?$/.test(before);
    const [isUp, isDown] = [UP.test(text), DOWN.test(text)];
    const isStep = !isTarget && (isUp || isDown || /\bby $/.test(before) || digits.startsWith('+'));
    const sign =
      digits.startsWith('+') || (isUp && !isDown) || (isUp && /\b(?:cool|off)\b/.test(text) && /\bup\b/.test(text))
        ? 1
        : isDown && (!isUp || /\bdown\b/.test(text))
          ? -1
          : undefined;
    const isMarked =
      isTarget ||
      unit !== undefined ||
      /\b(?:by|up|down) $/.test(before) ||
      /[.,+-]/.test(digits) ||
      /^ (?:warmer|cooler|higher|lower|more)/.test(after);
    const value = Number(digits.replace(',', '.'));
    return {
      ...mention,
      value: isStep && sign === undefined ? Number.NaN : value,
      unit,
      by: isStep ? (sign ?? 1) : undefined,
      isTarget,
      isMarked,
    };
  });
}

/** "Open" and "close" depend on what the point's name says that true is. */
export function switchIn(text: string): boolean | 'open' | 'close' | undefined {
  const isOn =
    /\b(?:turn|switch|put|power|set)\b.*\bon\b(?! (?:the|floor|level))|\b(?:turn|switch|put|power) on\b|\bon\W*$|\bon (?=¤|please|pls|now|in\b)|^(?:enable|start|activate|fire up|run)\b|\btrue\b/.test(
      text,
    );
  const isOff = /\boff\b|^(?:disable|stop|kill|deactivate|shut ?down|shut\b.*\bdown|cut(?!.* in\W*$))\b|\bfalse\b/.test(
    text,
  );
  if (isOff)
    return /\bon\b.*\boff\b.*\bon\b|\boff (?:and|then) (?:back )?on\b|\bon (?:and|then) off\b/.test(text)
      ? undefined
      : false;
  return isOn || (/^(?:open|trip)\b/.test(text) ? 'open' : /^(?:close|shut)\b/.test(text) ? 'close' : undefined);
}

/** The order without its courtesies, or undefined where the words ask or tell and do not order. */
export function asOrder(text: string): string | undefined {
  // A reason that holds a number may say for how long, so it stays, and leads to a question.
  const bare = text.replace(POLITE, '').replace(REASON, (reason) => (/\d/.test(reason) ? reason : ''));
  const isVerbLed = new RegExp(`^(?:${CHANGE_VERBS}|activate|deactivate|fire up|trip)\\b(?! me\\b)`).test(bare);
  if (isVerbLed && !/\b(?:what|why|who|which)\b/.test(bare)) return bare;
  const tells =
    /\b(?:is|are|it'?s|reads?|says?|shows?|showing|got|went|hit|stuck|keeps|someone|somebody)\b|^(?:i|we|he|she|they) (?:\w+ )?(?:set|turned|put|changed)\b/.test(
      bare,
    );
  const isReport =
    /\b(?:(?:at|now|still|only) -?\d|again\b)/.test(bare) &&
    bare === text &&
    !/\b(?:please|pls|for|until|should)\b/.test(bare);
  return QUESTION.test(bare) || tells || isReport || (bare === text && text.endsWith('?')) ? undefined : bare;
}
