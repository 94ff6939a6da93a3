import { isDeepStrictEqual } from 'node:util';
import type { Site } from '../config/site.ts';
import type { Cycle } from '../control/cycle.ts';
import { Failure } from '../core/errors.ts';
import type { PointId } from '../core/point.ts';
import { listSome } from '../core/text.ts';
import { modeOf, type Policy } from '../safety/limits.ts';
import { vacate } from './vacate.ts';

export type Changeover = {
  from: Site;
  to: Site;
  cycle: Cycle;
  /** The devices that the new file changes or removes. */
  outdated: string[];
  adopt(): Promise<void>;
};

/** Makes a change of site file safe: what the new one could no longer undo is first undone under the old. */
export async function changeOver({ from, to, cycle, outdated, adopt }: Changeover): Promise<void> {
  const fixed = { data_dir: [from.dataDir, to.dataDir], http: [from.http, to.http] };
  const [key] = Object.entries(fixed).find(([, [before, after]]) => !isDeepStrictEqual(before, after)) ?? [];
  if (key) throw new Failure(`a change to "${key}" needs a restart`);

  const limited = [...from.policy.limits.keys()];
  const leaving = limited.filter((point) => !carriesOver(point, from.policy, to.policy));
  const reopening = limited.filter((point) => outdated.includes(from.policy.points.get(point)?.device ?? ''));
  const closed = new Set([...leaving, ...reopening]);
  const closure = {
    rule: 'reloading',
    isUrgent: leaving.length > 0,
    message: 'the site file is being reloaded',
    covers: (id: PointId) => closed.has(id),
  };
  cycle.arbiter.closures.add(closure);
  try {
    const stuck = await vacate(cycle, leaving, 'the site file changed', reopening);
    if (stuck.length > 0) {
      throw new Failure(
        `the change needs ${listSome(stuck)} back at its fallback first, and that was not confirmed; mend the device, or restart the daemon`,
      );
    }
    await adopt();
  } finally {
    cycle.arbiter.closures.delete(closure);
  }
}

/** Whether a lease on the point still means the same, and could still be ended. */
function carriesOver(point: PointId, from: Policy, to: Policy): boolean {
  return (
    modeOf(from, point) === modeOf(to, point) &&
    from.limits.get(point)?.kind === to.limits.get(point)?.kind &&
    from.points.get(point)?.source === to.points.get(point)?.source
  );
}
