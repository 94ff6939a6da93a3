import { z } from 'zod';
import type { PointId } from '../../core/point.ts';
import { goodValue, type Snapshot } from '../../core/sample.ts';
import type { Unit } from '../../grid/dispatch/merit-order.ts';
import { liveNetwork, type SiteNetwork } from '../../grid/network/live.ts';
import { liveBuses } from '../../grid/topology/forest.ts';
import { generatorKeys, unitFrom } from '../../tools/grid/economic-dispatch.ts';
import { isOn, measure, type Tie, type Ties } from '../runtime/ties.ts';

const point = z.string().max(200);

export const generatorSchema = z
  .strictObject({
    ...generatorKeys,
    setpoint: point
      .optional()
      .describe('the point that sets its output; with none it is taken to follow by itself, as the grid does'),
    running: point.optional().describe("a flag's point; while that is false the generator is left out"),
  })
  .omit({ initial_mw: true });

export const configSchema = z.strictObject({
  load: z
    .union([point, z.array(point).min(1).max(20)])
    .optional()
    .describe('a point, or several to add up: all that is consumed, and not what a meter at the grid shows'),
  network_id: z
    .string()
    .max(200)
    .optional()
    .describe(
      'generators take `setpoint` and `running` from their namesakes in this network, and one on a dead bus is left out',
    ),
  generators: z.array(generatorSchema).min(1).max(200).describe('those that share the load'),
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
  return { loads: loadPoints.flatMap((id) => ties.number(id, ['load'], 'MW') ?? []), generators, network };
}

export function flagsOf({ generators, network }: Fleet): PointId[] {
  return [
    ...generators.flatMap(({ running }) => running ?? []),
    ...(network?.switches.map(({ state }) => state) ?? []),
  ];
}

/** Those that are running, on a bus that is live. */
export function available({ generators, network }: Fleet, snapshot: Snapshot): Generator[] {
  const now = network && liveNetwork(network, (point) => goodValue(snapshot, point)).network;
  const isLive = now && liveBuses(now);
  return generators.filter(
    ({ running, index = -1 }) =>
      (running === undefined || isOn(snapshot, running)) && (!isLive || isLive[now.generators[index]?.bus ?? -1]),
  );
}

/** The points, of the flags and of these ties, that give no good reading. */
export function unread(fleet: Fleet, ties: Tie[], snapshot: Snapshot): PointId[] {
  return [
    ...ties.filter((tie) => measure(snapshot, tie) === undefined).map(({ point }) => point),
    ...flagsOf(fleet).filter((point) => isOn(snapshot, point) === undefined),
  ];
}
