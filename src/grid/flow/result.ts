import { RADIANS } from '../network/ends.ts';
import type { Generator } from '../network/network.ts';
import { type Equations, FIXED, type Newton, type Voltages } from './newton.ts';

/** Power is counted into the branch at each end. `mva` is the greater of the two. */
export type BranchFlow = { pFromMw: number; qFromMvar: number; pToMw: number; qToMvar: number; mva: number };

/** The lists follow the network's. A dead bus has no voltage, and what is open, off or dead carries nothing. */
export type SolvedFlow = {
  converged: true;
  iterations: number;
  /** In the branches. */
  lossesMw: number;
  /** The load of the dead buses, but for those that the case has out of service. */
  unservedMw: number;
  buses: { energised: boolean; vmPu: number; vaDeg: number }[];
  branches: BranchFlow[];
  generators: { pMw: number; qMvar: number }[];
};

export type Flow = SolvedFlow | { converged: false; why: string };

export function branchFlow(pFromMw = 0, qFromMvar = 0, pToMw = 0, qToMvar = 0): BranchFlow {
  const mva = Math.sqrt(Math.max(pFromMw ** 2 + qFromMvar ** 2, pToMw ** 2 + qToMvar ** 2));
  return { pFromMw, qFromMvar, pToMw, qToMvar, mva };
}

export function flowResult(equations: Equations, { vm, va }: Voltages, newton: Newton, iterations: number): SolvedFlow {
  const { network, ends } = equations;
  const { baseMva } = network;
  const { flows } = newton;
  let [lossesMw, unservedMw] = [0, 0];
  const branches = new Array<BranchFlow>(network.branches.length).fill(branchFlow());
  for (let at = 0; at < 2 * ends.length; at += 4) {
    const flow = branchFlow(
      flows[at]! * baseMva,
      flows[at + 1]! * baseMva,
      flows[at + 2]! * baseMva,
      flows[at + 3]! * baseMva,
    );
    branches[ends[at / 2]!.branch] = flow;
    lossesMw += flow.pFromMw + flow.pToMw;
  }
  const buses = network.buses.map(({ type, loadMw }, bus) => {
    if (vm[bus] === 0 && type !== 'isolated') unservedMw += Math.max(loadMw, 0);
    return { energised: vm[bus]! > 0, vmPu: vm[bus]!, vaDeg: va[bus]! / RADIANS };
  });
  const generators = outputs(equations, vm, newton.injections);
  return { converged: true, iterations, lossesMw, unservedMw, buses, branches, generators };
}

/** At a reference bus the first generator makes up the balance. Reactive power is shared by each one's range. */
function outputs(
  { network, kinds, p }: Equations,
  vm: Float64Array,
  injections: Float64Array,
): SolvedFlow['generators'] {
  const { buses, generators, baseMva } = network;
  const column = (): Float64Array => new Float64Array(buses.length);
  const [least, ranges, counts] = [column(), column(), column()];
  for (const { bus, inService, qMinMvar, qMaxMvar } of generators) {
    if (!inService) continue;
    least[bus]! += qMinMvar;
    ranges[bus]! += qMaxMvar - qMinMvar;
    counts[bus]!++;
  }
  function reactive({ bus, qMvar, qMinMvar, qMaxMvar }: Generator): number {
    if (buses[bus]!.type === 'pq') return qMvar;
    const total = injections[2 * bus + 1]! * baseMva + buses[bus]!.loadMvar;
    if (counts[bus] === 1 || !Number.isFinite(ranges[bus])) return total / counts[bus]!;
    return (
      qMinMvar + (total - least[bus]!) * (ranges[bus]! > 0 ? (qMaxMvar - qMinMvar) / ranges[bus]! : 1 / counts[bus]!)
    );
  }
  const balanced = new Set<number>();
  return generators.map((generator) => {
    const { bus, inService, pMw } = generator;
    if (!inService || vm[bus] === 0) return { pMw: 0, qMvar: 0 };
    const balances = kinds[bus] === FIXED && !balanced.has(bus);
    if (balances) balanced.add(bus);
    return { pMw: pMw + (balances ? (injections[2 * bus]! - p[bus]!) * baseMva : 0), qMvar: reactive(generator) };
  });
}
