import { type Mention, mentionOf, without } from './words.ts';

/** A time of day in minutes. One that is not `isCertain` is below 12:00, and may mean twelve hours later. */
export type Hour = Mention & { minutes: number; isCertain: boolean; isEnd: boolean };

const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\\b';
const TIME = [
  '(?:half(?: past)?|quarter (?:past|to)) \\d\\d?(?: ?[ap]m)?',
  '(?:12 )?(?:noon|midday|midnight)',
  '(?:[01]\\d|2[0-3])[03]0(?: ?h(?:rs)?)?',
  "\\d\\d?(?:[:.h][0-5]\\d| (?:15|30|45))?(?: ?(?:[ap]\\.?m\\b\\.?|o'? ?clock)|[aph]|-?ish)?",
].join('|');
const OPENS = '(?<![\\p{L}\\d/:]|\\d[.-])';
const CLOSES = `(?![\\p{L}\\d/:%]|[.-]\\d| ?(?:(?:-|to|until|through|and|&) ?\\d\\d?(?:st|nd|rd|th)? )?(?:of )?${MONTH}| (?:people|persons|staff|guests|hours?|hrs?|min\\w*|days?|weeks?)\\b)`;
const NOT_A_DAY = `(?<!(?<!\\d(?:st|nd|rd|th)? (?:of )?)\\b${MONTH}\\.? )`;
const RANGE = new RegExp(
  `${OPENS}${NOT_A_DAY}(${TIME})(?: ?(?:-|to|until|through) ?|(?<=between \\S+(?: [ap]m)?) and )(${TIME})${CLOSES}`,
  'gu',
);
const SINGLE = new RegExp(`(?<![\\p{L}\\d/:]|\\d\\.)(?:${TIME})${CLOSES}`, 'gu');
const LEADS_TO_END =
  /(?:\b(?:until|(?<!(?:moved|changed|postponed|rescheduled|pushed|back|forward) )to|through|before|(?:done|over|finished) by|(?:re-?open\w*|back|ends?|ending)(?: at)?)|-) ?(?:about |around |¤+ (?:at )?)?$/;
const LEADS_TO_HOUR =
  /(?:\b(?:at|from|until|after|before|by|around|about|starts?|starting|(?:moved|changed|postponed|rescheduled|runs?|running) to)|@) ?$/;

/** The times of day in a `plain` text. chrono-node reads none of "at 2", "9-5" and "half past 6". */
export function findHours(text: string): Hour[] {
  const ranges = [...text.matchAll(RANGE)].flatMap((match) => {
    const [from, to] = [read(match[1] ?? ''), read(match[2] ?? '')];
    const { start, end } = mentionOf(match);
    if (!from || !to) return [];
    return [
      { start, end, ...from, isEnd: false },
      { start: end - 1, end, ...to, isEnd: true },
    ];
  });
  const singles = [...without(text, ranges).matchAll(SINGLE)].flatMap((match) => {
    const before = text.slice(0, match.index);
    const time = read(match[0]);
    const isBare = /^[\d. ]+$/.test(match[0]);
    if (!time || (isBare && !LEADS_TO_HOUR.test(before))) return [];
    return { ...mentionOf(match), ...time, isEnd: LEADS_TO_END.test(before.replace(/ - $/, '')) };
  });
  return [...ranges, ...singles].sort((a, b) => a.start - b.start);
}

function read(typed: string): Pick<Hour, 'minutes' | 'isCertain'> | undefined {
  if (/noon|midday|midnight/.test(typed)) return { minutes: typed.endsWith('night') ? 0 : 720, isCertain: true };
  const [, digits = '', rest = '0', half] = /(\d\d?)[:.h ]?(\d\d)?(?: ?([ap])(?![a-ln-z]))?/.exec(typed) ?? [];
  const hour = Number(digits);
  if (hour > (half ? 12 : 24)) return undefined;
  const extra = typed.startsWith('half') ? 30 : typed.startsWith('quarter') ? (typed.includes('to') ? -15 : 15) : 0;
  const isCertain = half !== undefined || hour > 12 || digits.startsWith('0');
  const hours = isCertain && !half ? hour % 24 : (hour % 12) + (half === 'p' ? 12 : 0);
  const period = isCertain ? 1440 : 720;
  return { minutes: (60 * hours + Number(rest) + extra + period) % period, isCertain };
}
