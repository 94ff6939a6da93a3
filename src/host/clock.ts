import type { Clock } from '../core/clock.ts';

export const systemClock: Clock = { now: () => ({ wall: Date.now(), mono: performance.now() }) };

/** `after` gives the way to cancel. */
export const hostTime = {
  ...systemClock,
  after(ms: number, act: () => void): () => void {
    const timer = setTimeout(act, ms).unref();
    return () => clearTimeout(timer);
  },
};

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
