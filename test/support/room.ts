import { STEP_MS } from '../../src/building/thermal.ts';
import { DAY, HOUR } from '../../src/core/duration.ts';

/** Coldest at five in the morning. */
export const winterOutdoor = (wall) => 2 - 4 * Math.cos((2 * Math.PI * ((wall % DAY) - 5 * HOUR)) / DAY);

/**
 * A simulated room of air and one mass, with a radiator under its own thermostat. It is not of the form of the agent's
 * model: it moves by the minute, and its mass loses heat too. Heat is in kelvins of air.
 */
export function heatedRoom({ air = 17, mass = 17, most = 0.15 } = {}) {
  const room = {
    air,
    mass,
    operative: () => (room.air + room.mass) / 2,
    /** One step, which returns the heat that it took. */
    step(setpoint, outdoor, gain = 0) {
      let heat = 0;
      for (let minute = 0; minute < STEP_MS / 60_000; minute++) {
        const free = room.air + 0.02 * (room.mass - room.air) + 0.002 * (outdoor - room.air) + gain;
        room.mass += 0.002 * (room.air - room.mass) + 0.00005 * (outdoor - room.mass);
        room.air = Math.max(free, Math.min(setpoint, free + most));
        heat += room.air - free;
      }
      return heat;
    },
  };
  return room;
}
