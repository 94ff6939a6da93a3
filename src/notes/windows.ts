import type { DateTime } from 'luxon';
import { DAY, MINUTE } from '../core/duration.ts';
import { dateOf } from '../language/days.ts';
import {
  EVENT_MINUTES,
  endOf,
  hoursOn,
  MIDNIGHT,
  opening,
  type Setting,
  startOf,
  UNTIMED_MINUTES,
} from './day-hours.ts';
import { NotUnderstood, type Window } from './note.ts';
import { namesHours, type When } from './when.ts';

const MOST_DAYS_AHEAD = 120;
const MOST_WINDOWS = 31;
const SAYS_NOW = /\b(?:now|still|free|evacuated|empty|gone|left|nobody|no[ -]one|in use|(?:un)?occupied|vacant|off)\b/;

/** `impliesPeople` where a wish for these very hours would be pointless unless someone were there. */
type Timing = { windows: Window[]; impliesPeople: boolean };

type Run = { first: DateTime; last: DateTime };

/** The times that a note covers from now on, with the defaults for what it leaves unsaid. */
export function timingOf(when: When, setting: Setting): Timing {
  const now = setting.now.toMillis();
  const reach = Math.max(
    when.lastsMs ?? 0,
    when.startsInMs ?? 0,
    ...when.days.map(({ last }) => last.toMillis() - now),
  );
  if (reach > MOST_DAYS_AHEAD * DAY) throw tooMuch(`reaches over ${MOST_DAYS_AHEAD} days ahead`);
  if (when.days.some(({ first }) => now - first.toMillis() > MOST_DAYS_AHEAD * DAY))
    throw new NotUnderstood('it is about the past');
  if (
    /\bhalf[ -]day|\b(?:early|late)\b/.test(when.rest) &&
    setting.kind === 'empty' &&
    !namesHours(when) &&
    !/\b(?:gone|left|now|free|empty)\b/.test(when.rest)
  )
    throw new NotUnderstood('it is about part of a day, and does not say which; give the hour');
  const isDated = when.days.length > 0 || (when.lastsMs ?? 0) >= DAY || /\b(?:all|the) day\b/.test(when.rest);
  const { windows, impliesPeople } = isDated || namesHours(when) ? onDays(when, setting) : fromNow(when, setting);
  const left = windows.map(({ from, to }) => ({ from: Math.max(from, now), to })).filter(({ from, to }) => from < to);
  if (left.length === 0) throw new NotUnderstood('its time has passed');
  if (left.length > MOST_WINDOWS) throw tooMuch(`has hours on over ${MOST_WINDOWS} days`);
  return { windows: left.sort((a, b) => a.from - b.from), impliesPeople };
}

function tooMuch(what: string): NotUnderstood {
  return new NotUnderstood(`it ${what}; put that in the site file's schedule`);
}

function fromNow({ lastsMs, startsInMs, rest }: When, { now, kind, schedule }: Setting): Timing {
  const isTimed = (lastsMs ?? startsInMs) !== undefined;
  // A complaint is about now. A closure or a meeting may be about any day.
  if ((kind === 'empty' || kind === 'in_use') && !isTimed && !SAYS_NOW.test(rest))
    throw new NotUnderstood('it does not say when; add a day, or "now"');
  const start = now.plus(startsInMs ?? 0);
  const end =
    kind === 'empty'
      ? start.plus({ days: 1 }).startOf('day')
      : start.plus((startsInMs ? EVENT_MINUTES : UNTIMED_MINUTES) * MINUTE);
  const open = schedule && opening(schedule, dateOf(now));
  const minute = now.hour * 60 + now.minute;
  const isShut = schedule !== undefined && !(open && minute >= open.start && minute < open.end);
  const window = { from: start.toMillis(), to: (lastsMs ? start.plus(lastsMs) : end).toMillis() };
  return { windows: [window], impliesPeople: isTimed || isShut };
}

function onDays(when: When, setting: Setting): Timing {
  const { now, kind, schedule } = setting;
  const { from, until, part, lastsMs = 0 } = when;
  const { runs, isUnbroken } = runsOf(when, setting);
  const named = runs.flatMap(({ first, last }) =>
    Array.from({ length: last.diff(first, 'days').days + 1 }, (_, index) => first.plus({ days: index })),
  );
  // "Open until 8 all week" does not open the weekend.
  const working = named.filter((day) => schedule && opening(schedule, day));
  const days = when.isWorkingDays && working.length > 0 ? working : named;
  const at = (day: DateTime, minutes: number): number =>
    day.plus({ minutes }).setZone(now.zone, { keepLocalTime: true }).toMillis();

  // To be in use, or warm on a day that is usually shut, is meant for the usual hours and not for the night.
  const isAllShut = schedule !== undefined && days.every((day) => !opening(schedule, day));
  const isDaytime = kind === 'in_use' || (isAllShut && kind !== 'empty');
  if (namesHours(when) ? isUnbroken && days.length > 1 : !isDaytime && !(lastsMs > 0 && lastsMs < DAY)) {
    const start = from ? startOf(from, { ...when, until: undefined }) : when.isUnbroken ? (part?.start ?? 0) : 0;
    const end = until ? endOf(until) : when.endsBy && part ? (kind === 'empty' ? part.start : part.end) : MIDNIGHT;
    return {
      windows: runs.map(({ first, last }) => ({ from: at(first, start), to: at(last, end) })),
      impliesPeople: false,
    };
  }

  function windowOn(day: DateTime): Window {
    const { start, end } = hoursOn(day, when, setting);
    if (lastsMs === 0 || lastsMs >= DAY || until) return { from: at(day, start), to: at(day, end) };
    return { from: at(day, start), to: Math.max(at(day, start), from ? 0 : now.toMillis()) + lastsMs };
  }
  const windows = days.map(windowOn);
  // "At 6am", said in the afternoon, is tomorrow's.
  const isNextDay =
    when.days.length === 0 &&
    from &&
    !/\b(?:this|was|were)\b/.test(when.rest) &&
    windows.every(({ to }) => to <= now.toMillis());
  return { windows: isNextDay ? [windowOn(dateOf(now).plus({ days: 1 }))] : windows, impliesPeople: true };
}

function runsOf(when: When, { now, kind }: Setting): { runs: Run[]; isUnbroken: boolean } {
  const { days, endsBy, from, until, part, lastsMs = 0, isUnbroken } = when;
  const today = dateOf(now);
  const [named] = days;
  if (lastsMs >= DAY) {
    const first = named?.first ?? today;
    return { runs: [{ first, last: first.plus({ days: Math.ceil(lastsMs / DAY) - 1 }) }], isUnbroken };
  }
  if (!named) return { runs: [{ first: today, last: today }], isUnbroken };
  // "Warm until 5 on Friday" runs from now, but "not open until 11 tomorrow" is about tomorrow.
  const isThatDay =
    until && !from && (kind === 'in_use' || (kind === 'empty' && named.first.equals(today.plus({ days: 1 }))));
  if (!endsBy || isThatDay) return { runs: days, isUnbroken };
  // "Closed until Monday" opens on Monday.
  const isLeftOut =
    kind === 'empty' && endsBy !== 'through' && !until && !part && !/\b(?:end of|including)\b/.test(when.rest);
  return { runs: [{ first: today, last: named.last.minus({ days: Number(isLeftOut) }) }], isUnbroken: !from || !until };
}
