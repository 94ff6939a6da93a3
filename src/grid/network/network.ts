import { InvalidInput } from '../../core/errors.ts';

/** `id` is the bus's number in the case file. Everything else refers to a bus by its index in `Network.buses`. */
export type Bus = {
  id: number;
  name?: string;
  /** A `reference` bus is a source that can carry an island. An `isolated` one is out of service. */
  type: 'pq' | 'pv' | 'reference' | 'isolated';
  loadMw: number;
  loadMvar: number;
  /** Drawn at 1 pu. */
  shuntMw: number;
  /** Supplied at 1 pu. */
  shuntMvar: number;
  /** With `vaDeg`, where a power flow starts. */
  vmPu: number;
  vaDeg: number;
  /** Line to line. Zero where the case does not say. */
  baseKv: number;
  vmMinPu: number;
  vmMaxPu: number;
};

/** A pi section in per unit, behind an ideal transformer at the `from` end. An absent limit is infinite. */
export type Branch = {
  from: number;
  to: number;
  r: number;
  x: number;
  b: number;
  tap: number;
  shiftDeg: number;
  closed: boolean;
  ratingMva: number;
  angleMinDeg: number;
  angleMaxDeg: number;
};

/** Per hour. `coefficients[k]` multiplies the kth power of the output. */
export type Cost =
  { kind: 'polynomial'; coefficients: number[] } | { kind: 'piecewise'; points: { output: number; cost: number }[] };

export type Generator = {
  bus: number;
  inService: boolean;
  pMw: number;
  qMvar: number;
  /** What it holds its bus at, unless that is a `pq` bus. */
  vmPu: number;
  pMinMw: number;
  pMaxMw: number;
  qMinMvar: number;
  qMaxMvar: number;
  cost?: Cost;
  reactiveCost?: Cost;
};

/** A balanced network, as plain data in the order of its case file. Users count rows from 1, and the code from 0. */
export type Network = {
  baseMva: number;
  buses: readonly Bus[];
  branches: readonly Branch[];
  generators: readonly Generator[];
  /** What a reader of any result should know, such as a part of the file that is not modelled. */
  warnings: readonly string[];
};

/** The index of a row that a user named. */
export function rowIndex(row: number, rows: readonly unknown[], noun: 'branch' | 'generator'): number {
  if (row >= 1 && row <= rows.length) return row - 1;
  throw new InvalidInput(`there is no ${noun} ${row}: the case's rows run from 1 to ${rows.length}`);
}

/** The same network with just these branches open, by index. */
export function withOpen(network: Network, open: Iterable<number>): Network {
  const opened = new Set(open);
  const branches = network.branches.map((branch, index) =>
    branch.closed === opened.has(index) ? { ...branch, closed: !branch.closed } : branch,
  );
  return { ...network, branches };
}

/** For methods that square admittances, and would lose all their digits at a branch of next to no impedance. */
export function withLeastImpedance(network: Network): Network {
  const x = 1e-5;
  const branches = network.branches.map((own) => (Math.hypot(own.r, own.x) < x ? { ...own, x } : own));
  return { ...network, branches };
}

export function describeBranch({ buses, branches }: Network, index: number): string {
  const { from, to } = branches[index]!;
  return `branch ${index + 1} (${buses[from]!.id}-${buses[to]!.id})`;
}
