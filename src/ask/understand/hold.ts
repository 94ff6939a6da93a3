import { type DateTime, Duration } from 'luxon';
import { DAY } from '../../core/duration.ts';
import { mentionOf, without } from '../../language/words.ts';
import { type Step, unclear } from '../plan.ts';
import { ONLY_NOW } from './objections.ts';
import { clockTimes, TIME_UNIT, unitOf } from './periods.ts';

const HOLD = new RegExp(
  `(?:\\bfor (?:the )?(?:next |about |another |just )?)?(?<![\\w.])((?:\\d+(?:\\.\\d+)? ?-?${TIME_UNIT}(?![a-z/])(?: and | )?)+|(?<=for )(?:an?|the) (?:minute|week)|(?<=for )a day)`,
  'g',
);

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
