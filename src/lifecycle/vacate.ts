import { setTimeout as sleep } from 'node:timers/promises';
import type { Cycle } from '../control/cycle.ts';
import type { PointId } from '../core/point.ts';
import { isTaken } from '../safety/point-state.ts';
import { stateOf } from '../safety/situation.ts';

const MAX_WAIT_MS = 15_000;
const ROUND_MS = 250;
/** A busy device gets a few more tries, and a dead one does not hold everything up for the whole wait. */
const MAX_FRUITLESS_ROUNDS = 3;

/**
 * Ends the leases on `points`, and applies their fallbacks. It also waits out the writes to `quiet`. The caller has
 * closed them all to requests. The result is the points that did not get there, whose fallbacks stay owed.
 */
export async function vacate(cycle: Cycle, points: PointId[], why: string, quiet: PointId[] = []): Promise<PointId[]> {
  const deadline = performance.now() + MAX_WAIT_MS;
  const state = (point: PointId): ReturnType<typeof stateOf> => stateOf(cycle.ledger.situation(), point);
  const pending = (): PointId[] => [
    ...points.filter((id) => isTaken(state(id))),
    ...quiet.filter((id) => state(id).flight),
  ];
  let left = pending();
  for (let fruitless = 0; left.length > 0 && fruitless < MAX_FRUITLESS_ROUNDS && performance.now() < deadline; ) {
    const round = sleep(ROUND_MS);
    cycle.arbiter.end(points, () => true, why);
    await Promise.race([cycle.writing.finished(), round]);
    const before = left.length;
    if (pending().length > 0) await round;
    left = pending();
    if (left.length >= before && !left.some((point) => state(point).flight)) fruitless++;
  }
  return [...new Set(left)];
}
