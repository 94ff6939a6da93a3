// What the plant offers for each period, from its generators and the forecasts.

import { z } from 'zod';
import { mean, rounded } from '../../core/arithmetic.ts';
import { MINUTE } from '../../core/duration.ts';
import { Failure } from '../../core/errors.ts';
import type { Bid, Order, Period } from '../../core/market.ts';
import { marginalCost, type Unit } from '../../grid/dispatch/merit-order.ts';
import { forecastOutput } from '../../tools/forecast/request.ts';
import type { RunContext } from '../runtime/agent.ts';
import type { Config, Plant } from './config.ts';

const STEP_MS = 15 * MINUTE;
/** A cost that rises with the output is offered in this many steps. */
const STEPS = 4;

/** A period with nothing to sell or buy is left out. It rejects where a forecast cannot be made. */
export async function bidFor(
  periods: Period[],
  units: Unit[],
  { config, plant }: { config: Config; plant: Plant },
  { snapshot, tools }: RunContext<unknown>,
): Promise<Bid> {
  const horizon_minutes =
    (Math.max(...periods.map(({ end }) => Date.parse(end))) + STEP_MS - snapshot.now.wall) / MINUTE;
  async function totals(tool: string, sources: { input: { point: string }; scale: number }[]): Promise<number[]> {
    let sums = periods.map(() => 0);
    for (const { input, scale } of sources) {
      const { forecast } = z.object(forecastOutput).parse(await tools.call(tool, { ...input, horizon_minutes }));
      sums = periods.map((period, index) => (sums[index] ?? 0) + scale * meanOver(period, forecast, input.point));
    }
    return sums;
  }
  const loads = await totals(
    'load_forecast',
    plant.loads.map(({ point, scale }) => ({ input: { point }, scale })),
  );
  const yields = await totals(
    'generation_forecast',
    plant.renewables.map(({ described, scale }) => ({ input: described, scale })),
  );
  const all = periods.map(({ start }, index) => ({
    start,
    ...ordersOf(units, (loads[index] ?? 0) - (yields[index] ?? 0), config),
  }));
  return { periods: all.filter(({ offers, bids }) => offers.length + bids.length > 0) };
}

function meanOver({ start, end }: Period, forecast: { time: string; value: number }[], point: string): number {
  const steps = forecast.filter(({ time }) => Date.parse(time) + STEP_MS > Date.parse(start) && time < end);
  if (steps.length === 0) throw new Failure(`the forecast of ${point} does not reach ${start}`);
  return mean(steps.map(({ value }) => value));
}

/** The cheapest output serves the plant's own load. The rest is offered, and what is lacking is bought at any price. */
export function ordersOf(
  units: Unit[],
  netLoadMw: number,
  { strategy, max_bid_mw }: Pick<Config, 'strategy' | 'max_bid_mw'>,
): Record<'offers' | 'bids', Order[]> {
  // What the weather gives, and a generator's least output, come whatever the price.
  const blocks = [{ mw: Math.max(0, -netLoadMw), price: -Infinity }, ...units.flatMap(blocksOf)];
  const byPrice = new Map<number, number>();
  let [lackingMw, roomMw] = [Math.max(0, netLoadMw), max_bid_mw];
  for (const { mw, price } of blocks.sort((a, b) => a.price - b.price || 0)) {
    const usedMw = Math.min(mw, lackingMw);
    const offeredMw = rounded(Math.min(mw - usedMw, roomMw));
    const asked = strategy === 'price_taker' ? -Infinity : rounded(price, 2);
    [lackingMw, roomMw] = [lackingMw - usedMw, roomMw - offeredMw];
    if (offeredMw > 0) byPrice.set(asked, (byPrice.get(asked) ?? 0) + offeredMw);
  }
  const offers = [...byPrice].map(([price, mw]) => ({
    quantity_mw: rounded(mw),
    price_per_mwh: Number.isFinite(price) ? price : undefined,
  }));
  const boughtMw = rounded(Math.min(lackingMw, max_bid_mw));
  return { offers, bids: boughtMw > 0 ? [{ quantity_mw: boughtMw }] : [] };
}

/** Each step asks what its last MW costs, so that none is sold at a loss. */
function blocksOf(unit: Unit): { mw: number; price: number }[] {
  const count = unit.costPerMw2h ? STEPS : 1;
  const mw = (unit.pMaxMw - unit.pMinMw) / count;
  const steps = Array.from({ length: count }, (_, step) => ({
    mw,
    price: marginalCost(unit, unit.pMinMw + (step + 1) * mw),
  }));
  return [{ mw: unit.pMinMw, price: -Infinity }, ...steps];
}
