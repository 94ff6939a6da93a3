import { DAY } from '../core/duration.ts';
import type { PointId } from '../core/point.ts';
import type { Bounds, Latitude } from '../core/proposal.ts';
import { currentValue, limitNow, type Situation, stateOf } from './situation.ts';

/** It only informs a writer's plans: the envelope judges each write for itself. */
export function latitudeOf(situation: Situation, point: PointId): Latitude | undefined {
  const limit = situation.policy.limits.get(point);
  if (limit?.min === undefined || limit.max === undefined) return undefined;
  const { snapshot } = situation;
  const boundsIn = (supposed: Situation): Bounds => {
    const { min = -Infinity, max = Infinity, max_step: maxStep } = limitNow(supposed, limit, true);
    return { min, max, maxStep };
  };
  const current = currentValue(situation, point);
  const perDay = limit.max_writes_per_day;
  const spent = stateOf(situation, point).spent.filter(({ at }) => snapshot.now.mono - at < DAY).length;
  const followsClock = limit.when.some(({ point }) => point === undefined);
  // A plan asks of each of its steps, with the same few values.
  const known = new Map<object, Bounds>();
  const { min, max, maxStep } = boundsIn(situation);
  return {
    min,
    max,
    maxStep,
    current: typeof current === 'number' ? current : undefined,
    maxHoldMs: limit.max_hold,
    budget: perDay === undefined ? undefined : { perDay, left: Math.max(0, perDay - spent) },
    boundsAt(wall, values): Bounds {
      const earlier = known.get(values);
      if (earlier) return earlier;
      const now = { ...snapshot.now, wall };
      const sample: typeof snapshot.sample = (id) => {
        const value = values[id];
        return value === undefined ? snapshot.sample(id) : { at: now, quality: 'good', value };
      };
      const bounds = boundsIn({ ...situation, snapshot: { now, sample, lastKnown: snapshot.lastKnown } });
      if (!followsClock) known.set(values, bounds);
      return bounds;
    },
  };
}
