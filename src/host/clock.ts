import type { Clock } from '../core/clock.ts';

export const systemClock: Clock = { now: () => ({ wall: Date.now(), mono: performance.now() }) };

/** A clock that starts at `startWall` and runs `speed` times as fast as the host's. Only for simulated devices. */
export function fastClock(startWall: number, speed: number): Clock {
  const origin = performance.now();
  return {
    now() {
      const mono = (performance.now() - origin) * speed;
      return { wall: Math.round(startWall + mono), mono };
    },
  };
}
