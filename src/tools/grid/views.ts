import { z } from 'zod';
import type { SolvedFlow } from '../../grid/flow/result.ts';
import type { Violation } from '../../grid/flow/violations.ts';
import type { Network } from '../../grid/network/network.ts';

/** A result has its figures only where it has no `reason`. */
export const verdict = {
  converged: z.boolean(),
  reason: z.string().optional().describe('why there is no result'),
  warnings: z.array(z.string()).readonly(),
};

const ifLive = z.number().nullable().describe('null at a dead bus');
export const busView = z.object({ id: z.int(), name: z.string().optional(), vm_pu: ifLive, va_deg: ifLive });

export const branchView = z.object({
  branch: z.int(),
  from: z.int(),
  to: z.int(),
  closed: z.boolean(),
  p_from_mw: z.number(),
  q_from_mvar: z.number(),
  p_to_mw: z.number(),
  q_to_mvar: z.number(),
  loading_percent: z.number().nullable().describe('null with no rating'),
});

export const violationView = z.union([
  z.object({ kind: z.literal('overload'), branch: z.int(), loading_percent: z.number(), rating_mva: z.number() }),
  z.object({ kind: z.enum(['undervoltage', 'overvoltage']), bus: z.int(), vm_pu: z.number(), limit_pu: z.number() }),
]);

/** Without the solver's noise. */
export function figure(value: number, decimals = 9): number {
  return Math.round(value * 10 ** decimals) / 10 ** decimals + 0;
}

/** The number that the case file gives a bus. */
export function busId({ buses }: Network, index: number): number {
  return buses[index]?.id ?? Number.NaN;
}

export function showBuses(network: Network, buses: SolvedFlow['buses']): z.input<typeof busView>[] {
  return buses.map(({ energised, vmPu, vaDeg }, index) => ({
    id: busId(network, index),
    name: network.buses[index]?.name,
    vm_pu: energised ? figure(vmPu) : null,
    va_deg: energised ? figure(vaDeg) : null,
  }));
}

export function showBranches(network: Network, flows: SolvedFlow['branches']): z.input<typeof branchView>[] {
  return network.branches.flatMap(({ from, to, closed, ratingMva }, index) => {
    const flow = flows[index];
    if (!flow) return [];
    return {
      branch: index + 1,
      from: busId(network, from),
      to: busId(network, to),
      closed,
      p_from_mw: figure(flow.pFromMw),
      q_from_mvar: figure(flow.qFromMvar),
      p_to_mw: figure(flow.pToMw),
      q_to_mvar: figure(flow.qToMvar),
      loading_percent: ratingMva === Infinity ? null : figure((100 * flow.mva) / ratingMva),
    };
  });
}

export function showViolation(
  network: Network,
  { kind, index, value, limit }: Violation,
): z.input<typeof violationView> {
  return kind === 'overload'
    ? { kind, branch: index + 1, loading_percent: figure((100 * value) / limit), rating_mva: limit }
    : { kind, bus: busId(network, index), vm_pu: figure(value), limit_pu: limit };
}
