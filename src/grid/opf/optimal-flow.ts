import { InvalidInput } from '../../core/errors.ts';
import { job } from '../../core/job.ts';
import { branchFlow, type SolvedFlow } from '../flow/result.ts';
import { RADIANS } from '../network/ends.ts';
import { findIslands } from '../network/islands.ts';
import { type Network, withLeastImpedance } from '../network/network.ts';
import { addCost, costAt, isConvex } from './costs.ts';
import { nearestFeasible, plainObstacle } from './infeasibility.ts';
import { minimise, type Optimum } from './interior-point.ts';
import { buildModel, type Method, type Model } from './model.ts';

/** A DC result has every live bus at 1 pu, no reactive power and no losses. A dead bus has no price. */
type Dispatched = Pick<SolvedFlow, 'converged' | 'iterations' | 'lossesMw' | 'branches' | 'generators'> & {
  /** Per hour. */
  totalCost: number;
  buses: (SolvedFlow['buses'][number] & { pricePerMwh: number | undefined })[];
};

export type OptimalFlow = Dispatched | { converged: false; why: string };

/** The cheapest dispatch of the generators in service that meets the load within every limit. */
export function optimalFlow(exact: Network, method: Method): OptimalFlow {
  const network = withLeastImpedance(exact);
  checkCosts(network);
  const { islands } = findIslands(network);
  const obstacle = plainObstacle(network, islands, method);
  if (obstacle) return { converged: false, why: `infeasible: ${obstacle}` };

  const model = buildModel(network, islands, method);
  const money = addCosts(model, network);
  let optimum = minimise(model.program);
  if (!optimum) {
    const nearest = nearestFeasible(network, islands, method);
    // The AC problem is not convex, so a search that ends short proves nothing.
    const verdict = method === 'dc' ? 'infeasible' : 'infeasible, as far as a local search can tell';
    if (nearest?.why) return { converged: false, why: `${verdict}: ${nearest.why}` };
    if (!nearest) return { converged: false, why: 'the solver did not converge; the case may be infeasible' };
    const { variables } = model.program;
    for (let k = 0; k < 2 * network.buses.length; k++) variables[k]!.start = nearest.x[k]!;
    for (const { p, q = p } of model.outputs.values()) for (const k of [p, q]) variables[k]!.start = nearest.x[k]!;
    optimum = minimise(model.program);
  }
  if (optimum) return dispatched(network, model, optimum, money);
  return { converged: false, why: 'a feasible dispatch exists, but the solver did not converge on the cheapest' };
}
export const optimalFlowJob = job(import.meta.url, { optimalFlow });

function checkCosts({ generators }: Network): void {
  for (const [index, { inService, cost, reactiveCost }] of generators.entries()) {
    if (!inService) continue;
    if (!cost) throw new InvalidInput(`generator ${index + 1} has no cost; mpc.gencost needs a row for each generator`);
    if (isConvex(cost) && isConvex(reactiveCost)) continue;
    throw new InvalidInput(
      `the piecewise cost of generator ${index + 1} must grow steeper from each segment to the next`,
    );
  }
}

/** Returns the program's unit of money, which is chosen to put a typical marginal cost near 1. */
function addCosts({ program, outputs }: Model, { generators, baseMva }: Network): number {
  const slopes = [...outputs]
    .map(([index, { p }]) => {
      const [{ cost }, output] = [generators[index]!, program.variables[p]!.start * baseMva];
      return Math.abs(costAt(cost, output + 1e-3) - costAt(cost, output)) * 1e3;
    })
    .filter((slope) => slope > 0)
    .sort((a, b) => a - b);
  const money = (slopes[slopes.length >> 1] ?? 1) * baseMva;
  for (const [index, { p, q }] of outputs) {
    const { cost, reactiveCost } = generators[index]!;
    if (cost) addCost(program, p, cost, baseMva, money);
    if (reactiveCost && q !== undefined) addCost(program, q, reactiveCost, baseMva, money);
  }
  return money;
}

function dispatched(
  network: Network,
  model: Model,
  { x, multipliers, iterations }: Optimum,
  money: number,
): Dispatched {
  const { baseMva } = network;
  let totalCost = 0;
  const generators = network.generators.map(({ cost, reactiveCost }, index) => {
    const { p, q } = model.outputs.get(index) ?? {};
    const [pMw, qMvar] = [p === undefined ? 0 : x[p]! * baseMva, q === undefined ? 0 : x[q]! * baseMva];
    totalCost += (p === undefined ? 0 : costAt(cost, pMw)) + (q === undefined ? 0 : costAt(reactiveCost, qMvar));
    return { pMw, qMvar };
  });
  const buses = network.buses.map((_, bus) => {
    const balance = model.balances.get(bus);
    if (!balance) return { energised: false, vmPu: 0, vaDeg: 0, pricePerMwh: undefined };
    const pricePerMwh = (multipliers[balance.p]! * money) / baseMva;
    return { energised: true, vmPu: x[2 * bus + 1]!, vaDeg: x[2 * bus]! / RADIANS, pricePerMwh };
  });
  const branches = network.branches.map((_, branch) => {
    const powers = model.flows.get(branch)?.flatMap(({ p, q }) => [p.at(x) * baseMva, (q?.at(x) ?? 0) * baseMva]);
    return branchFlow(...(powers ?? []));
  });
  const lossesMw = branches.reduce((sum, { pFromMw, pToMw }) => sum + pFromMw + pToMw, 0);
  return { converged: true, iterations, totalCost, lossesMw, buses, branches, generators };
}
