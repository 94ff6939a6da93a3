import fc from 'fast-check';
import { learn, newZoneModel } from '../../src/building/learn.ts';
import { STEP_MS, STEPS_A_DAY, sky } from '../../src/building/thermal.ts';
import { DAY, HOUR } from '../../src/core/duration.ts';
import { heatedRoom, winterOutdoor } from '../support/room.ts';

export const isOpen = (wall) => wall % DAY >= 8 * HOUR && wall % DAY < 17 * HOUR;
export const driveAt = (wall) => ({ ...sky(wall, winterOutdoor(wall), 0), people: Number(isOpen(wall)) });

const UNIFORM = fc.sample(fc.noBias(fc.integer({ min: -1000, max: 1000 })), { seed: 1, numRuns: 1009 });

/** A room on a time clock from midnight, and the model that has watched it for some days. `live` goes on. */
export function learnedRoom({ days, noise = 0, setback = 12 }) {
  const room = heatedRoom();
  let [wall, draws] = [0, 0];
  const sensed = (value) => value + (noise * Math.sqrt(3) * UNIFORM[draws++ % UNIFORM.length]) / 1000;
  const model = newZoneModel({ at: STEP_MS, air: room.air, setpoints: {}, drive: driveAt(0) });
  function live(steps, { hasOperative = true, gain = () => 0 } = {}) {
    for (let step = 0; step < steps; step++) {
      const drive = driveAt(wall + STEP_MS / 2);
      const heating = drive.people ? 21 : setback;
      room.step(heating, drive.outdoor, gain(step));
      wall += STEP_MS;
      const operative = hasOperative ? sensed(room.operative()) : undefined;
      learn(model, { at: wall, air: sensed(room.air), operative, setpoints: { heating }, drive });
    }
  }
  live(days * STEPS_A_DAY);
  return { model, room, live, wall: () => wall };
}
