import type { Branch, Network } from './network.ts';

export const RADIANS = Math.PI / 180;

/** What stands for a switch or a busbar that is given no impedance, in per unit. */
const LEAST_REACTANCE = 1e-7;

/** One end of a branch. The current into it is (g + jb)·V(bus) + (gFar + jbFar)·V(far), in per unit. */
export type End = { branch: number; bus: number; far: number; g: number; b: number; gFar: number; bFar: number };

export function reactance({ r, x }: Branch): number {
  return r === 0 && x === 0 ? LEAST_REACTANCE : x;
}

/** The `from` end and then the `to` end of each closed branch between live buses. */
export function liveEnds({ branches }: Network, isLive: ArrayLike<number>): End[] {
  const ends: End[] = [];
  for (let branch = 0; branch < branches.length; branch++) {
    const { from, to, r, b: charging, tap, shiftDeg, closed } = branches[branch]!;
    if (!closed || !isLive[from] || !isLive[to]) continue;
    const x = reactance(branches[branch]!);
    const g = r / (r * r + x * x);
    const b = -x / (r * r + x * x);
    const own = b + charging / 2;
    const cos = shiftDeg === 0 ? 1 / tap : Math.cos(shiftDeg * RADIANS) / tap;
    const sin = shiftDeg === 0 ? 0 : Math.sin(shiftDeg * RADIANS) / tap;
    const ratio = tap * tap;
    ends.push(
      { branch, bus: from, far: to, g: g / ratio, b: own / ratio, gFar: b * sin - g * cos, bFar: -g * sin - b * cos },
      { branch, bus: to, far: from, g, b: own, gFar: -g * cos - b * sin, bFar: g * sin - b * cos },
    );
  }
  return ends;
}
