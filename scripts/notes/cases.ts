import { readFileSync } from 'node:fs';
import { DateTime } from 'luxon';
import Papa from 'papaparse';
import { DAY, HOUR } from '../../src/core/duration.ts';
import type { Window } from '../../src/notes/note.ts';
import { NOW, roomAt, type Setpoints, STEP_MS, TIMEZONE, ZONES } from './office.ts';

/** The planner may get a zone ready this long before it is needed. */
const LEAD_MS = 3 * HOUR;
const SAME_K = 0.25;
const NEAR_K = 0.75;

/**
 * `effect` is warmer, cooler, empty, in_use, nothing, or a temperature in °C. Setpoints `must` show it in some hours,
 * and `may` differ from the usual in some more, where the note leaves its end open.
 */
export type Case = { note: string; effect: string; zones: string[]; must: Window[]; may: Window[] };

export function readCases(file: string): Case[] {
  const { data } = Papa.parse<Record<string, string>>(readFileSync(file, 'utf8'), {
    header: true,
    skipEmptyLines: true,
  });
  return data.map(({ note = '', effect = '', zones = '', must = '', may = '' }) => ({
    note,
    effect,
    zones: zones === 'all' ? ZONES : zones.split(' '),
    must: windowsOf(must),
    may: windowsOf(may || must),
  }));
}

/** Such as `12-18`, `12-24/01-02`, `12-15 14:00/15:00` or `12-15 22:00/12-16 06:00`, with commas between. */
function windowsOf(text: string): Window[] {
  const at = (day: string, time: string): number =>
    DateTime.fromISO(`${day.startsWith('12') ? 2026 : 2027}-${day}T${time}`, { zone: TIMEZONE }).toMillis();
  return [...text.matchAll(/(\d\d-\d\d)(?: (\d\d:\d\d))?(?:\/(\d\d-\d\d)? ?(\d\d:\d\d)?)?/g)].map(
    ([, first = '', from = '00:00', last = first, to = '24:00']) => ({ from: at(first, from), to: at(last, to) }),
  );
}

/** The first place where the setpoints are not as the note asks. `usual` are those with no note. */
export function firstMiss(
  { effect, zones, must, may }: Case,
  actual: Setpoints[][],
  usual: Setpoints[][],
): string | undefined {
  const inUse = usual[1]?.[0];
  for (const [step, row] of actual.entries()) {
    const wall = NOW + step * STEP_MS;
    for (const [index, zone] of ZONES.entries()) {
      const [now, without] = [row[index], usual[step]?.[index]];
      if (!now || !without || !inUse) throw new Error('the run with no note is too short');
      const due = must.find(({ from, to }) => wall >= from && wall < to);
      // A wish for several days is about their working hours.
      const isNight = due && due.to - due.from > DAY && effect !== 'empty' && !isWithin(SAME_K, without, inUse);
      const isFree = may.some(({ from, to }) => wall >= from - LEAD_MS && wall < to + STEP_MS);
      const isRight =
        zones.includes(zone) && due && !isNight
          ? shows(effect, now, inUse)
          : (zones.includes(zone) && isFree) || isWithin(SAME_K, now, without);
      if (isRight) continue;
      const time = DateTime.fromMillis(wall, { zone: TIMEZONE }).toFormat('MM-dd HH:mm');
      return `${zone} at ${time} has ${now.heating}-${now.cooling} °C, against ${without.heating}-${without.cooling} with no note`;
    }
  }
  return undefined;
}

function shows(effect: string, now: Setpoints, inUse: Setpoints): boolean {
  const [heating, cooling] = [now.heating - inUse.heating, now.cooling - inUse.cooling];
  if (effect === 'warmer') return heating > SAME_K && cooling > -SAME_K;
  if (effect === 'cooler') return cooling < -SAME_K && heating < SAME_K;
  if (effect === 'empty') return heating < -SAME_K && cooling > SAME_K;
  if (effect === 'in_use') return isWithin(NEAR_K, now, inUse);
  // The two setpoints keep a gap, so only the one that has work to do can be at the temperature.
  const target = Number(effect);
  return (
    Math.abs(roomAt(now) - target) <= NEAR_K &&
    now.heating <= target + NEAR_K &&
    now.cooling >= target - NEAR_K &&
    now.cooling - now.heating < inUse.cooling - inUse.heating
  );
}

function isWithin(kelvins: number, a: Setpoints, b: Setpoints): boolean {
  return Math.abs(a.heating - b.heating) <= kelvins && Math.abs(a.cooling - b.cooling) <= kelvins;
}
