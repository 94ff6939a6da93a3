import { z } from 'zod';
import type { PoolSettings } from './pool.ts';
import { durationWithin } from './schema.ts';

/** A `pool` in the site file, of at most `most` instances. */
export function poolSchema(most: number, heartbeat: string): z.ZodType<PoolSettings, object> {
  return z
    .strictObject({
      min: z
        .int()
        .min(0)
        .max(most)
        .default(0)
        .describe('instances that are kept even when idle, so that no request waits for a start'),
      max: z.int().min(1).max(most).optional().describe('the most instances; by default `min`, or 1'),
      idle_timeout: durationWithin('1s', '366d')
        .prefault('30m')
        .describe('an instance above `min` that is unused for this long is closed'),
      heartbeat: durationWithin('1s', '1h')
        .prefault(heartbeat)
        .describe('how often instances are checked, idle ones closed and dead ones replaced'),
    })
    .refine(({ min, max = min }) => min <= max, '"min" is above "max"')
    .transform(({ min, max = Math.max(1, min), idle_timeout, heartbeat }) => ({
      min,
      max,
      idleTimeoutMs: idle_timeout,
      heartbeatMs: heartbeat,
    }));
}
