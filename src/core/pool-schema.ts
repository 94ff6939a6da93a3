import { z } from 'zod';
import type { PoolSettings } from './pool.ts';
import { durationWithin } from './schema.ts';

/** A `pool` in the site file, of at most `most` instances. */
export function poolSchema(most: number, heartbeat: string): z.ZodType<PoolSettings, object> {
  return z
    .strictObject({
      min: z.int().min(0).max(most).default(0),
      max: z.int().min(1).max(most).optional(),
      idle_timeout: durationWithin('1s', '366d').prefault('30m'),
      heartbeat: durationWithin('1s', '1h').prefault(heartbeat),
    })
    .refine(({ min, max = min }) => min <= max, '"min" is above "max"')
    .transform(({ min, max = Math.max(1, min), idle_timeout, heartbeat }) => ({
      min,
      max,
      idleTimeoutMs: idle_timeout,
      heartbeatMs: heartbeat,
    }));
}
