import type { DateTime } from 'luxon';
import { DAY, HOUR, MINUTE } from '../core/duration.ts';
import type { Span } from '../core/schedule.ts';
import { type Days, findDays } from '../language/days.ts';
import { findHours, type Hour } from '../language/hours.ts';
import { mentionOf, without } from '../language/words.ts';
import { NotUnderstood } from './note.ts';

/** What a note says of time, before any default fills the gaps. */
export type When = {
  hasTime: boolean;
  days: Days[];
  /** The days are named only by their end, after this word: "until Monday". */
  endsBy?: string;
  /** The hours bound the whole run of days, and not each day. */
  isUnbroken: boolean;
  from?: Hour;
  until?: Hour;
  part?: Span;
  /** Minutes from the usual opening or closing: "an hour early" is -60. */
  offset?: number;
  /** The days are named as whole weeks. */
  isWorkingDays: boolean;
  lastsMs?: number;
  startsInMs?: number;
  /** The text, with all of that blotted out. */
  rest: string;
};

const PARTS: Record<string, [from: number, to: number]> = {
  morning: [6, 12],
  'before lunch': [6, 12],
  'until lunch': [6, 12],
  'after lunch': [13, 18],
  lunch: [12, 14],
  afternoon: [12, 18],
  evening: [18, 22],
  overnight: [18, 30],
  tonight: [18, 24],
  night: [18, 24],
  am: [6, 12],
  pm: [12, 18],
};
const PART = new RegExp(
  `(?<!good |^(?=\\w+(?: all)?[,!])|(?:\\d|\\bi) (?=[ap]m))\\b(${Object.keys(PARTS).join('|')})(?: ?time|s)?\\b`,
  'g',
);
const LENGTH =
  /\b(?:(in|for|next) )?(?:the next |about )?(\d+(?:\.\d+)?|an?)[ -]?(min(?:ute)?|h(?:ou)?r|(?<=(?:for|next|in) \d)h|day|week)s?\b( ago)?/g;
const UNITS: Record<string, number> = { m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };
const ENDS =
  /(?:\b(until|through|to|(?:re-?open\w*|open again|resum\w+|back|return\w*)(?: in)?(?: on)?)|-)(?: (?:the|end|of|and|including|next|this|on|at)\b|[ ¤])*$/;
const FINISHES = /\b(?:finish\w*|done|out|over|leav\w+)(?: at| by)?(?: about| around)? $/;
const LISTS = /^(?:[ ,&+/¤()]|\b(?:and|or|on|the|also)\b)*$/;
const REPEATS =
  /\b(?:every|each) (?!zone|room|floor)|\b(?:daily|weekly|always|permanently|now on|(?:mon|tues|wednes|thurs|fri|satur|sun|week)days|weekends|mornings|evenings|nights)\b/;
const VAGUE =
  /\b(?:christmas|xmas|easter|thanksgiving|holidays?|month|year|summer|winter|later|soon|some ?time|tb[acd]|january|february|april|june|july|august|september|october|november|december)\b/;
const NO_DATE =
  /\d(?:st|nd|rd|th)? (?:jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)(?:\b|[a-z]+(?:ary|ber|ch|il|st)\b)|\b(?:jan|feb|apr|jun|jul|aug|sep|oct|nov|dec)\w* \d|\d\/\d\d/;

const HISTORY = [
  /\bsince (?:about |first thing|last |this |early )*(?:\d[\d:.]*(?: ?[ap]m)?|\w+day|morning|lunch\w*|week|night)?/g,
  /(?<=\bbeen\b[^,.;]*)\b(?:all|this) (?:morning|afternoon|week)\b/g,
  /(?<=\b(?:was|were)\b[^,.;]*)\b(?:this morning|last (?:night|week))\b(?=.*\b(?:now|today|tomorrow|still)\b)/g,
  /\byesterday(?: morning| afternoon)?\b(?=.*\b(?:now|today|tomorrow|still)\b)/g,
  /\b(?:yesterday|last (?:night|week|year|month|\w+day))\b(?=.*\b(?:so|please|pls|make sure|can (?:we|you))\b)/g,
  // What usually happens is the reason for a note that has a time of its own.
  /(?<=(?:\b(?:is|are|it|they)|'s|¤) )always\b(?:[^,.;]*\b(?:mornings|evenings|nights|\w+days)\b)?(?=.*(?:\d|\bto(?:day|morrow|night)\b))/g,
  /(?<=(?:\d|\bto(?:day|morrow|night)\b).*(?:\b(?:is|are|it|they)|'s) )always\b/g,
  /\b(?:daily|weekly)\b(?=.*(?<!from |starting )\b(?:to(?:day|morrow|night)|this)\b)/g,
];

/** Blots out times that only tell how things were, as in "cold since 8" and "fine yesterday, but too hot now". */
export function withoutHistory(text: string): string {
  return without(
    text,
    HISTORY.flatMap((pattern) => [...text.matchAll(pattern)].map(mentionOf)),
  );
}

/** `text` is `plain`, with its zones and temperatures blotted out. */
export function whenOf(text: string, today: DateTime): When {
  if (/\blast night\b|\bago\b/.test(text)) throw new NotUnderstood('it is about the past');
  const lengths = [...text.matchAll(LENGTH)].filter(
    ([, word, count, unit]) => word ?? (/\d/.test(count ?? '') && unit),
  );
  const inDays = (match: RegExpExecArray): boolean => match[1] === 'in' && /^[dw]/.test(match[3] ?? '');
  const ms = (match: RegExpExecArray | undefined): number | undefined =>
    match && (Number(match[2]) || 1) * (UNITS[match[3]?.[0] ?? ''] ?? 0);
  const spoken = lengths.filter((match) => !inDays(match));
  const after = (match: RegExpExecArray): string => text.slice(mentionOf(match).end);
  const shifted = spoken.find((match) => /^ (?:earl(?:y|ier)|later?|longer)\b/.test(after(match)));
  const timed = spoken.filter((match) => match !== shifted);
  const hours = findHours(without(text, spoken.map(mentionOf)));
  if (hours.length > 1 && /\b(?:moved|postponed|rescheduled|changed) from\b/.test(text)) throw several('times');
  const parts = [...text.matchAll(PART)];
  const undated = without(text, [...spoken.map(mentionOf), ...hours, ...parts.map(mentionOf)]);
  const named = findDays(undated, today);
  const rest = without(undated, named);
  const days = joined(named, undated, hours);
  const hasHours = hours.length + parts.length + spoken.length > 0;
  check(rest, named, days, hasHours);

  const [only] = days;
  const endsBy = only && named.length === 1 ? ENDS.exec(undated.slice(0, only.start))?.[1] : undefined;
  const isRun = only !== undefined && days.length === 1 && named.length === 2;
  // In "until Monday 8am" the hour is an end, though no word before it says so.
  const marked = hours.map((hour, index) => {
    // "Finishing at 3" is an end only after a start.
    if (index > 0 && FINISHES.test(text.slice(0, hour.start))) return { ...hour, isEnd: true };
    const isAfterEnd = (isRun || endsBy !== undefined) && only && hour.start >= only.end && !hours[index + 1]?.isEnd;
    return isAfterEnd && /^(?: at)? $/.test(text.slice(only.end, hour.start)) ? { ...hour, isEnd: true } : hour;
  });
  const [[from, otherFrom], [until, otherUntil]] = [
    marked.filter((hour) => !hour.isEnd),
    marked.filter((hour) => hour.isEnd),
  ];
  if (otherFrom ?? otherUntil) throw several('times');
  const isInside =
    only !== undefined &&
    [...hours, ...parts.map(mentionOf)].some(({ start }) => start > only.start && start < only.end);
  const spans = parts.flatMap(([, name = '']) => PARTS[name] ?? []).map((hour) => 60 * hour);
  return {
    hasTime: hasHours || days.length > 0 || /\b(?:all|the) day\b/.test(rest),
    days,
    endsBy: endsBy === 'to' ? undefined : endsBy,
    isUnbroken: isRun && (isInside || marked.some((hour, index) => hour !== hours[index])),
    from,
    until,
    part: spans.length > 0 ? { start: Math.min(...spans), end: Math.max(...spans) } : undefined,
    offset: shifted && ((after(shifted).startsWith(' earl') ? -1 : 1) * (ms(shifted) ?? 0)) / MINUTE,
    isWorkingDays: /\bweeks?\b/.test(text) && !/\b(?:weekends?|sat|sun)/.test(text),
    lastsMs: ms(timed.find(([, word]) => word !== 'in')),
    startsInMs: ms(timed.find(([, word]) => word === 'in')),
    rest,
  };
}

export function namesHours({ from, until, part, offset }: When): boolean {
  return (from ?? until ?? part ?? offset) !== undefined;
}

/** Two days with "to" between them are one run. */
function joined(named: readonly Days[], text: string, hours: readonly Hour[]): Days[] {
  const runs: Days[] = [];
  for (const days of named) {
    const before = runs.at(-1);
    const gap = text.slice(before?.end, days.start);
    const isRun =
      before !== undefined &&
      ((ENDS.test(gap) &&
        /^(?:[ ,.;¤-]|\b(?:at|from|to|until|through|the|and|including|on|in|we|re-?open\w*|open again|normal hours|resum\w+|back|return\w*)\b)*$/.test(
          gap,
        )) ||
        (gap === ' and ' && text.slice(0, before.start).endsWith('between ')) ||
        (LISTS.test(gap) &&
          !/[a-z,]/.test(gap) &&
          hours.some(({ isEnd, end }) => isEnd && end > before.end && end <= days.start)));
    if (isRun) {
      // "Monday to Friday", said on a Wednesday, does not end before it starts.
      const last = days.last < before.first ? days.last.plus({ weeks: 1 }) : days.last;
      runs[runs.length - 1] = {
        ...before,
        end: days.end,
        last: /open|back|return|resum/.test(gap) && hours.length === 0 ? last.minus({ days: 1 }) : last,
      };
    } else if (before && days.first >= before.first && days.last <= before.last) {
      // "This weekend, on Saturday" narrows it, and "this weekend, Saturday and Sunday" goes on from there.
      runs[runs.length - 1] = days;
    } else if (before && before.first >= days.first && before.last <= days.last && !LISTS.test(gap)) {
      // So does "Saturday is a working day this week".
    } else if (!before || LISTS.test(gap)) runs.push(days);
    else throw several('days');
  }
  return runs;
}

/** What is said of time and was not read must not turn into "now". */
function check(rest: string, named: readonly Days[], days: readonly Days[], hasHours: boolean): void {
  const doubt = named.find((each) => each.doubt)?.doubt;
  if (doubt) throw new NotUnderstood(doubt);
  if (NO_DATE.test(rest) || days.some(({ first, last }) => last < first))
    throw new NotUnderstood('it has a date that cannot be');
  if (/\b(?:moved|postponed|rescheduled|instead of|not) (?:from |on )?¤.*¤/.test(rest) && named.length > 1)
    throw several('days');
  if (REPEATS.test(rest) && !days.some(({ first, last }) => last > first))
    throw new NotUnderstood('what repeats or has no end belongs in the site file; a note needs its days');
  const isOpenEnded = /\buntil (?!(?:\w+ ){0,4}¤|(?:the )?(?:end of|close|closing))/.test(rest);
  if (isOpenEnded || (named.length === 0 && VAGUE.test(rest) && (!hasHours || /month|year/.test(rest))))
    throw new NotUnderstood('it is not clear when; give days or hours, such as "24 Dec to 2 Jan" or "until 18:00"');
}

function several(what: string): NotUnderstood {
  return new NotUnderstood(`it names several ${what} that may mean different things; write one note for each`);
}
