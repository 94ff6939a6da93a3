import type { Network } from '../network/network.ts';

const SWEEPS = 3;
/** It errs towards passing, and the AC power flow has the last word. */
const SLACK = 1e-6;

/**
 * A tree that grows and shrinks at its end, with a quick test of its voltages and ratings by the branch flow
 * equations. The sweeps start from no losses, so for plain loads it never fails a tree that a power flow would pass.
 */
export class Screen {
  /** Every bus comes after its parent. */
  readonly buses: number[] = [];
  readonly #network: Network;
  readonly #parent: Int32Array;
  /** By bus: what it draws, the branch that feeds it, and the squares of its voltage and of that branch's current. */
  readonly #column: Record<
    'p' | 'q' | 'r' | 'x' | 'gain' | 'rating' | 'least' | 'v' | 'i' | 'sumP' | 'sumQ',
    Float64Array
  >;

  constructor(network: Network) {
    const { buses, branches, generators, baseMva } = network;
    const column = (): Float64Array => new Float64Array(buses.length);
    const p = Float64Array.from(buses, ({ loadMw, shuntMw }) => (loadMw + shuntMw) / baseMva);
    const q = Float64Array.from(buses, ({ loadMvar, shuntMvar }) => (loadMvar - shuntMvar) / baseMva);
    const v = column();
    for (const { to, b } of branches) q[to]! -= b;
    for (const { bus, inService, pMw, qMvar, vmPu } of generators) {
      if (!inService) continue;
      p[bus]! -= pMw / baseMva;
      q[bus]! -= qMvar / baseMva;
      v[bus] = vmPu ** 2;
    }
    const least = Float64Array.from(buses, ({ vmMinPu }) => Math.max(vmMinPu - SLACK, 0.1) ** 2);
    const [r, x, gain, rating, i, sumP, sumQ] = [column(), column(), column(), column(), column(), column(), column()];
    this.#column = { p, q, r, x, gain, rating, least, v, i, sumP, sumQ };
    this.#network = network;
    this.#parent = new Int32Array(buses.length);
  }

  addSource(bus: number): void {
    this.buses.push(bus);
    this.#parent[bus] = -1;
  }

  /** A branch that `isShared` has others beside it, and counts as having no impedance or rating. */
  add(bus: number, branch: number, isShared: boolean): void {
    const { from, to, r, x, tap, ratingMva } = this.#network.branches[branch]!;
    const column = this.#column;
    this.buses.push(bus);
    this.#parent[bus] = from === bus ? to : from;
    column.r[bus] = isShared ? 0 : r;
    column.x[bus] = isShared ? 0 : x;
    column.gain[bus] = from === bus ? tap ** 2 : tap ** -2;
    column.rating[bus] = isShared ? Infinity : (ratingMva / this.#network.baseMva + SLACK) ** 2;
  }

  passes(): boolean {
    const { buses } = this;
    const parent = this.#parent;
    const { p, q, r, x, gain, rating, least, v, i, sumP, sumQ } = this.#column;
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      for (const bus of buses) {
        if (sweep === 0) i[bus] = 0;
        sumP[bus] = p[bus]! + r[bus]! * i[bus]!;
        sumQ[bus] = q[bus]! + x[bus]! * i[bus]!;
      }
      for (let at = buses.length - 1; at >= 0; at--) {
        const bus = buses[at]!;
        const above = parent[bus]!;
        if (above === -1) continue;
        sumP[above]! += sumP[bus]!;
        sumQ[above]! += sumQ[bus]!;
      }
      for (const bus of buses) {
        if (parent[bus] === -1) continue;
        const sending = v[parent[bus]!]! * gain[bus]!;
        const square = sumP[bus]! ** 2 + sumQ[bus]! ** 2;
        const drop = 2 * (r[bus]! * sumP[bus]! + x[bus]! * sumQ[bus]!) - (r[bus]! ** 2 + x[bus]! ** 2) * i[bus]!;
        v[bus] = sending - drop;
        i[bus] = square / sending;
        if (v[bus]! < least[bus]! || square > rating[bus]!) return false;
      }
    }
    return true;
  }
}
