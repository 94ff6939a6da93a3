import { STEPS_PER_HOUR } from '../../drivers/energyplus/period.ts';
import { isoTime } from '../core/clock.ts';
import { DAY } from '../core/duration.ts';
import type { Occupancy } from './occupancy.ts';

const STEPS_PER_DAY = 24 * STEPS_PER_HOUR;
const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];

export type TypedSchedule = {
  weekly: Record<string, string[]>;
  closed: string[];
  exceptions: { from: string; hours: string[] }[];
};

function timeOf(step: number): string {
  const parts = [Math.floor(step / STEPS_PER_HOUR), ((step % STEPS_PER_HOUR) * 60) / STEPS_PER_HOUR];
  return parts.map((part) => String(part).padStart(2, '0')).join(':');
}

function hoursOf(steps: string): string[] {
  return [...steps.matchAll(/1+/g)].map(({ index, 0: run }) => `${timeOf(index)}-${timeOf(index + run.length)}`);
}

/** A zone's occupancy as a site file would have it: each weekday's commonest hours, and the dates that differ. */
export function scheduleOf({ startWall, zones }: Occupancy, device: string): TypedSchedule {
  const days = (zones[device]?.match(new RegExp(`.{${STEPS_PER_DAY}}`, 'g')) ?? []).map((steps, index) => {
    const wall = startWall + index * DAY;
    return { steps, date: isoTime(wall).slice(0, 10), weekday: WEEKDAYS[new Date(wall).getUTCDay()] ?? '' };
  });
  const schedule: TypedSchedule = { weekly: {}, closed: [], exceptions: [] };
  for (const [weekday, alike] of Map.groupBy(days, (day) => day.weekday)) {
    // In a tie the longer hours are the usual ones, and the shorter a holiday's.
    const length = (steps: string): number => steps.replaceAll('0', '').length;
    const [[usual = ''] = []] = [...Map.groupBy(alike, ({ steps }) => steps)].sort(
      ([a, someDays], [b, otherDays]) => otherDays.length - someDays.length || length(b) - length(a),
    );
    schedule.weekly[weekday] = hoursOf(usual);
    for (const { steps, date } of alike.filter((day) => day.steps !== usual)) {
      if (steps.includes('1')) schedule.exceptions.push({ from: date, hours: hoursOf(steps) });
      else schedule.closed.push(date);
    }
  }
  return schedule;
}
