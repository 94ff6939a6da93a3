import { job } from '../../core/job.ts';
import { listSome } from '../../core/text.ts';
import { powerFlow } from '../flow/power-flow.ts';
import { branchFlow, type SolvedFlow } from '../flow/result.ts';
import { type End, liveEnds, RADIANS } from '../network/ends.ts';
import { idleState } from '../network/idle-state.ts';
import { findIslands } from '../network/islands.ts';
import { type Network, withLeastImpedance } from '../network/network.ts';
import { endPowers } from '../network/power-terms.ts';
import { fitWithoutBadData } from './fit.ts';
import { type Measurement, modelOf } from './measurement.ts';
import { unobservableBuses } from './observability.ts';

/** `rivals` could as well be the wrong ones. */
type BadDatum = { measurement: Measurement; estimate: number; residual: number; rivals: Measurement[] };

type Estimate =
  | (Pick<SolvedFlow, 'converged' | 'lossesMw' | 'buses' | 'branches'> & {
      /** The weighted sum of squares. With sound data it is near `redundancy`. */
      objective: number;
      redundancy: number;
      badData: BadDatum[];
      /** Nothing else checks these, so an error in one goes unseen. */
      unchecked: Measurement[];
    })
  | { converged: false; why: string; unobservable: number[] };

/** The voltages that fit the measurements best, by weighted least squares, once those that fit no state are left out. */
export function estimateState(exact: Network, given: Measurement[]): Estimate {
  const network = withLeastImpedance(exact);
  const { start, held, endsAt } = liveState(network);
  const named = (measurements: Measurement[]): string => listSome(measurements.map(({ name }) => name));
  const isLive = ({ bus, branch }: Measurement): boolean =>
    start[2 * bus + 1]! > 0 && (branch === undefined || endsAt[bus]!.some((end) => end.branch === branch));
  const impossible = given.filter(
    (own) => !isLive(own) && !own.isAssumed && Math.abs(own.value) > (own.quantity === 'vm_pu' ? 0.3 : 10 * own.sigma),
  );
  if (impossible.length > 0) {
    const why = `${named(impossible)} should read zero, since the network is open or dead there; check the switch states`;
    return { converged: false, why, unobservable: [] };
  }

  const measurements = given.filter(isLive);
  const unobservable = unobservableBuses(measurements, endsAt, held);
  if (unobservable.length > 0) {
    const where = listSome(
      unobservable.map((bus) => `${network.buses[bus]!.id}`),
      10,
    );
    const hasVoltage = measurements.some(({ quantity }) => quantity === 'vm_pu');
    const cure = hasVoltage ? 'measure active and reactive power there' : 'no voltage is measured';
    return { converged: false, why: `unobservable: the measurements do not fix bus ${where}; ${cure}`, unobservable };
  }

  const rows = measurements.map((own) => {
    const { term, unit } = modelOf(network, own, endsAt[own.bus]!);
    return { term, unit, value: own.value / unit, sigma: Math.abs(own.sigma / unit) };
  });
  const fit = fitWithoutBadData(rows, start, held);
  const of = (row: number): Measurement => measurements[row]!;
  if (fit.outcome !== 'fitted') {
    const what =
      fit.outcome === 'diverged' ? 'the estimate did not converge' : 'the measurements fit no state of this network';
    const without = fit.rejected.length > 0 ? `, even without ${named(fit.rejected.map(({ row }) => of(row)))}` : '';
    return { converged: false, why: `${what}${without}; check switch states, signs, units and sigmas`, unobservable };
  }
  return {
    converged: true,
    objective: fit.objective,
    redundancy: rows.length - fit.rejected.length - (start.length - held.size),
    badData: fit.rejected.map(({ row, residual, rivals }) => {
      const { term, unit } = rows[row]!;
      return { measurement: of(row), estimate: term.at(fit.x) * unit, residual, rivals: rivals.map(of) };
    }),
    unchecked: fit.unchecked.map(of).filter(({ isAssumed }) => !isAssumed),
    ...flowsAt(network, fit.x),
  };
}
export const estimateStateJob = job(import.meta.url, { estimateState });

/** Where the search starts, the variables that it may not move, and the live ends at each bus. */
function liveState(network: Network): { start: Float64Array; held: Set<number>; endsAt: End[][] } {
  const { islands } = findIslands(network);
  const flow = powerFlow(network);
  const start = flow.converged
    ? Float64Array.from(flow.buses.flatMap(({ vaDeg, vmPu }) => [vaDeg * RADIANS, vmPu]))
    : idleState(network, islands);
  const held = new Set(
    islands.flatMap(({ buses, references: [first] }) =>
      first === undefined ? buses.flatMap((bus) => [2 * bus, 2 * bus + 1]) : 2 * first,
    ),
  );
  const endsAt = network.buses.map((): End[] => []);
  for (const end of liveEnds(
    network,
    network.buses.map((_, bus) => start[2 * bus + 1]!),
  ))
    endsAt[end.bus]!.push(end);
  return { start, held, endsAt };
}

function flowsAt(network: Network, x: Float64Array): Pick<SolvedFlow, 'lossesMw' | 'buses' | 'branches'> {
  const buses = network.buses.map((_, bus) => ({
    energised: x[2 * bus + 1]! > 0,
    vmPu: x[2 * bus + 1]!,
    vaDeg: x[2 * bus]! / RADIANS,
  }));
  const powers = network.branches.map((): number[] => []);
  for (const end of liveEnds(
    network,
    buses.map(({ vmPu }) => vmPu),
  )) {
    const { p, q } = endPowers(end);
    powers[end.branch]!.push(p.at(x) * network.baseMva, q.at(x) * network.baseMva);
  }
  const branches = powers.map((own) => branchFlow(...own));
  return { lossesMw: branches.reduce((sum, { pFromMw, pToMw }) => sum + pFromMw + pToMw, 0), buses, branches };
}
