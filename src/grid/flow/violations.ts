import type { Network } from '../network/network.ts';
import type { SolvedFlow } from './result.ts';

/** As a share of the limit. What an optimiser leaves at a limit is not over it. */
const MARGIN = 1e-6;

/** `index` is of a branch for an overload, where `value` and `limit` are in MVA, and else of a bus, with them in pu. */
export type Violation = {
  kind: 'overload' | 'undervoltage' | 'overvoltage';
  index: number;
  value: number;
  limit: number;
};

/** How far past its limit, where 1 % of a voltage weighs as much as 10 % of a rating. */
export function severity({ kind, value, limit }: Violation): number {
  return kind === 'overload' ? value / limit - 1 : 10 * Math.abs(value - limit);
}

/** The worst first. */
export function violationsOf({ buses, branches }: Network, flow: Pick<SolvedFlow, 'buses' | 'branches'>): Violation[] {
  const found: Violation[] = [];
  for (let index = 0; index < branches.length; index++) {
    const { mva: value } = flow.branches[index]!;
    const { ratingMva: limit } = branches[index]!;
    if (value > limit * (1 + MARGIN)) found.push({ kind: 'overload', index, value, limit });
  }
  for (let index = 0; index < buses.length; index++) {
    const { energised, vmPu: value } = flow.buses[index]!;
    const { vmMinPu, vmMaxPu } = buses[index]!;
    if (energised && value < vmMinPu - MARGIN) found.push({ kind: 'undervoltage', index, value, limit: vmMinPu });
    if (value > vmMaxPu + MARGIN) found.push({ kind: 'overvoltage', index, value, limit: vmMaxPu });
  }
  return found.sort((a, b) => severity(b) - severity(a));
}
