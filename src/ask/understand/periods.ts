import { DateTime } from 'luxon';
import { dateOf, findDays } from '../../language/days.ts';
import { findHours } from '../../language/hours.ts';
import { type Mention, MONTHS, mentionOf, without } from '../../language/words.ts';

/** A span of the past. A moment stands for the quarter of an hour that starts at it. */
export type Period = { from: DateTime; to: DateTime; isMoment?: boolean };
type Found = Mention & Period;
type Unit = 'second' | 'minute' | 'hour' | 'day' | 'week' | 'month' | 'year';

export const TIME_UNIT =
  '(?:m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:ee)?ks?|s(?:ec(?:ond)?s?)?|months?|y(?:ea)?rs?)';
const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
const DATE = /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b|\d-\d\d-\d|\d\/\d|\d(?:st|nd|rd|th)\b/;
const PARTS: Record<string, [number, number]> = {
  morning: [6, 12],
  afternoon: [12, 18],
  evening: [18, 24],
  night: [18, 30],
};

export function unitOf(typed: string): Unit {
  const units: Record<string, Unit> = { s: 'second', m: 'minute', h: 'hour', d: 'day', w: 'week', y: 'year' };
  return typed.startsWith('mo') ? 'month' : (units[typed.charAt(0)] ?? 'hour');
}

function whole(within: DateTime, unit: Unit): Period {
  return { from: within.startOf(unit), to: within.startOf(unit).plus({ [unit]: 1 }) };
}

export function moment(from: DateTime): Period {
  return { from, to: from.plus({ minutes: 15 }), isMoment: true };
}

function partOf(day: DateTime, part: string): Period {
  const [from, to] = (PARTS[part] ?? [0, 24]).map((hour) =>
    day
      .startOf('day')
      .plus({ days: Math.floor(hour / 24) })
      .set({ hour: hour % 24 }),
  );
  return { from: from ?? day, to: to ?? day };
}

function weekend(now: DateTime, isLast: boolean): Period {
  const saturday = now.startOf('week').plus({ days: now.weekday >= 6 && !isLast ? 5 : -2 });
  return { from: saturday, to: saturday.plus({ days: 2 }) };
}

const PHRASES: [string, (now: DateTime, groups: string[]) => Period][] = [
  [
    '(?:this|the same) time (yesterday|last week)',
    (now, [day]) => moment(now.minus({ days: day === 'yesterday' ? 1 : 7 })),
  ],
  ['(?:the )?day before yesterday', (now) => whole(now.minus({ days: 2 }), 'day')],
  ['(?:the )?(week|month) before(?: last)?', (now, [unit = '']) => whole(now.minus({ [unit]: 2 }), unitOf(unit))],
  ['(?:last |over ?|(?:during|in|through) the )night', (now) => partOf(now.minus({ days: 1 }), 'night')],
  ['(last )?week ?end', (now, [last]) => weekend(now, last !== undefined)],
  [
    `(\\d+(?:\\.\\d+)?|an?) ?(${TIME_UNIT}) ago`,
    (now, [count, typed = '']) => {
      const then = now.minus({ [unitOf(typed)]: Number(count) || 1 });
      return /^(?:h|m(?!o))/.test(typed) ? moment(then) : whole(then, 'day');
    },
  ],
  [
    `(?:(?:last|past|previous|prior) )?(?<![\\w.-])(\\d+(?:\\.\\d+)?) ?-?(${TIME_UNIT})(?! ?/)`,
    (now, [count, unit = '']) => ({ from: now.minus({ [unitOf(unit)]: Number(count) }), to: now }),
  ],
  [
    '(?:the last|past|last(?= hour| day)) (hour|day|week|month|year)',
    (now, [unit = '']) => ({ from: now.minus({ [unit]: 1 }), to: now }),
  ],
  [
    '(?:last|previous|prior) (week|wk|month|year)',
    (now, [unit = '']) => whole(now.minus({ [unitOf(unit)]: 1 }), unitOf(unit)),
  ],
  [
    '(?:this|the|current) (week|wk|month|year)|(week|month|year) to date',
    (now, [a, b]) => whole(now, unitOf(a ?? b ?? '')),
  ],
  ['(?:this|the) (morning|afternoon|evening)', (now, [part = '']) => partOf(now, part)],
  [
    "(today|yesterday|yday)(?:'?s)?(?: (morning|afternoon|evening|night))?",
    (now, [day, part = '']) => partOf(now.minus({ days: day === 'today' ? 0 : 1 }), part),
  ],
  [
    "(last )?(mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|(?:(?<=on |last )sat|satur)|(?<=on |last )sun|sun(?=day))(?:day)?(?:'?s)?(?: (morning|afternoon|evening|night))?",
    (now, [last, day = '', part = '']) => {
      const back = (now.weekday + 6 - WEEKDAYS.indexOf(day.slice(0, 3))) % 7;
      return partOf(now.minus({ days: back === 0 && last ? 7 : back }), part);
    },
  ],
  [
    `(?<=(?:in|for|during|of|since|than|vs|and|with|last) )(?<!\\d\\w* of )(${MONTHS.join('|')})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?(?! \\d)`,
    (now, [name = '']) => whole(now.minus({ months: (now.month + 11 - MONTHS.indexOf(name)) % 12 }), 'month'),
  ],
  ['recently|lately', (now) => ({ from: now.minus({ days: 1 }), to: now })],
];
const PATTERNS = PHRASES.map(([pattern, resolve]) => [new RegExp(`\\b(?:${pattern})\\b`, 'g'), resolve] as const);

/** The spans of the past that a tidied text names, and the text with them blotted out. `doubt` is about a date. */
export function findPeriods(text: string, now: DateTime): { periods: Period[]; rest: string; doubt?: string } {
  let found: Found[] = [];
  for (const [pattern, resolve] of PATTERNS) {
    for (const match of without(text, found).matchAll(pattern)) {
      found.push({ ...mentionOf(match), ...resolve(now, match.slice(1)) });
    }
  }
  const hours = clockTimes(without(text, found));
  const undated = without(text, [...found, ...hours]);
  const dates = DATE.test(undated) ? findDays(undated, dateOf(now)) : [];
  for (const { start, end, first, last } of dates.filter((date) => DATE.test(text.slice(date.start, date.end)))) {
    const local = (day: DateTime): DateTime => day.setZone(now.zone, { keepLocalTime: true });
    const isOrdinal = /^(?:the )?\d+\w\w$/.test(text.slice(start, end));
    const back =
      local(first) <= now || /\d{4}/.test(text.slice(start, end)) ? {} : isOrdinal ? { months: 1 } : { years: 1 };
    found.push({ start, end, from: local(first).minus(back), to: local(last).minus(back).plus({ days: 1 }) });
  }
  const rest = without(text, [...found, ...hours]);
  found.sort((a, b) => a.start - b.start);

  const [a, b] = found;
  const opener = (mention: Mention): string => text.slice(0, mention.start + 6);
  if (
    a &&
    b &&
    (/^ (?:to|until|through|-) $/.test(text.slice(a.end, b.start)) ? /\bfrom / : /(?<!difference )\bbetween /).test(
      text.slice(0, a.start).slice(-12),
    )
  ) {
    found = [{ ...a, to: b.to }];
  }
  const [first, second] = hours;
  if (first) {
    const on = (day: DateTime, { minutes }: typeof first): DateTime =>
      day.startOf('day').set({ hour: Math.floor(minutes / 60), minute: minutes % 60 });
    const days =
      found.length > 0 ? found.map(({ from }) => from) : [on(now, first) > now ? now.minus({ days: 1 }) : now];
    found = days.map((day) => {
      const isSmallHours = a !== undefined && a.to.day !== a.from.day && a.from.hour > 0 && first.minutes < 720;
      const from = on(day.plus({ days: isSmallHours ? 1 : 0 }), first);
      const to = second && on(from.plus({ days: second.minutes > first.minutes ? 0 : 1 }), second);
      return {
        start: Math.min(first.start, a?.start ?? first.start),
        end: first.end,
        ...(to ? { from, to } : moment(from)),
      };
    });
  }
  const periods = found.map((each): Period => {
    if (/\bsince (?:the )?.{0,6}$/.test(opener(each))) return { from: each.from, to: now };
    return { from: each.from, to: DateTime.min(each.to, now), isMoment: each.isMoment };
  });
  return { periods, rest, doubt: dates.find(({ doubt }) => doubt?.includes('/'))?.doubt };
}

/** Only those written as times: in "at 22" and "room 1030" a number is something else. */
export function clockTimes(text: string): ReturnType<typeof findHours> {
  return findHours(text).filter((hour, index, all) =>
    [hour, ...(hour.isEnd && all[index - 1]?.end === hour.end ? all.slice(index - 1, index) : [])].some(
      ({ start, end }) => /\d ?[ap]\.?m\b|\d:\d\d|noon|midday|midnight|clock/.test(text.slice(start, end)),
    ),
  );
}
