import { job } from '../../core/job.ts';
import type { Generator, Network } from '../network/network.ts';
import { optimalFlow } from '../opf/optimal-flow.ts';

/** `bus` is an index. */
export type NodalOrder = { bus: number; quantityMw: number; pricePerMwh: number };

/** A dead bus has no price. `generatorsMw` is of the case's own, and `congested` has the indices of full branches. */
type NodalClearing =
  | {
      feasible: true;
      pricesPerMwh: (number | undefined)[];
      generatorsMw: number[];
      offersMw: number[];
      bidsMw: number[];
      congested: number[];
    }
  | { feasible: false; why: string };

const FULL = 1 - 1e-6;

/**
 * Clears on the DC model. The case's loads must be served, and bids come on top of them. Offers take the place of the
 * case's generators; with none, those offer at their costs.
 */
export function clearNodal(
  network: Network,
  offers: readonly NodalOrder[],
  bids: readonly NodalOrder[],
): NodalClearing {
  // They stay in service, as an island with no generator is dead.
  const own = network.generators.map((generator) =>
    offers.length > 0 ? { ...trader(generator.bus, 0, 0), inService: generator.inService } : generator,
  );
  const orders = [...offers, ...bids.map((bid) => ({ ...bid, quantityMw: -bid.quantityMw }))];
  // Orders that tie at one bus trade as one, and so are filled in proportion.
  const ties = [...Map.groupBy(orders, (o) => `${o.bus} ${o.pricePerMwh} ${Math.sign(o.quantityMw)}`).values()];
  const totals = ties.map((tie) => tie.reduce((total, { quantityMw }) => total + quantityMw, 0));
  const traders = ties.map(([first], index) => trader(first!.bus, totals[index]!, first!.pricePerMwh));
  const flow = optimalFlow({ ...network, generators: [...own, ...traders] }, 'dc');
  if (!flow.converged) return { feasible: false, why: flow.why };

  const filled = new Map(
    ties.flatMap((tie, index) => {
      const share = flow.generators[own.length + index]!.pMw / (totals[index] || 1);
      return tie.map((order) => [order, Math.abs(order.quantityMw * share)]);
    }),
  );
  const fills = orders.map((order) => filled.get(order)!);
  return {
    feasible: true,
    pricesPerMwh: flow.buses.map(({ pricePerMwh }) => pricePerMwh),
    generatorsMw: flow.generators.slice(0, own.length).map(({ pMw }) => pMw),
    offersMw: fills.slice(0, offers.length),
    bidsMw: fills.slice(offers.length),
    congested: network.branches.flatMap(({ ratingMva }, index) =>
      Math.abs(flow.branches[index]!.pFromMw) >= FULL * ratingMva ? index : [],
    ),
  };
}
export const clearNodalJob = job(import.meta.url, { clearNodal });

/** A buyer is a generator that runs backwards. */
function trader(bus: number, mw: number, pricePerMwh: number): Generator {
  const limits = { pMinMw: Math.min(0, mw), pMaxMw: Math.max(0, mw), qMinMvar: 0, qMaxMvar: 0 };
  const cost = { kind: 'polynomial' as const, coefficients: [0, pricePerMwh] };
  return { bus, inService: true, pMw: 0, qMvar: 0, vmPu: 1, ...limits, cost };
}
