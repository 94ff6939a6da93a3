import { job } from '../../core/job.ts';
import type { Network } from '../network/network.ts';
import { flowSolver } from './power-flow.ts';
import type { SolvedFlow } from './result.ts';
import { severity, type Violation, violationsOf } from './violations.ts';

/** Of one outage. A large case that starts with many would otherwise repeat them thousands of times. */
export const MAX_VIOLATIONS = 100;

export type Element = { of: 'branch' | 'generator'; index: number };

/** With a `failure`, there is no power flow to tell of the rest. */
export type Outage = Element & {
  failure?: string;
  /** Beyond what was unsupplied before. */
  lostLoadMw: number;
  /** What the generators that make up the balance would have to give above their greatest output. */
  shortfallMw: number;
  /** The worst first, whether or not they were there before. */
  violations: Violation[];
  violationCount: number;
  /** The sum over all violations. */
  severity: number;
};

export type Contingencies =
  | { converged: true; base: { violations: Violation[]; lostLoadMw: number }; outages: Outage[] }
  | { converged: false; why: string };

/**
 * Takes out each of `elements` in turn, by default all that are in and live, and solves a full AC flow. Outages come
 * worst first: those with no solution, then by lost load, then by severity.
 */
export function contingencyAnalysis(
  network: Network,
  { elements, reactiveLimits }: { elements?: Element[]; reactiveLimits?: boolean } = {},
): Contingencies {
  const solve = flowSolver(network);
  const start = solve(network, { reactiveLimits });
  if (!start.converged) return { converged: false, why: `with nothing out, ${start.why}` };

  const outages = (elements ?? liveElements(network, start)).map(({ of, index }): Outage => {
    const reduced = without(network, { of, index });
    const flow = solve(reduced, { reactiveLimits, start });
    const violations = flow.converged ? violationsOf(reduced, flow) : [];
    return {
      of,
      index,
      failure: flow.converged ? undefined : flow.why,
      lostLoadMw: flow.converged ? flow.unservedMw - start.unservedMw : 0,
      shortfallMw: flow.converged ? shortfall(reduced, flow) : 0,
      violations: violations.slice(0, MAX_VIOLATIONS),
      violationCount: violations.length,
      severity: violations.reduce((sum, violation) => sum + severity(violation), 0),
    };
  });
  outages.sort(
    (a, b) =>
      Number(!a.failure) - Number(!b.failure) ||
      b.lostLoadMw - a.lostLoadMw ||
      b.severity - a.severity ||
      b.shortfallMw - a.shortfallMw,
  );
  return { converged: true, base: { violations: violationsOf(network, start), lostLoadMw: start.unservedMw }, outages };
}
export const contingencyAnalysisJob = job(import.meta.url, { contingencyAnalysis });

function liveElements({ branches, generators }: Network, { buses }: SolvedFlow): Element[] {
  const isLive = (bus: number): boolean => buses[bus]!.energised;
  return [
    ...branches.flatMap(({ closed, from, to }, index): Element[] =>
      closed && isLive(from) && isLive(to) ? [{ of: 'branch', index }] : [],
    ),
    ...generators.flatMap(({ inService, bus }, index): Element[] =>
      inService && isLive(bus) ? [{ of: 'generator', index }] : [],
    ),
  ];
}

function without(network: Network, { of, index }: Element): Network {
  const { branches, generators } = network;
  return of === 'branch'
    ? { ...network, branches: branches.with(index, { ...branches[index]!, closed: false }) }
    : { ...network, generators: generators.with(index, { ...generators[index]!, inService: false }) };
}

function shortfall({ generators }: Network, flow: SolvedFlow): number {
  const balancing = new Set(
    generators.filter((own, index) => flow.generators[index]!.pMw > own.pMw).map(({ bus }) => bus),
  );
  const excesses = new Map<number, number>();
  for (const [index, { bus, inService, pMaxMw }] of generators.entries())
    if (inService && balancing.has(bus))
      excesses.set(bus, (excesses.get(bus) ?? 0) + flow.generators[index]!.pMw - pMaxMw);
  return [...excesses.values()].reduce((sum, excess) => sum + Math.max(excess, 0), 0);
}
