import { z } from 'zod';
import type { PointId } from '../../core/point.ts';
import type { Unit } from '../../grid/dispatch/merit-order.ts';
import type { SiteNetwork } from '../../grid/network/live.ts';
import { generatorKeys, unitFrom } from '../../tools/grid/economic-dispatch.ts';
import type { Tie, Ties } from '../runtime/ties.ts';

const point = z.string().max(200);

export const configSchema = z.strictObject({
  load: z.union([point, z.array(point).min(1).max(20)]).optional(),
  network_id: z.string().max(200).optional(),
  generators: z
    .array(
      z
        .strictObject({ ...generatorKeys, setpoint: point.optional(), running: point.optional() })
        .omit({ initial_mw: true }),
    )
    .min(1)
    .max(200),
});
export type Config = z.output<typeof configSchema>;

/** With no `setpoint` it follows by itself, as the grid does. `index` is its place in the network. */
export type Generator = Unit & { setpoint?: Tie; running?: PointId; index?: number };

/** All ties are in MW. */
export type Fleet = { loads: Tie[]; generators: Generator[]; network: SiteNetwork | undefined };

export function fleetOf(config: Config, ties: Ties): Fleet {
  const network = ties.network(config.network_id);
  const loadPoints = [config.load ?? []].flat();
  const generators = config.generators.map((own, row): Generator => {
    const at = (key: string): PropertyKey[] => ['generators', row, key];
    const tied = network?.generators.find(({ name }) => name === own.name);
    if (own.pmin_mw > own.pmax_mw) ties.fault(at('pmin_mw'), 'is above "pmax_mw"');
    if (network && !tied) ties.fault(at('name'), `${config.network_id} has no generator "${own.name}"`);
    return {
      ...unitFrom(own),
      setpoint: ties.number(own.setpoint, at('setpoint'), 'MW') ?? tied?.setpoint,
      running: ties.flag(own.running, at('running')) ?? tied?.running,
      index: tied?.generator,
    };
  });
  const setpoints = generators.map(({ setpoint }) => setpoint?.point);
  for (const keys of [generators.map(({ name }) => name), setpoints]) ties.distinct(keys, ['generators']);
  ties.distinct(loadPoints, ['load']);
  if (loadPoints.length === 0 && setpoints.some(Boolean))
    ties.fault([], 'to set outputs it needs a "load": the point that measures it, or a list to add up');
  return { loads: loadPoints.flatMap((id) => ties.number(id, ['load'], 'MW') ?? []), generators, network };
}
