import { job } from '../../core/job.ts';
import { flowSolver } from '../flow/power-flow.ts';
import type { Flow } from '../flow/result.ts';
import { violationsOf } from '../flow/violations.ts';
import type { Network } from '../network/network.ts';
import { forestOf, liveBuses, withClosed } from '../topology/forest.ts';
import { bestSupply } from './search.ts';

/** Buses and branches go by index. */
export type Outage = {
  /** As it is switched now, with the loads that its dead buses would draw. */
  network: Network;
  operable: number[];
  /** Branches that may be open or closed. */
  unknown: number[];
  faulted: number[];
  /** Buses that must stay dead besides. */
  barred: number[];
  /** Buses whose supply is not to be given up for others. */
  kept: number[];
};

type Step = { branch: number; close: boolean; purpose: 'isolate' | 'restore' };

/** `dead` are the buses with no supply at the end. A plan that `isExhaustive` is the best that there is. */
export type Plan = { steps: Step[]; restoredMw: number; lostMw: number; dead: number[]; isExhaustive: boolean };

/** Opens the switches round the fault, then any others, and only then closes, outwards from the sources. */
export function planRestoration(outage: Outage): Plan {
  const { network, unknown } = outage;
  const operable = new Set(outage.operable);
  const known = withClosed(network, (branch, now) => now && !unknown.includes(branch));
  const live = liveBuses(known);
  const { root } = forestOf(
    withClosed(network, (branch, now) => unknown.includes(branch) || (now && !operable.has(branch))),
  );
  const zone = new Set(outage.faulted.filter((bus) => !live[bus]).map((bus) => root[bus]));
  const isCutOff = (bus: number): boolean => zone.has(root[bus]) && !live[bus];
  const isolating = outage.operable.filter((branch) => {
    const { from, to, closed } = known.branches[branch]!;
    return closed && isCutOff(from) !== isCutOff(to);
  });

  const doubtful = unknown.flatMap((branch) => [network.branches[branch]!.from, network.branches[branch]!.to]);
  const barred = new Set(
    [...outage.barred, ...doubtful, ...[...live.keys()].filter(isCutOff)].filter((bus) => !live[bus]),
  );
  const solve = flowSolver(network);
  // A generator that has lost its supply has tripped, and cannot be counted on.
  const generators = network.generators.map((own) => (live[own.bus] ? own : { ...own, inService: false }));
  const isolated = withClosed({ ...known, generators }, (branch, now) => now && !isolating.includes(branch));
  const start = tolerating(isolated, solve(isolated));
  function isFeasible(variant: Network): boolean {
    const flow = solve(variant);
    return flow.converged && violationsOf(variant, flow).length === 0;
  }
  const problem = { network: start, operable: outage.operable, barred, isFeasible };
  let found = bestSupply({ ...problem, kept: outage.kept.filter((bus) => !barred.has(bus)) });
  // A stuck switch may have put one of them out of reach.
  if (!found.network) found = bestSupply({ ...problem, kept: [...live.keys()].filter((bus) => live[bus]) });

  const { steps, end } = sequence(start, found.network ?? start, isFeasible);
  const after = liveBuses(end);
  const loadOf = (has: (bus: number) => boolean): number =>
    network.buses.reduce((sum, { loadMw }, bus) => sum + (has(bus) ? Math.max(loadMw, 0) : 0), 0);
  const isDead = (bus: number): boolean => !after[bus] && network.buses[bus]!.type !== 'isolated';
  return {
    steps: [...isolating.map((branch): Step => ({ branch, close: false, purpose: 'isolate' })), ...steps],
    restoredMw: loadOf((bus) => after[bus]! && !live[bus]),
    lostMw: loadOf(isDead),
    dead: [...after.keys()].filter(isDead),
    isExhaustive: found.isExhaustive,
  };
}
export const planRestorationJob = job(import.meta.url, { planRestoration });

/** A limit that is broken already may stay so, and may not get worse. */
function tolerating(network: Network, flow: Flow): Network {
  const [buses, branches] = [[...network.buses], [...network.branches]];
  for (const { kind, index, value } of flow.converged ? violationsOf(network, flow) : []) {
    if (kind === 'overload') branches[index] = { ...branches[index]!, ratingMva: value };
    else buses[index] = { ...buses[index]!, [kind === 'undervoltage' ? 'vmMinPu' : 'vmMaxPu']: value };
  }
  return { ...network, buses, branches };
}

/** Each close gives a state that has passed a power flow. Where none that supplies more does, two dead parts are joined. */
function sequence(
  start: Network,
  goal: Network,
  isFeasible: (variant: Network) => boolean,
): { steps: Step[]; end: Network } {
  const changes = [...start.branches.keys()].filter(
    (branch) => start.branches[branch]!.closed !== goal.branches[branch]!.closed,
  );
  const closes = new Set(changes.filter((branch) => goal.branches[branch]!.closed));
  const order = changes.filter((branch) => !closes.has(branch));
  let end = withClosed(start, (branch, now) => now && !order.includes(branch));
  while (closes.size > 0) {
    const [before, live] = [end, liveBuses(end)];
    const feeds = (branch: number): number =>
      Number(live[start.branches[branch]!.from] || live[start.branches[branch]!.to]);
    const closing = (branch: number): Network => withClosed(before, (other, now) => now || other === branch);
    const next = [...closes].sort((a, b) => feeds(b) - feeds(a)).find((branch) => isFeasible(closing(branch)));
    if (next === undefined) return { steps: [], end: start };
    closes.delete(next);
    order.push(next);
    end = closing(next);
  }
  return { steps: order.map((branch) => ({ branch, close: goal.branches[branch]!.closed, purpose: 'restore' })), end };
}
