import { z } from 'zod';
import { Failure, InvalidInput } from '../../core/errors.ts';
import { conversion } from '../../core/units.ts';
import { defineTool, siteOf } from '../tool.ts';
import { type Figure, figureSchema, measureAll, measureSchema, pointId, statisticKeys } from './measure.ts';

const MOST_HISTORIES = 200;

export const readValues = defineTool({
  name: 'read_values',
  description:
    "Gives points' present values, or their minimum, maximum, mean, total or summary over a span of the past.",
  input: z.strictObject({ measures: z.array(measureSchema).min(1).max(MOST_HISTORIES).describe('the values to give') }),
  output: z.object({ figures: z.array(figureSchema) }),
  run: async ({ measures }, context) => ({ figures: await measureAll(siteOf(context), measures, context.signal) }),
});

export const compareValues = defineTool({
  name: 'compare_values',
  description: 'Says which of two values is higher, and by how much: two points, or one point over two spans.',
  input: z.strictObject({ a: measureSchema.describe('one value'), b: measureSchema.describe('the other') }),
  output: z.object({
    figures: z.array(figureSchema),
    difference: z.number().nullable().describe("a less b, in a's unit; null where either has no number"),
  }),
  async run({ a, b }, context) {
    const figures = await measureAll(siteOf(context), [a, b], context.signal);
    const [first, second] = inOneUnit(figures);
    return { figures, difference: first === undefined || second === undefined ? null : first - second };
  },
});

export const rankPoints = defineTool({
  name: 'rank_points',
  description: 'Finds the highest or the lowest of several points, now or over a span of the past.',
  input: z.strictObject({
    points: z.array(pointId).min(1).max(10_000).describe("the points' ids"),
    order: z.enum(['highest', 'lowest']).describe('which come first'),
    ...statisticKeys,
    count: z.int().min(1).max(100).default(3).describe('how many to give'),
  }),
  output: z.object({
    figures: z.array(figureSchema),
    ranked: z.int(),
    without_value: z.array(z.string()),
  }),
  async run({ points, order, count, ...statistic }, context) {
    if (statistic.statistic !== 'now' && points.length > MOST_HISTORIES) {
      throw new InvalidInput(`the history of at most ${MOST_HISTORIES} points can be ranked, not ${points.length}`);
    }
    const measures = points.map((point) => ({ point, ...statistic }));
    const figures = await measureAll(siteOf(context), measures, context.signal);
    const sizes = inOneUnit(figures);
    const ranked = figures
      .flatMap((figure, index) => (sizes[index] === undefined ? [] : { figure, size: sizes[index] }))
      .sort((a, b) => (order === 'lowest' ? a.size - b.size : b.size - a.size));
    return {
      figures: ranked.slice(0, count).map(({ figure }) => figure),
      ranked: ranked.length,
      without_value: figures.filter((_, index) => sizes[index] === undefined).map(({ point }) => point),
    };
  },
});

/** Each value in the unit of the first. A point that declares no unit is taken to have that one. */
function inOneUnit(figures: Figure[]): (number | undefined)[] {
  const [first] = figures;
  return figures.map(({ point, value, unit }) => {
    if (value === null || typeof value === 'string') return undefined;
    const change = unit && first?.unit ? conversion(unit, first.unit) : { scale: 1, offset: 0 };
    if (!change)
      throw new Failure(`${first?.point} is in ${first?.unit} and ${point} in ${unit}, which do not compare`);
    return Number(value) * change.scale + change.offset;
  });
}
