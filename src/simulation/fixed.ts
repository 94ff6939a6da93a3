import { STEP_MS } from '../../drivers/energyplus/period.ts';
import type { Frame } from '../../drivers/energyplus/protocol.ts';
import type { Zone } from '../../drivers/energyplus/zones.ts';
import { clamp } from '../core/arithmetic.ts';
import { parseDuration } from '../core/duration.ts';
import { InvalidInput } from '../core/errors.ts';
import { suggestion } from '../core/suggest.ts';
import type { Setpoints, Writes } from './controller.ts';
import type { Occupancy } from './occupancy.ts';
import type { Scenario } from './scenario.ts';

/** What to write before a step, counted from 0, given the step before it. */
export type Script = (step: number, frame: Frame) => Writes;

/** The `schedule` controller: a time clock that knows the occupancy, and moves as fast as the limits let it. */
export function fixedSchedule({ schedule, limits }: Scenario, zones: Zone[], occupancy: Occupancy): Script {
  const devices = zones.map(({ device }) => device);
  const unknown = Object.keys(schedule.zones).find((device) => !devices.includes(device));
  if (unknown !== undefined) {
    throw new InvalidInput(`the scenario's schedule has an unknown zone "${unknown}"; ${suggestion(unknown, devices)}`);
  }
  const earlySteps = Math.ceil((parseDuration(schedule.early_start) ?? 0) / STEP_MS);
  const setback = { heating: limits.empty.heating.min, cooling: limits.empty.cooling.max, ...schedule.empty };
  const grain = limits.resolution_c ?? 1e-6;

  return (step, frame) => {
    const writes: Writes = {};
    for (const [index, { device, setpoints }] of zones.entries()) {
      const state = frame.zones[index];
      if (state?.occupancy === undefined) continue;
      const isOn = occupancy.zones[device]?.slice(step, step + earlySteps + 1).includes('1');
      const aim = isOn ? { ...schedule.occupied, ...schedule.zones[device] } : setback;
      const bounds = state.occupancy > 0 ? limits.occupied : limits.empty;
      const next: Setpoints = {};
      for (const setpoint of setpoints) {
        const current = state[setpoint];
        if (current === undefined) continue;
        const moved = clamp(aim[setpoint], current - bounds.max_step, current + bounds.max_step);
        const held = Number((Math.round(moved / grain) * grain).toFixed(6));
        next[setpoint] = clamp(held, bounds[setpoint].min, bounds[setpoint].max);
      }
      // Where the two would come too close, the heating gives way.
      if (next.heating !== undefined && next.cooling !== undefined) {
        next.heating = Math.min(next.heating, Number((next.cooling - limits.min_gap).toFixed(6)));
      }
      if (setpoints.some((setpoint) => next[setpoint] !== undefined)) writes[device] = next;
    }
    return writes;
  };
}
