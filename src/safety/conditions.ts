import { z } from 'zod';
import { formatValue, type PointId, sameValue, type Value } from '../core/point.ts';

export const valueSchema = z.union([z.number(), z.boolean(), z.string()], 'expected a number, true, false or text');

/** A test of one point's value. It has exactly one of `is`, `above` and `below`. */
export const pointTestKeys = {
  point: z.string().describe('the point that is tested, by one of `is`, `above` and `below`'),
  is: valueSchema.optional().describe('holds while it has this value'),
  above: z.number().optional().describe('holds while it is above this'),
  below: z.number().optional().describe('holds while it is below this'),
};

/** A test of a point, or of whether a schedule is open. */
export const conditionKeys = {
  ...pointTestKeys,
  point: pointTestKeys.point.optional(),
  schedule: z
    .string()
    .optional()
    .describe('in place of `point`: holds while this schedule is open, or with `is: false` closed'),
};

export type Condition = { point?: PointId; schedule?: string; is?: Value; above?: number; below?: number };

/** `slack` keeps a threshold that is already passed true for a little longer. */
export function passes({ is = true, above, below }: Condition, value: Value, slack = 0): boolean {
  if (above !== undefined) return Number(value) > above - slack;
  if (below !== undefined) return Number(value) < below + slack;
  return sameValue(value, is);
}

export function describeCondition({ point, schedule, is = true, above, below }: Condition): string {
  if (schedule !== undefined) return `the schedule ${schedule} is ${is ? 'open' : 'closed'}`;
  if (above !== undefined) return `${point} is above ${above}`;
  return below === undefined ? `${point} is ${formatValue(is)}` : `${point} is below ${below}`;
}
