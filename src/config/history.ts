import { z } from 'zod';
import { DAY } from '../core/duration.ts';
import { durationWithin } from '../core/schema.ts';
import type { Retention } from '../store/upkeep.ts';

export const historySchema = z
  .strictObject({
    keep_raw: durationWithin('1h', '36500d')
      .prefault('30d')
      .describe('how long every sample, and every decision, is kept'),
    keep_rollups: durationWithin('1h', '36500d')
      .optional()
      .describe('how long quarter-hour figures are kept; at least `keep_raw`, and by default 730d'),
    max_size_mb: z.int().min(10).default(2000).describe("the database's cap, near which the oldest data goes"),
  })
  .refine(({ keep_raw, keep_rollups = keep_raw }) => keep_rollups >= keep_raw, {
    path: ['keep_rollups'],
    error: 'must be at least as long as "keep_raw"',
  })
  .transform(
    ({ keep_raw, keep_rollups, max_size_mb }): Retention => ({
      rawMs: keep_raw,
      rollupsMs: keep_rollups ?? Math.max(keep_raw, 730 * DAY),
      maxBytes: max_size_mb * 1e6,
    }),
  );
