import { z } from 'zod';
import { messageOf } from '../../core/errors.ts';
import { named } from '../../core/schema.ts';
import { breakerInput, gasesInput, transformerInput, wearOf } from '../../tools/grid/equipment-health.ts';
import type { Tie, Ties } from '../runtime/ties.ts';

const point = z.string().max(200);
/** A point, or a figure from a laboratory or a log book. */
const source = z.union([z.number().min(0).max(1e9), point], 'expected a point, or a number that is not negative');

const itemSchema = z.strictObject({
  transformer: transformerInput
    .omit({ load_pu: true, since: true, timezone: true })
    .extend({
      point: point.describe('the point of its load: a current or an apparent power'),
      rated_load: z.number().positive().describe("in that point's unit"),
      ambient: point.optional().describe("the point of the air's temperature, in place of `ambient_c`"),
    })
    .optional()
    .describe('a transformer, for its heat and ageing'),
  gases_ppm: gasesInput(source).optional().describe("gases in a transformer's oil: each a point or a fixed number"),
  breaker: breakerInput
    .extend({ operations: source.optional().describe('its count of operations: a point or a fixed number') })
    .optional()
    .describe('a breaker, for its wear'),
});
export type Item = z.output<typeof itemSchema>;

export const configSchema = z.strictObject({
  equipment: named(itemSchema)
    .refine((all) => {
      const { length } = Object.keys(all);
      return length >= 1 && length <= 200;
    }, 'expected from 1 to 200 pieces of equipment')
    .describe('from 1 to 200 pieces of equipment'),
});
export type Config = z.output<typeof configSchema>;

/** `ambient` is in °C. `ties` has every point of it. */
export type Equipment = Item & { name: string; ambient: Tie | undefined; ties: Tie[] };

export function equipmentOf(config: Config, ties: Ties): Equipment[] {
  return Object.entries(config.equipment).map(([name, item]) => {
    const { transformer, gases_ppm, breaker } = item;
    const at = (...keys: string[]): string[] => ['equipment', name, ...keys];
    const tie = (given: unknown, ...keys: string[]): Tie | undefined =>
      typeof given === 'string' ? ties.number(given, at(...keys)) : undefined;
    if (!transformer && !gases_ppm && !breaker) ties.fault(at(), 'give "transformer", "gases_ppm" or "breaker"');
    try {
      if (breaker) wearOf({ ...breaker, operations: breaker.operations === undefined ? undefined : 0 });
    } catch (error) {
      ties.fault(at(), messageOf(error));
    }
    const ambient = ties.number(transformer?.ambient, at('transformer', 'ambient'), 'degC');
    const all = [
      ambient,
      tie(transformer?.point, 'transformer', 'point'),
      tie(breaker?.operations, 'breaker', 'operations'),
      ...Object.entries(gases_ppm ?? {}).map(([gas, given]) => tie(given, 'gases_ppm', gas)),
    ];
    return { ...item, name, ambient, ties: all.filter((own) => own !== undefined) };
  });
}
