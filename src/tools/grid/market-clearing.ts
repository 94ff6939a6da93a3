import { z } from 'zod';
import { InvalidInput } from '../../core/errors.ts';
import { clearAuction, type Order } from '../../grid/market/auction.ts';
import { clearNodalJob, type NodalOrder } from '../../grid/market/nodal.ts';
import { compute } from '../compute.ts';
import { defineTool, type ToolContext } from '../tool.ts';
import { megawatts, money } from './economic-dispatch.ts';
import { networkInput, networkOf } from './network.ts';
import { busId, figure, verdict } from './views.ts';

const MAX_ORDERS = 10_000;
/** The interior-point method leaves a few watts with an order that gets nothing. */
const NODAL_DECIMALS = 5;

const order = z.strictObject({
  name: z.string().min(1).max(100).describe('what the result calls it'),
  quantity_mw: megawatts.min(0).describe('the most to trade'),
  price_per_mwh: money.optional().describe('with none, it takes any price'),
  bus: z.int().optional().describe('on a network'),
});
const orders = z.array(order).max(MAX_ORDERS).default([]);
const input = z.strictObject({ offers: orders.describe('to sell'), bids: orders.describe('to buy'), ...networkInput });
type Input = z.output<typeof input>;

const price = z.number().nullable();
const awards = z.array(
  z.object({ name: z.string(), bus: z.int().optional(), cleared_mw: z.number(), price_per_mwh: price }),
);
const figures = z.object({
  price_per_mwh: price.describe('of an auction with no network; null where nothing trades'),
  cleared_mw: z.number(),
  offers: awards,
  bids: awards,
  buses: z.array(z.object({ id: z.int(), price_per_mwh: price.describe('null at a dead bus') })),
  congested_branches: z.array(z.int()),
});
const output = z.object({ ...verdict, ...figures.partial().shape });

export const marketClearingTool = defineTool({
  name: 'market_clearing',
  description: 'Clears offers and bids in a uniform-price double auction, or at nodal prices on a network.',
  input,
  output,
  run(given, context) {
    const all = [...given.offers, ...given.bids];
    const namesNetwork = context.data.network || given.network_id !== undefined || given.open_branches;
    if (namesNetwork || all.some(({ bus }) => bus !== undefined)) return onNetwork(given, context);
    if (all.length > 0) return auction(given);
    throw new InvalidInput('give "offers" and "bids", or a network with --network or "network_id"');
  },
});

const rounded = (value: number): number => figure(value, 6);
const shown = (value: number | undefined): number | null => (value === undefined ? null : rounded(value));

function auction({ offers, bids }: Input): z.input<typeof output> {
  const plain = (side: Input['bids']): Order[] =>
    side.map((own) => ({ quantityMw: own.quantity_mw, pricePerMwh: own.price_per_mwh }));
  const { volumeMw, pricePerMwh, offersMw, bidsMw } = clearAuction(plain(offers), plain(bids));
  const price_per_mwh = shown(pricePerMwh);
  const awarded = (side: Input['bids'], fills: number[]): z.input<typeof awards> =>
    side.map(({ name }, index) => ({ name, cleared_mw: rounded(fills[index] ?? Number.NaN), price_per_mwh }));
  const warnings: string[] = [];
  if (price_per_mwh === null)
    warnings.push(volumeMw > 0 ? 'no order that trades names a price' : 'nothing trades: no bid reaches an offer');
  const firmMw = bids.reduce((total, bid) => total + (bid.price_per_mwh === undefined ? bid.quantity_mw : 0), 0);
  const shortMw = rounded(firmMw - volumeMw);
  if (shortMw > 0) warnings.push(`the offers fall ${shortMw} MW short of the bids that take any price`);
  return {
    converged: true,
    warnings,
    price_per_mwh,
    cleared_mw: rounded(volumeMw),
    offers: awarded(offers, offersMw),
    bids: awarded(bids, bidsMw),
  };
}

async function onNetwork(given: Input, context: ToolContext): Promise<z.input<typeof output>> {
  const network = networkOf(given, context);
  const { warnings } = network;
  const indices = new Map(network.buses.map(({ id }, index) => [id, index]));
  function placed({ name, bus: id, quantity_mw, price_per_mwh }: z.output<typeof order>): NodalOrder & Named {
    if (id === undefined || price_per_mwh === undefined)
      throw new InvalidInput(`on a network, ${JSON.stringify(name)} needs a "bus" and a "price_per_mwh"`);
    const bus = indices.get(id);
    if (bus === undefined) throw new InvalidInput(`${JSON.stringify(name)} is at bus ${id}, which the case lacks`);
    return { name, bus, quantityMw: quantity_mw, pricePerMwh: price_per_mwh };
  }
  const [offers, bids] = [given.offers.map(placed), given.bids.map(placed)];
  const result = await compute(context, clearNodalJob, network, offers, bids);
  if (!result.feasible) return { converged: false, reason: result.why, warnings };

  const awarded = (side: Named[], fills: number[]): z.input<typeof awards> =>
    side.map(({ name, bus }, index) => ({
      name,
      bus: busId(network, bus),
      cleared_mw: figure(fills[index] ?? Number.NaN, NODAL_DECIMALS),
      price_per_mwh: shown(result.pricesPerMwh[bus]),
    }));
  const generators = network.generators.map(({ bus }, index) => ({ name: `generator ${index + 1}`, bus }));
  const sold = offers.length > 0 ? awarded(offers, result.offersMw) : awarded(generators, result.generatorsMw);
  return {
    converged: true,
    warnings,
    cleared_mw: rounded(sold.reduce((total, { cleared_mw }) => total + Math.max(0, cleared_mw), 0)),
    offers: sold,
    bids: awarded(bids, result.bidsMw),
    buses: network.buses.map(({ id }, bus) => ({ id, price_per_mwh: shown(result.pricesPerMwh[bus]) })),
    congested_branches: result.congested.map((index) => index + 1),
  };
}

type Named = { name: string; bus: number };
