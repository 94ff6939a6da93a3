import { InvalidInput } from '../../core/errors.ts';
import type { End } from '../network/ends.ts';
import type { Network } from '../network/network.ts';
import { endPowers, type Powers, shuntPowers } from '../network/power-terms.ts';
import { linear, sum, type Term } from '../sparse/terms.ts';

/**
 * Power at a bus is what it draws: its load less its generation, without its shunt. With `branch`, it is what flows
 * from `bus` into that branch. `sigma` is the standard deviation, in the unit of `value`.
 */
export type Measurement = {
  name: string;
  quantity: 'vm_pu' | 'p_mw' | 'q_mvar' | 'i_ka';
  bus: number;
  branch?: number;
  value: number;
  sigma: number;
  /** Taken from the case file, for want of a meter. */
  isAssumed?: boolean;
};

/** The measurement is `unit` times its term. `ends` are the live ones at its bus. */
export function modelOf(network: Network, measurement: Measurement, ends: End[]): { term: Term; unit: number } {
  const { name, quantity, bus, branch } = measurement;
  const { buses, baseMva } = network;
  if (quantity === 'vm_pu') return { term: linear([2 * bus + 1], [1]), unit: 1 };
  const part = quantity === 'p_mw' ? 'p' : 'q';
  const end = ends.find((own) => own.branch === branch);
  if (!end) {
    const parts = [shuntPowers(buses[bus]!, bus, baseMva), ...ends.map(endPowers)];
    return { term: sum(parts.map((powers) => powers[part])), unit: -baseMva };
  }
  if (quantity !== 'i_ka') return { term: endPowers(end)[part], unit: baseMva };
  const { id, baseKv } = buses[bus]!;
  if (baseKv <= 0) throw new InvalidInput(`${name} is a current, and the case gives bus ${id} no baseKV`);
  return { term: current(endPowers(end)), unit: baseMva / (Math.sqrt(3) * baseKv) };
}

function current({ p, q }: Powers): Term {
  const gradient = p.variables.map(() => 0);
  return {
    variables: p.variables,
    gradient,
    at(x) {
      const [active, reactive, v] = [p.at(x), q.at(x), x[p.variables[1]!]!];
      const apparent = Math.hypot(active, reactive);
      for (const k of gradient.keys())
        gradient[k] = apparent === 0 ? 0 : (active * p.gradient[k]! + reactive * q.gradient[k]!) / (apparent * v);
      gradient[1]! -= apparent / (v * v);
      return apparent / v;
    },
  };
}
