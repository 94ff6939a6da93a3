/** With no price it takes whatever the market clears at. */
export type Order = { quantityMw: number; pricePerMwh?: number | undefined };

/** The fills are in the order of the offers and the bids. */
export type Clearing = {
  volumeMw: number;
  /** Undefined where nothing trades, or no order names a price. */
  pricePerMwh: number | undefined;
  offersMw: number[];
  bidsMw: number[];
};

/** The orders of one side at one price. */
type Level = { price: number; quantityMw: number; leftMw: number };

/** As a share of a level. Less than this is what rounding leaves, and must not set the price. */
const DUST = 1e-9;

/**
 * A uniform-price double auction. It trades the most that buyers value at no less than sellers ask. Orders at the same
 * price are filled in proportion. Where a range of prices would clear, it takes the middle.
 */
export function clearAuction(offers: readonly Order[], bids: readonly Order[]): Clearing {
  const [supply, demand] = [levelsOf(offers, -Infinity), levelsOf(bids, Infinity)];
  const sellers = [...supply.values()].sort((a, b) => a.price - b.price);
  const buyers = [...demand.values()].sort((a, b) => b.price - a.price);
  let [seller, buyer, volumeMw] = [0, 0, 0];
  let [floor, ceiling] = [-Infinity, Infinity];
  while (sellers[seller] && buyers[buyer] && sellers[seller]!.price <= buyers[buyer]!.price) {
    const pair = [sellers[seller]!, buyers[buyer]!] as const;
    const mw = Math.min(pair[0].leftMw, pair[1].leftMw);
    for (const level of pair) level.leftMw = level.leftMw - mw > DUST * level.quantityMw ? level.leftMw - mw : 0;
    volumeMw += mw;
    [floor, ceiling] = [pair[0].price, pair[1].price];
    if (pair[0].leftMw === 0) seller++;
    if (pair[1].leftMw === 0) buyer++;
  }
  // Nobody who is left out may want in at the price. Where those with no price are, the last to trade sets it.
  const ends = [Math.max(floor, buyers[buyer]?.price ?? floor), Math.min(ceiling, sellers[seller]?.price ?? ceiling)];
  const range = [ends, [floor, ceiling]].map((pair) => pair.filter(Number.isFinite)).find(({ length }) => length > 0);

  const fills = (orders: readonly Order[], levels: Map<number, Level>, unpriced: number): number[] =>
    orders.map(({ quantityMw, pricePerMwh = unpriced }) => {
      const level = levels.get(pricePerMwh);
      return level ? quantityMw * (1 - level.leftMw / level.quantityMw) : 0;
    });
  return {
    volumeMw,
    pricePerMwh: range && volumeMw > 0 ? (range[0]! + range.at(-1)!) / 2 : undefined,
    offersMw: fills(offers, supply, -Infinity),
    bidsMw: fills(bids, demand, Infinity),
  };
}

function levelsOf(orders: readonly Order[], unpriced: number): Map<number, Level> {
  const levels = new Map<number, Level>();
  for (const { quantityMw: own, pricePerMwh: price = unpriced } of orders) {
    const quantityMw = own + (levels.get(price)?.quantityMw ?? 0);
    if (own > 0) levels.set(price, { price, quantityMw, leftMw: quantityMw });
  }
  return levels;
}
