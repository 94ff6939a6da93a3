import { z } from 'zod';
import { HOUR, MINUTE } from '../core/duration.ts';
import type { Point, PointId, Value } from '../core/point.ts';
import type { Mode } from '../core/proposal.ts';
import { durationWithin } from '../core/schema.ts';

const hold = durationWithin('1s', '366d');

export const limitSchema = z
  .strictObject({
    kind: z.enum(['setpoint', 'switch', 'action']).default('setpoint'),
    min: z.number().optional(),
    max: z.number().optional(),
    clamp: z.boolean().default(false),
    max_step: z.number().positive().optional(),
    min_interval: durationWithin('0s', '1d').optional(),
    max_writes_per_day: z.int().min(1).max(10_000).optional(),
    max_hold: hold.optional(),
    default_hold: hold.optional(),
    manual_hold: durationWithin('0s', '366d').default(2 * HOUR),
    requires: z.array(z.string()).default([]),
    writers: z.array(z.string()).min(1).default(['operator']),
    fallback: z.union([z.number(), z.boolean(), z.string()], 'expected a value, "restore" or "hold"').optional(),
  })
  .transform(({ default_hold, fallback, ...limit }) => {
    const word = typeof fallback === 'string' ? fallback.toLowerCase() : undefined;
    return {
      ...limit,
      default_hold: default_hold ?? Math.min(30 * MINUTE, limit.max_hold ?? Number.POSITIVE_INFINITY),
      fallback: (word === 'restore' || word === 'hold' ? word : fallback) as Value | undefined,
    };
  });
export type Limit = z.output<typeof limitSchema>;

/** `high` stays at least `min` above `low`. */
export const interlockSchema = z.strictObject({
  type: z.enum(['gap']),
  low: z.string(),
  high: z.string(),
  min: z.number().nonnegative(),
});
export type Interlock = z.output<typeof interlockSchema>;

/** All that the site file says of what may be written. */
export type Policy = {
  mode: Mode;
  points: ReadonlyMap<PointId, Point>;
  limits: ReadonlyMap<PointId, Limit>;
  interlocks: readonly Interlock[];
};

/** Lower is stronger. A writer that the limit does not list is the weakest of all. */
export function rank(limit: Limit, writer: string): number {
  const index = limit.writers.indexOf(writer);
  return index < 0 ? limit.writers.length : index;
}

export function intoRange({ min = -Infinity, max = Infinity }: Limit, value: number): number {
  return Math.min(max, Math.max(min, value));
}
