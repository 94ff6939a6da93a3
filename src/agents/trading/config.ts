import { z } from 'zod';
import type { PointId } from '../../core/point.ts';
import { durationWithin } from '../../core/schema.ts';
import { listSome } from '../../core/text.ts';
import { pvInput, windInput } from '../../tools/forecast/generation-forecast.ts';
import { type Fleet, fleetOf, configSchema as fleetSchema, generatorSchema } from '../dispatch/fleet.ts';
import type { SiteFacts } from '../runtime/agent.ts';
import type { Tie, Ties } from '../runtime/ties.ts';

const renewableSchema = z
  .strictObject({
    point: z.string().max(200).describe('the point of its output, positive while it generates'),
    pv: pvInput.optional().describe('the array, for its forecast'),
    wind: windInput.optional().describe('the turbine, for its forecast'),
  })
  .refine(({ pv, wind }) => !pv || !wind, 'give either "pv" or "wind"');

export const configSchema = fleetSchema.extend({
  market_endpoint: z.string().max(2000).describe('the name or the `url` of a `market` device in the site file'),
  strategy: z
    .enum(['price_taker', 'marginal_cost'])
    .default('marginal_cost')
    .describe(
      '`marginal_cost` asks what each block costs, in four steps for a quadratic cost; `price_taker` names no price',
    ),
  max_bid_mw: z.number().positive().max(1e7).describe('the most that it sells or buys in a period'),
  bid_before_close: durationWithin('2s', '2d')
    .prefault('30m')
    .describe('how long before a period closes it bids; keep this longer than `every`'),
  generators: z
    .array(generatorSchema)
    .max(200)
    .default([])
    .describe('those that deliver an award; each needs a `setpoint`'),
  renewables: z.array(renewableSchema).max(20).default([]).describe('plants whose output is forecast and offered'),
});
export type Config = z.output<typeof configSchema>;

/** `bid`, `periods` and `sold` are the points of its market device. */
export type Plant = Fleet & {
  renewables: (Tie & { described: Config['renewables'][number] })[];
  bid: PointId;
  periods: PointId;
  sold: PointId;
};

export function plantOf(config: Config, site: SiteFacts, ties: Ties): Plant {
  const fleet = fleetOf(config, ties);
  const renewables = config.renewables.flatMap((described, index) => {
    const tie = ties.number(described.point, ['renewables', index, 'point'], 'MW');
    return tie ? { ...tie, described } : [];
  });
  ties.distinct(
    config.renewables.map(({ point }) => point),
    ['renewables'],
  );
  for (const [index, { setpoint }] of fleet.generators.entries())
    if (!setpoint) ties.fault(['generators', index], 'it needs a "setpoint", to deliver what it is awarded');
  if (config.generators.length + config.renewables.length === 0 && config.load === undefined)
    ties.fault([], 'give "generators", "renewables" or "load"');
  const device = deviceOf(config.market_endpoint, site, ties);
  return { ...fleet, renewables, bid: `${device}.bid`, periods: `${device}.periods`, sold: `${device}.sold` };
}

/** The endpoint only picks among the site file's devices, so an agent can reach nothing else. */
function deviceOf(endpoint: string, { points }: SiteFacts, ties: Ties): string | undefined {
  const url = URL.parse(endpoint)?.href.replace(/\/+$/, '');
  const markets = [...(points?.values() ?? [])].filter(({ exchange }) => exchange !== undefined);
  const [found, second] = markets.filter(({ device, exchange }) => device === endpoint || exchange === url);
  if (found && !second) return found.device;
  const names = listSome(markets.map(({ device }) => device));
  const message = second
    ? `several devices have this URL; name one of ${names}`
    : `no device of the site file with "driver: market" has this name or URL; ${names ? `it has ${names}` : 'add one'}`;
  return ties.fault(['market_endpoint'], message);
}
