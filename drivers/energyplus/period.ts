import { DAY, HOUR, MINUTE } from '../../src/core/duration.ts';
import { InvalidInput } from '../../src/core/errors.ts';

export const STEP_MS = 15 * MINUTE;
export const STEPS_PER_HOUR = HOUR / STEP_MS;

/** Days as `MM-DD`, both included. */
export type Dates = { from?: string | undefined; to?: string | undefined };

export type Period = {
  from: string;
  to: string;
  /** The first midnight. The model's local standard time stands in for UTC. */
  startWall: number;
  steps: number;
  /** The fields of the RunPeriod object that runs it. */
  runPeriod: string[];
};

export type Day = { month: number; day: number };

const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
/**
 * One for each weekday. Typical weather years have no 29 February, and EnergyPlus runs a day short from the December of
 * a leap year, so the years on either side are common ones too.
 */
const YEARS = [2018, 2022, 2026, 2030, 2034, 2038, 2042];
const COMMON_YEAR = 2017;
export const DEFAULT_FROM = '07-15';

function midnight(year: number, { month, day }: Day): Date {
  return new Date(Date.UTC(year, month - 1, day));
}

function dayOf(date: Date): Day {
  return { month: date.getUTCMonth() + 1, day: date.getUTCDate() };
}

export function formatDay({ month, day }: Day): string {
  return [month, day].map((part) => String(part).padStart(2, '0')).join('-');
}

/** The day, as `MM-DD`, of a step counted from 0. */
export function dayOfStep({ startWall }: Period, step: number): string {
  return formatDay(dayOf(new Date(startWall + step * STEP_MS)));
}

function parseDay(text: string, what: string): Day {
  const [, month, day] = /^(\d{1,2})-(\d{1,2})$/.exec(text.trim()) ?? [];
  const parsed = { month: Number(month), day: Number(day) };
  if (month !== undefined && formatDay(dayOf(midnight(COMMON_YEAR, parsed))) === formatDay(parsed)) return parsed;
  throw new InvalidInput(`${what} must be a day of a 365-day year as MM-DD, such as 07-15, not "${text}"`);
}

function chooseDays({ from, to }: Dates, own: string[] | undefined): [Day, Day] {
  if (from === undefined && to !== undefined) throw new InvalidInput('--to needs --from');
  if (from === undefined && own) {
    const [, beginMonth, beginDay, , endMonth, endDay] = own;
    return [
      parseDay(`${Number(beginMonth)}-${Number(beginDay)}`, "the start of the model's RunPeriod"),
      parseDay(`${Number(endMonth)}-${Number(endDay)}`, "the end of the model's RunPeriod"),
    ];
  }
  const first = parseDay(from ?? DEFAULT_FROM, '--from');
  const weekLater = dayOf(midnight(COMMON_YEAR, { month: first.month, day: first.day + 6 }));
  return [first, to === undefined ? weekLater : parseDay(to, '--to')];
}

/**
 * The days asked for: a week where only `from` is given, and the model's own RunPeriod where neither is. The first day
 * falls on the weekday that the model names, and a `to` before `from` runs over the new year.
 */
export function choosePeriod(dates: Dates, own: string[] | undefined): Period {
  const [first, last] = chooseDays(dates, own);
  const [, , , ownYear, , , , ownWeekday = '', ...weatherRules] = own ?? [];
  const named = WEEKDAYS.indexOf(ownWeekday.toLowerCase());
  const weekday = named >= 0 ? named : midnight(Number(ownYear) || COMMON_YEAR, first).getUTCDay();
  const year = YEARS.find((candidate) => midnight(candidate, first).getUTCDay() === weekday) ?? COMMON_YEAR;
  const lastYear = formatDay(last) < formatDay(first) ? year + 1 : year;
  // The sixth rule, "treat weather as actual", would have EnergyPlus look for our year in the weather file.
  const rules = weatherRules.map((rule, index) => (index === 5 ? 'No' : rule));
  return between(midnight(year, first), midnight(lastYear, last), rules);
}

/** The days that lead up to a period, on the same calendar. */
export function periodBefore({ startWall, runPeriod }: Period, days: number): Period {
  return between(new Date(startWall - days * DAY), new Date(startWall - DAY), runPeriod.slice(8));
}

function between(first: Date, last: Date, weatherRules: string[]): Period {
  const days = [first, last].flatMap((date) => [date.getUTCMonth() + 1, date.getUTCDate(), date.getUTCFullYear()]);
  return {
    from: formatDay(dayOf(first)),
    to: formatDay(dayOf(last)),
    startWall: first.getTime(),
    steps: (last.getTime() + DAY - first.getTime()) / STEP_MS,
    runPeriod: ['gridwarden', ...days.map(String), WEEKDAYS[first.getUTCDay()] ?? '', ...weatherRules],
  };
}
