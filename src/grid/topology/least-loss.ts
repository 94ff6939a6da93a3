import { job } from '../../core/job.ts';
import { flowSolver } from '../flow/power-flow.ts';
import type { SolvedFlow } from '../flow/result.ts';
import { severity, violationsOf } from '../flow/violations.ts';
import { findIslands } from '../network/islands.ts';
import { describeBranch, type Network, withOpen } from '../network/network.ts';
import { forestOf, liveBuses, pathBetween, withClosed } from './forest.ts';

/** Exchanges that may pass with nothing better found. */
const PATIENCE = 25;
/** Power flows times buses. */
const MAX_WORK = 10_000_000;

export type Radial = { open: number[]; flow: SolvedFlow; tried: number };
type Tried = { open: number[]; excess: number; lossesMw: number };

/** Keeping within the limits comes before losses. */
function isBetter(one: Tried, other: Tried | undefined): boolean {
  if (!other) return true;
  return one.excess === other.excess ? one.lossesMw < other.lossesMw - 1e-12 : one.excess < other.excess;
}

/**
 * The radial configuration with the least losses that a tabu search over branch exchanges finds. It moves only the
 * `switchable` branches, and supplies every bus that they can.
 */
export function leastLoss(network: Network, switchable: number[]): Radial | { why: string } {
  const solve = flowSolver(network);
  const movable = new Set(switchable);
  const meshed = withClosed(network, (branch, now) => now || movable.has(branch));
  if (findIslands(meshed).islands.every(({ references }) => references.length === 0))
    return { why: 'no source has a generator in service' };
  const live = liveBuses(meshed);
  for (const branch of switchable) {
    const { from, to } = network.branches[branch]!;
    if (!live[from] || !live[to]) movable.delete(branch);
  }
  const [loop] = forestOf(withClosed(network, (branch, now) => now && !movable.has(branch))).chords;
  if (loop !== undefined) return { why: `${describeBranch(network, loop)} is in a loop that no switch can open` };

  const seen = new Map<string, Tried>();
  function attempt(unsorted: number[]): Tried {
    const open = unsorted.toSorted((a, b) => a - b);
    const known = seen.get(String(open));
    if (known) return known;
    const variant = withOpen(network, open);
    const flow = solve(variant);
    const excess = flow.converged ? violationsOf(variant, flow).reduce((sum, one) => sum + severity(one), 0) : Infinity;
    const tried = { open, excess, lossesMw: flow.converged ? flow.lossesMw : Infinity };
    seen.set(String(open), tried);
    return tried;
  }

  let here = attempt(
    openWeakest(
      withClosed(network, (branch, now) => now || movable.has(branch)),
      movable,
      solve,
    ),
  );
  let best = here;
  const movedAt = new Map<number, number>();
  const hasTime = (): boolean => seen.size * network.buses.length < MAX_WORK;
  for (let round = 0, lastGain = 0; round - lastGain < PATIENCE && hasTime(); round++) {
    const forest = forestOf(withOpen(network, here.open));
    const ties = here.open.filter((branch) => movable.has(branch));
    const isResting = (branch: number): boolean =>
      round - (movedAt.get(branch) ?? -Infinity) <= Math.ceil(ties.length / 2);
    let move: { to: Tried; branches: number[] } | undefined;
    for (const tie of ties) {
      const { from, to } = network.branches[tie]!;
      for (const branch of pathBetween(forest, from, to)) {
        if (!movable.has(branch) || !hasTime()) continue;
        const next = attempt(here.open.map((open) => (open === tie ? branch : open)));
        const isAllowed = !(isResting(tie) || isResting(branch)) || isBetter(next, best);
        if (isAllowed && isBetter(next, move?.to)) move = { to: next, branches: [tie, branch] };
      }
    }
    if (!move) continue;
    here = move.to;
    for (const branch of move.branches) movedAt.set(branch, round);
    if (isBetter(here, best)) [best, lastGain] = [here, round];
  }
  const flow = solve(withOpen(network, best.open));
  if (!flow.converged)
    return { why: `in none of the ${seen.size} radial configurations tried did the power flow converge` };
  return { open: best.open, flow, tried: seen.size };
}
export const leastLossJob = job(import.meta.url, { leastLoss });

/** The branches that are open once the loops have been cut, one by one, where they carry least. */
function openWeakest(meshed: Network, movable: Set<number>, solve: ReturnType<typeof flowSolver>): number[] {
  for (let network = meshed; ; ) {
    const forest = forestOf(network);
    if (forest.chords.length === 0) return network.branches.flatMap(({ closed }, branch) => (closed ? [] : branch));
    const flow = solve(network);
    const mva = (branch: number): number => (flow.converged ? flow.branches[branch]!.mva : 0);
    const weakest = forest.chords
      .flatMap((chord) => [chord, ...pathBetween(forest, network.branches[chord]!.from, network.branches[chord]!.to)])
      .filter((branch) => movable.has(branch))
      .reduce((least, branch) => (mva(branch) < mva(least) ? branch : least));
    network = withClosed(network, (branch, now) => now && branch !== weakest);
  }
}
