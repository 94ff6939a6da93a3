import { job } from '../../core/job.ts';
import { liveEnds, RADIANS } from '../network/ends.ts';
import { findIslands, type Island } from '../network/islands.ts';
import type { Network } from '../network/network.ts';
import { type Attempt, type Equations, FIXED, Newton, POWER, VOLTAGE, type Voltages } from './newton.ts';
import { type Flow, flowResult, type SolvedFlow } from './result.ts';

export type FlowOptions = {
  /** A generator that passes a reactive limit is held there, and lets go of its voltage. A reference has no limit. */
  reactiveLimits?: boolean;
  /** The solution of a like network, to start from. */
  start?: SolvedFlow;
};

/** The AC power flow of every island that has a source. */
export function powerFlow(network: Network, options: FlowOptions = {}): Flow {
  return flowSolver(network)(network, options);
}
export const powerFlowJob = job(import.meta.url, { powerFlow });

/** For many flows on networks with the buses and branch ends of this one. Anything else may differ between them. */
export function flowSolver(pattern: Network): (network: Network, options?: FlowOptions) => Flow {
  const newton = new Newton(pattern);
  return (network, { reactiveLimits, start } = {}) => {
    const { islands } = findIslands(network);
    const { equations, voltages } = pose(network, islands, start);
    const { vm, va } = voltages;
    const flat = { vm: vm.map((v, bus) => (equations.kinds[bus] === POWER ? 1 : v)), va: va.slice() };

    // Angles that a case leaves at zero are no start across a phase shift: they can lead to a false, low solution.
    const isUnsolved = !start && va.every((angle) => angle === 0);
    const isShifted = isUnsolved && network.branches.some(({ shiftDeg }) => shiftDeg !== 0);
    let attempt = isShifted ? undefined : newton.solve(equations, voltages);
    if (!attempt?.converged) {
      vm.set(flat.vm);
      va.set(flat.va);
      newton.guessAngles(equations, withoutSurplus(equations, islands), va);
      const second = newton.solve(equations, voltages);
      if (!attempt || second.converged || second.mismatch < attempt.mismatch) attempt = second;
    }
    if (!attempt.converged) return diverged(network, attempt, '');

    let { iterations } = attempt;
    while (reactiveLimits && holdAtLimits(equations, newton.injections)) {
      attempt = newton.solve(equations, voltages);
      iterations += attempt.iterations;
      if (!attempt.converged) return diverged(network, attempt, " within the generators' reactive limits");
    }
    return flowResult(equations, voltages, newton, iterations);
  };
}

function pose(network: Network, islands: Island[], start?: SolvedFlow): { equations: Equations; voltages: Voltages } {
  const { buses, generators, baseMva } = network;
  const column = (): Float64Array => new Float64Array(buses.length);
  const [p, q, vm, va] = [column(), column(), column(), column()];
  const kinds = new Uint8Array(buses.length).fill(FIXED);
  for (const island of islands) {
    if (island.references.length === 0) continue;
    for (const bus of island.buses) {
      const own = buses[bus]!;
      const isReference = island.references.includes(bus);
      const isWarm = start?.buses[bus]?.energised && !(isReference && own.type === 'reference');
      const { vmPu, vaDeg } = isWarm ? start.buses[bus]! : own;
      kinds[bus] = isReference ? FIXED : POWER;
      p[bus] = -own.loadMw / baseMva;
      q[bus] = -own.loadMvar / baseMva;
      vm[bus] = vmPu > 0.5 && vmPu < 1.5 ? vmPu : 1;
      va[bus] = vaDeg * RADIANS;
    }
  }
  for (const { bus, inService, pMw, qMvar, vmPu } of generators) {
    if (!inService || vm[bus] === 0) continue;
    p[bus]! += pMw / baseMva;
    q[bus]! += qMvar / baseMva;
    if (buses[bus]!.type === 'pq') continue;
    vm[bus] = vmPu;
    if (kinds[bus] === POWER) kinds[bus] = VOLTAGE;
  }
  return { equations: { network, ends: liveEnds(network, vm), kinds, p, q }, voltages: { vm, va } };
}

/** A linear flow has no losses, so what covers them is spread over the loads, or it would all flow to the reference. */
function withoutSurplus({ p }: Equations, islands: Island[]): Float64Array {
  const spread = p.slice();
  for (const { buses } of islands) {
    const surplus = buses.reduce((sum, bus) => sum + p[bus]!, 0);
    const drawn = buses.reduce((sum, bus) => sum - Math.min(p[bus]!, 0), 0);
    for (const bus of buses) if (p[bus]! < 0) spread[bus]! *= 1 + Math.min(Math.max(surplus / drawn, 0), 0.1);
  }
  return spread;
}

/** False where every generator that holds a voltage is within its limits. */
function holdAtLimits({ network, kinds, q }: Equations, injections: Float64Array): boolean {
  const { buses, generators, baseMva } = network;
  const ranges = new Map<number, { min: number; max: number }>();
  for (const { bus, inService, qMinMvar, qMaxMvar } of generators) {
    if (!inService || kinds[bus] !== VOLTAGE) continue;
    const { min, max } = ranges.get(bus) ?? { min: -buses[bus]!.loadMvar, max: -buses[bus]!.loadMvar };
    ranges.set(bus, { min: min + qMinMvar, max: max + qMaxMvar });
  }
  let isAnyHeld = false;
  for (const [bus, { min, max }] of ranges) {
    const wanted = injections[2 * bus + 1]!;
    const possible = Math.min(Math.max(wanted, min / baseMva), max / baseMva);
    if (Math.abs(wanted - possible) < 1e-8) continue;
    kinds[bus] = POWER;
    q[bus] = possible;
    isAnyHeld = true;
  }
  return isAnyHeld;
}

function diverged({ buses, baseMva }: Network, { worst, mismatch }: Attempt, how: string): Flow {
  const nearest = `at best, bus ${buses[worst]!.id} was ${Number((mismatch * baseMva).toPrecision(3))} MVA out of balance`;
  const causes = "The load may be more than the network can carry, or the case's units may be wrong";
  return { converged: false, why: `the power flow did not converge${how}: ${nearest}. ${causes}` };
}
