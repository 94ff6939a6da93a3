import type { ParsedComponents } from 'chrono-node';
import { casual } from 'chrono-node/en';
import { DateTime } from 'luxon';
import { type Mention, mentionOf, without } from './words.ts';

/** Calendar days, each as its midnight in UTC, so that no clock change comes into counting them. */
export type Days = Mention & { first: DateTime; last: DateTime; doubt?: string };

type Span = [first: DateTime, last?: DateTime];

/** A date with no year that is further ahead than this has just gone by. */
const MOST_DAYS_AHEAD = 300;
const WEEKDAY = '(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?';
/** Where a range joins two whole dates. In "24-28 Dec" and "2027-01-31" it does not. */
const JOINT = /(?<!\d(?:st|nd|rd|th)? ?)(?:\b(?:to|until|through)\b|-)|(?:\b(?:to|until|through)\b|-)(?! ?\d)/g;

/** chrono-node takes "from 24 Dec" for an hour and drops it, "the day" for tomorrow, and the sun for Sunday. */
const MISLEADING =
  /\b(?:from|at)(?= \d)|(?<!\bin )\b(?:the|a|half|all|\d+) days?\b|\b(?:the|of|in|full|direct|low) sun\b|\bsun (?=is|has|comes|shin|beat|on the)|\b(?:the )?(?:last )?week(?= (?:of|commencing|starting|beginning))|\bsat (?=in the|by|here|there|with|near)/g;

const WEEK_OF = /\b(?:week (?:of|commencing|starting|beginning)|w\/c) (?:the )?$/;

/** What chrono-node does not read, or reads as one day where several are meant. */
const PHRASES: [RegExp, (today: DateTime, match: RegExpExecArray) => Span][] = [
  [/\b(?:the )?day after tomorrow\b/g, (today) => [today.plus({ days: 2 })]],
  [/\b(?:christmas|xmas) (eve|day)\b/g, (today, [, which]) => [annual(today, 12, which === 'eve' ? 24 : 25)]],
  [
    /\bbetween (?:christmas|xmas) and (?:the )?new year\b(?!'?s (?:eve|day))/g,
    (today) => [annual(today, 12, 31).set({ day: 26 }), annual(today, 12, 31)],
  ],
  [/\bboxing day\b/g, (today) => [annual(today, 12, 26)]],
  [/\bnew year'?s (eve|day)\b/g, (today, [, which]) => [which === 'eve' ? annual(today, 12, 31) : annual(today, 1, 1)]],
  [
    new RegExp(
      `(?<!${WEEKDAY},? (?:of )?)\\b(this|next|last|the|all) week(end)?\\b(?! (?:of|commencing|starting|beginning))|\\bweek(end)\\b`,
      'g',
    ),
    (today, [, which, end, bareEnd]) => {
      const monday = today.startOf('week').plus({ weeks: which === 'next' ? 1 : which === 'last' ? -1 : 0 });
      return [monday.plus({ days: (end ?? bareEnd) ? 5 : 0 }), monday.plus({ days: 6 })];
    },
  ],
];

/** The calendar day of a local time. */
export function dateOf(local: DateTime): DateTime {
  return DateTime.utc(local.year, local.month, local.day);
}

function annual(today: DateTime, month: number, day: number): DateTime {
  const date = today.set({ month, day });
  return date < today ? date.plus({ years: 1 }) : date;
}

/** The days that a `plain` text names, in its order. Blot out its hours first. `today` is a midnight in UTC. */
export function findDays(text: string, today: DateTime): Days[] {
  const found: Days[] = [];
  for (const [pattern, resolve] of PHRASES) {
    for (const match of without(text, found).matchAll(pattern)) {
      const [first, last = first] = resolve(today, match);
      found.push({ ...mentionOf(match), first, last });
    }
  }
  // Each keeps its length.
  const rest = without(text, found)
    .replace(/\b(tue|wed)s\b/g, '$1 ')
    .replace(MISLEADING, (words) => ' '.repeat(words.length))
    .replace(/(?<=\d(?:st|nd|rd|th)? )(?:until|through)(?= \d)/g, (word) => 'to'.padEnd(word.length))
    .replace(JOINT, (joint) => '¤'.repeat(joint.length));
  found.push(...dates(rest, today));
  return withOrdinals(without(text, found), found, today)
    .map((days) =>
      WEEK_OF.test(text.slice(0, days.start)) ? { ...days, last: days.first.startOf('week').plus({ days: 6 }) } : days,
    )
    .sort((a, b) => a.start - b.start);
}

function dates(text: string, today: DateTime): Days[] {
  // chrono-node counts in the host's zone, so it is given today's date there, and only dates are taken back.
  const reference = new Date(today.year, today.month - 1, today.day, 12);
  const dayOf = (parts: ParsedComponents): DateTime =>
    DateTime.utc(parts.get('year') ?? 0, parts.get('month') ?? 0, parts.get('day') ?? 0);
  return casual.parse(text, reference, { forwardDate: true }).flatMap(({ index, text: words, start, end }) => {
    const isDate = start.isCertain('day');
    if (start.isCertain('hour') || !(isDate || start.isCertain('weekday')) || /month|year/.test(words)) return [];
    const [first, last] = [dayOf(start), dayOf(end ?? start)];
    const isGone = !start.isCertain('year') && first.diff(today).as('days') > MOST_DAYS_AHEAD;
    const back = (day: DateTime): DateTime =>
      /\b(?:last|past)\b/.test(words) && day >= today
        ? day.minus({ weeks: 1 })
        : isGone
          ? day.minus({ years: 1 })
          : day;
    const [, a, b] = /(?<![\d/.-])(\d\d?)[/.-](\d\d?)\b(?! ?[a-z]{3})/.exec(words) ?? [];
    const weekday = start.isCertain('weekday') ? start.get('weekday') : first.weekday % 7;
    const doubt =
      Number(a) <= 12 && Number(b) <= 12 && Number(a) !== Number(b) && !/[a-z]{3} ?\d+-/.test(words)
        ? `${a}/${b} could have the day or the month first; name the month`
        : isDate && weekday !== first.weekday % 7
          ? `"${words}" is a ${back(first).toFormat('cccc', { locale: 'en' })}`
          : undefined;
    return { start: index, end: index + words.length, first: back(first), last: back(last), doubt };
  });
}

/** "The 17th" is the next one. In "24 and 25 Dec" or "Dec 24 and 25", a number takes its neighbour's month. */
function withOrdinals(text: string, named: Days[], today: DateTime): Days[] {
  const found = [...named];
  for (const match of text.matchAll(/(?<![\d.:])(?:the )?(\d\d?)(st|nd|rd|th)?\b(?! (?:floor|shift|time|people))/g)) {
    const { start, end } = mentionOf(match);
    const day = Number(match[1]);
    const ahead = named.find(
      (date) =>
        date.start > end && /^(?:,? (?:the )?\d+\w*)*,? ?(?:and|&|,) (?:the )?$/.test(text.slice(end, date.start)),
    );
    const behind = found.findLast((date) => date.end <= start);
    const gap = behind && text.slice(behind.end, start);
    const isListed = ahead !== undefined || /^(?:,|,? and| &) $/.test(gap ?? '');
    if (!match[2] && !(isListed && /^(?:$|[,.;]| (?:and|&|for)\b)/.test(text.slice(end)))) continue;
    const isItsWeekday = behind !== undefined && /^,? ?$/.test(gap ?? '') && !/^, /.test(gap ?? '');
    const from = ahead ? ahead.first.startOf('month') : (behind?.first ?? today);
    const date = [0, 1, 2]
      .map((months) => from.startOf('month').plus({ months, days: day - 1 }))
      .find((each) => each.day === day && each >= from);
    if (!date) continue;
    const doubt =
      isItsWeekday && date.weekday !== behind.first.weekday
        ? `the ${match[1]}${match[2]} is a ${date.toFormat('cccc', { locale: 'en' })}`
        : undefined;
    if (isItsWeekday) found.splice(found.indexOf(behind), 1);
    found.push({ start: isItsWeekday ? behind.start : start, end, first: date, last: date, doubt });
  }
  return found;
}
