/** Up to `kw` may be taken, at `cost` for each kWh. */
export type Bid = { kw: number; cost: number };

/**
 * What to take of each bid, so as to get `needKw` for the least cost, or else all that there is. The cheapest go first,
 * and bids of one cost each give the same part of what they offer.
 */
export function share(bids: readonly Bid[], needKw: number): number[] {
  const offered = new Map<number, number>();
  for (const { kw, cost } of bids) offered.set(cost, (offered.get(cost) ?? 0) + kw);
  const parts = new Map<number, number>();
  let left = Math.max(0, needKw);
  for (const [cost, kw] of [...offered].sort(([a], [b]) => a - b)) {
    const taken = Math.min(left, kw);
    parts.set(cost, kw > 0 ? taken / kw : 0);
    left -= taken;
  }
  return bids.map(({ kw, cost }) => kw * (parts.get(cost) ?? 0));
}
