// All that the agent knows of the future: schedules or habits, goals, limits and the forecast.
import { type Goal, withGoals } from '../../building/goals.ts';
import { isUsual } from '../../building/habits.ts';
import { type Lapses, lapseAt } from '../../building/lapses.ts';
import type { Outlook, Step } from '../../building/outlook.ts';
import { type Sky, STEP_MS, sky } from '../../building/thermal.ts';
import { SIDES, type Side, type Zone } from '../../building/zone.ts';
import { localTime } from '../../core/local-time.ts';
import type { Bounds, Latitude } from '../../core/proposal.ts';
import { isOpen } from '../../core/schedule.ts';
import type { WeatherPoint } from '../../core/weather.ts';
import type { SiteFacts } from '../runtime/agent.ts';

/** With no word of the weather ever, the models learn the loss to a steady outdoors. */
export const UNKNOWN_OUTDOOR_C = 12;

/** `sky(0)` is of the step that starts at `wall`, and `sky(-1)` of the one that has just ended. */
export type Future = { site: SiteFacts; wall: number; goals: readonly Goal[]; sky(step: number): Sky };

export function middleOf(wall: number, step: number): number {
  return wall + (step + 0.5) * STEP_MS;
}

/** Past the ends of the forecast its nearest hour holds, and with none the last outdoor temperature that was known. */
export function skies(hours: readonly WeatherPoint[], wall: number, lastOutdoor: number): Future['sky'] {
  const known: Sky[] = [];
  function at(time: number): Sky {
    const next = hours.findIndex((hour) => hour.at > time);
    const [from, to] = next < 0 ? [hours.at(-1), hours.at(-1)] : [hours[Math.max(0, next - 1)], hours[next]];
    if (!from || !to) return sky(time, lastOutdoor);
    const share = from === to ? 0 : (time - from.at) / (to.at - from.at);
    const between = (first: number, second: number): number => first + share * (second - first);
    const { irradiance_w_m2: sun } = from;
    const sunKw = sun === undefined ? undefined : between(sun, to.irradiance_w_m2 ?? sun) / 1000;
    return sky(time, between(from.temperature_c, to.temperature_c), sunKw);
  }
  return (step) => {
    known[step + 1] ??= at(middleOf(wall, step));
    return known[step + 1] as Sky;
  };
}

/** `sensed` is absent with no fresh reading, and `habits` where the zone has no sensor, or has a schedule. */
export type Presence = { sensed?: boolean | undefined; habits?: string | undefined };

/** With no word from a schedule or a sensor, people are taken to be in. */
export function isExpected({ site, wall }: Future, zone: Zone, { sensed, habits }: Presence, step: number): boolean {
  const schedule = site.schedules.get(zone.occupied ?? '');
  if (schedule) return isOpen(schedule, site.timezone, middleOf(wall, step));
  if (sensed === undefined || habits === undefined) return true;
  return isUsual(habits, localTime(site.timezone, middleOf(wall, step)));
}

export type Subject = {
  id: string;
  zone: Zone;
  presence: Presence;
  lapses: Lapses;
  latitudes: Partial<Record<Side, Latitude>>;
};

export function foresee(future: Future, { id, zone, presence, lapses, latitudes }: Subject, steps: number): Outlook {
  const { site, wall, goals } = future;
  const expected = Array.from({ length: steps }, (_, step) => isExpected(future, zone, presence, step));
  const bounds = SIDES.map((side) => latitudes[side] && boundsAhead(latitudes[side], zone, wall, expected));
  const outlook = expected.map((isUsual, step): Step => {
    const usual = { inUse: isUsual, band: zone.comfort_c };
    const { inUse, band } = withGoals(usual, goals, id, step === 0 ? wall : middleOf(wall, step));
    // People who are there count, whatever a schedule or a note says.
    const isIn = step === 0 && presence.sensed === true && (!isUsual || inUse);
    const { outdoor, sun } = future.sky(step);
    const drive = { outdoor, sun, people: Number(isUsual) };
    const lapse = lapseAt(lapses, localTime(site.timezone, middleOf(wall, step)));
    return {
      inUse: inUse || isIn,
      band,
      drive,
      lapse,
      bounds: { heating: bounds[0]?.[step], cooling: bounds[1]?.[step] },
    };
  });
  return outlook as [Step, ...Step[]];
}

/** A value must be in range when it is written, and still at the next run, or its lease is cut as the limits change. */
function boundsAhead(latitude: Latitude, { occupancy }: Zone, wall: number, expected: readonly boolean[]): Bounds[] {
  const [empty = {}, inUse = {}] = occupancy ? [{ [occupancy]: 0 }, { [occupancy]: 1 }] : [];
  let start: Bounds = latitude;
  return expected.map((isIn, step) => {
    const end = latitude.boundsAt(wall + (step + 1) * STEP_MS, isIn ? inUse : empty);
    const [min, max] = [Math.max(start.min, end.min), Math.min(start.max, end.max)];
    const both = min <= max ? { min, max, maxStep: start.maxStep } : start;
    start = end;
    return both;
  });
}
