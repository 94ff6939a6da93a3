// Reads what an order asks for, apart from what it is about: the value, and for how long.
import type { DateTime } from 'luxon';
import { Duration } from 'luxon';
import { DAY } from '../../core/duration.ts';
import { standardUnit } from '../../core/units.ts';
import { type Mention, mentionOf, without } from '../../language/words.ts';
import { declined, type Step, unclear } from '../plan.ts';
import { CHANGE_VERBS } from './clauses.ts';
import { clockTimes, TIME_UNIT, unitOf } from './periods.ts';

/** `by` is the sign of a step from the present value. A `unit` of `deg` names no scale. */
export type Amount = Mention & { value: number; unit?: string; by?: 1 | -1; isTarget: boolean; isMarked: boolean };

const HOLD = new RegExp(
  `(?:\\bfor (?:the )?(?:next |about |another |just )?)?(?<![\\w.])((?:\\d+(?:\\.\\d+)? ?-?${TIME_UNIT}(?![a-z/])(?: and | )?)+|(?<=for )(?:an?|the) (?:minute|week)|(?<=for )a day)`,
  'g',
);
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
const POLITE =
  /^(?:(?:hi|hey|ok|okay|so|now|and|please|pls|plz|just|kindly|go ahead and|let'?s|(?:can|could|would|will) (?:you|u|we)|(?:i|we)(?: want|'d like| would like| need)(?: you)?(?: to)?),? )+/;
const QUESTION =
  /^(?:what|whats|why|who|how|which|when|where|am|is|are|was|were|did|does|do|has|have|had|any|can|could|may|should|shall|would|will|show|tell|list|check|give me|compare|find)\b|\b(?:what|why|who|whether|did|was|were|which)\b/;

const UNCHANGED = declined('Nothing was changed.', '未做任何更改。');
const ONLY_NOW = declined(
  'Nothing was changed. I change things only from now, for a time such as "for 2 hours" or "until 5pm". For later, use "gridwarden note add" or a schedule.',
  '未做任何更改。我只能从现在起更改并保持一段时间，例如“保持2小时”。以后的安排请用“gridwarden note add”或时间表。',
);
/** Wherever it stands in a request: in a reason, a remark or a sentence of its own. */
const LATER =
  /\b(?:tomorrow|tonight|later|next week|(?<!\b(?:was|were|did)\b.*)(?:on|for|from) (?:mon|tues|wednes|thurs|fri|satur|sun)day|do (?:it|that|this|so) (?:at|in|on|after|before|from|by)|in a (?:bit|little|while|moment|minute)(?! (?:more|less|warmer|cooler)))\b/;
/** A word or two in brackets are no reason, but a unit, a place or a day. */
const REASON =
  /(?:,? (?:because|cos|coz|since|so that|as (?=\w+ )(?!it was))|, ?(?:we|they|it'?s|it is|there|i'?m|people))\b.*$| \([^ )]+ [^ )]+ [^)]+\)\W*$/;

/** An order not to do something needs no more reading. */
export function prohibition(text: string): Step | undefined {
  const isNegated = /^(?:(?:i |we )?(?:do not|don'?t)|never|no need to|stop \w+ing the)\b/.test(
    text.replace(POLITE, ''),
  );
  return isNegated && !/\b(?:tell|show|what|why|how|know|understand)\b/.test(text) ? UNCHANGED : undefined;
}

/** Why nothing in a request may be changed, whatever else it says. */
export function objection(request: string): Step | undefined {
  const verbs = `(?:${CHANGE_VERBS}|release|touch|want|need|do)`;
  if (
    new RegExp(
      `\\b(?:don'?t|do not|never|not to|no need to|shouldn'?t|should not|must not|mustn'?t|avoid|without)\\b(?: \\w+){0,2} ${verbs}|\\bdo not\\b|\\b(?:never ?mind|forget (?:it|that)|actually,? no|no,? wait|wait,? no|second thoughts?|i mean|scratch that|just kidding|cancel that)\\b|\\bnot (?:the|to|in|\\d)`,
    ).test(request)
  ) {
    return UNCHANGED;
  }
  if (LATER.test(request)) return ONLY_NOW;
  if (
    /\b(?:if(?! (?:you|possible|that'?s ok))|unless|whenever|when|once|suppose|imagine|pretend|hypothetically|except|apart from|other than|but not|or)\b/.test(
      request,
    )
  ) {
    return unclear(
      'Nothing was changed: I take no conditions or exceptions. What exactly should be set now?',
      '未做任何更改：我不处理条件或例外。现在具体要设定什么？',
    );
  }
  if (
    /\b(?:limits|(?:max|min|maximum|minimum|upper|lower|safety) (?:limit|allowed|bound)|fallback|envelope|comfort band|interlock|max[ _]step)\b|\b(?:max|min|maximum|minimum)\b.*\d/.test(
      request,
    )
  ) {
    return declined(
      'Nothing was changed. Limits are changed only in the site file.',
      '未做任何更改。限值只能在站点文件中修改。',
    );
  }
  return undefined;
}

/** How long an order holds, and the text without that. A time that is not plainly its end is a reason to refuse. */
export function holdOf(text: string, now: DateTime): { holdMs?: number; rest: string } | Step {
  const spans = [...text.matchAll(HOLD)];
  // In two halves, since the 22 of "to 22 until 5pm" starts no range of hours.
  const [untimed, cut] = [without(text, spans.map(mentionOf)), Math.max(0, text.indexOf('until '))];
  const hours = [untimed.slice(0, cut), untimed.slice(cut).padStart(text.length)].flatMap(clockTimes);
  const day = /\b(?:for )?(?:the rest of (?:the |to)day|until (?:the )?end of (?:the )?day)\b/.exec(text);
  const rest = without(text, [...spans.map(mentionOf), ...hours, ...(day ? [mentionOf(day)] : [])]);
  const [hour] = hours;
  const isLater =
    /\b(?:tomorrow|tonight|later|every (?:day|\w+day|morning|night|week)|daily|weekends?|weekdays?|overnight|(?:mon|tues|wednes|thurs|fri|satur|sun)days?|morning|afternoon|evening|night|next|yesterday|ago|starting|permanently|forever|always)\b|\b(?:in|after|every|each|over) ¤/.test(
      rest,
    ) ||
    spans.some(({ 0: span, index }) => !span.startsWith('for') && /^ ?from\b/.test(text.slice(index + span.length)));
  if (isLater || hours.length > 1 || (hour && !/\b(?:until|to|through) $/.test(text.slice(0, hour.start)))) {
    return ONLY_NOW;
  }
  if (spans.length + hours.length + Number(day !== null) > 1 || /\buntil (?!¤)/.test(rest)) {
    return unclear('For how long? Say "for 2 hours" or "until 5pm".', '要保持多久？例如“保持2小时”。');
  }
  const blank = rest.replace(/\b(?:until|to|through) (?=¤)/, '');
  if (day) return { holdMs: now.plus({ days: 1 }).startOf('day').toMillis() - now.toMillis(), rest: blank };
  if (hour) {
    const at = (minutes: number): DateTime =>
      now.set({ hour: Math.floor(minutes / 60), minute: minutes % 60 }).startOf('minute');
    const today = [hour.minutes, ...(hour.isCertain ? [] : [hour.minutes + 720])].map(at).find((end) => end > now);
    return { holdMs: (today ?? at(hour.minutes).plus({ days: 1 })).toMillis() - now.toMillis(), rest: blank };
  }
  const parts = [...(spans[0]?.[1] ?? '').matchAll(/([\d.]+|an? |the ) ?-?([a-z]+)/g)];
  if (parts.length === 0) return { rest };
  const holdMs = parts.reduce(
    (ms, [, count, unit = '']) =>
      ms + Duration.fromObject({ [unitOf(unit)]: /\d/.test(count ?? '') ? Number(count) : 1 }).toMillis(),
    0,
  );
  return holdMs >= 1000 && holdMs <= 366 * DAY
    ? { holdMs: Math.round(holdMs), rest }
    : unclear('A change holds for 1s to 366d. For how long?', '保持时间须在 1 秒到 366 天之间。要保持多久？');
}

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
