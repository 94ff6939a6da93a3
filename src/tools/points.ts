import { z } from 'zod';
import { durationWithin } from '../core/schema.ts';
import { defineTool, siteOf } from './tool.ts';

const value = z.union([z.number(), z.boolean(), z.string()]).nullable();
const quality = z.enum(['good', 'stale', 'bad']);

export const readPoints = defineTool({
  name: 'read_points',
  description: 'Gives the present value, unit and quality of points. Only a good point has a value.',
  input: z.strictObject({ match: z.string().max(200).optional().describe('a point, a device or a glob') }),
  output: z.object({
    points: z.array(
      z.object({ id: z.string(), value, unit: z.string().nullable(), quality, time: z.string().nullable() }),
    ),
  }),
  run: ({ match }, context) => ({ points: siteOf(context).points(match) }),
});

export const readTrend = defineTool({
  name: 'read_trend',
  description: "Gives a point's minimum, mean and maximum for each period of the past.",
  input: z.strictObject({
    point: z.string().max(200).describe("a point's id"),
    since: durationWithin('1s', '366d').prefault('1d').describe('how far back, such as 7d'),
    every: durationWithin('1s', '1d').prefault('1h').describe('the length of a period, such as 15m'),
  }),
  output: z.object({
    periods: z.array(
      z.object({
        time: z.string(),
        min: z.number().nullable(),
        mean: z.number().nullable(),
        max: z.number().nullable(),
      }),
    ),
  }),
  run: async ({ point, since, every }, context) => ({ periods: await siteOf(context).aggregates(point, since, every) }),
});
