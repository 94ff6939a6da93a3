import type { Instant } from '../../src/core/clock.ts';
import { DAY, HOUR, SECOND } from '../../src/core/duration.ts';
import { flowSolver } from '../../src/grid/flow/power-flow.ts';
import type { Flow } from '../../src/grid/flow/result.ts';
import type { Network } from '../../src/grid/network/network.ts';
import { forestOf, pathTo, withClosed } from '../../src/grid/topology/forest.ts';
import type { FeederSettings } from './settings.ts';

const INDICATOR_MS = 10 * SECOND;
const PEAK_MS = 18 * HOUR;

export type Solved = { network: Network; flow: Flow };

/** A simulated network. Each branch has a switch and a fault indicator at its `from` end. Lists go by index. */
export class Feeder {
  readonly closed: boolean[];
  readonly setpointsMw: number[];
  /** Rows from 1, and 0 for none. The fault is on the `to` side of its branch's switch. */
  fault = 0;
  stuck = 0;
  loadScale = 1;
  readonly #litAt = new Map<number, number>();
  readonly #settings: FeederSettings;
  readonly #solve: ReturnType<typeof flowSolver>;

  constructor(settings: FeederSettings) {
    this.#settings = settings;
    this.closed = settings.network.branches.map(({ closed }) => closed);
    this.setpointsMw = settings.network.generators.map(({ pMw }) => pMw);
    this.#solve = flowSolver(settings.network);
  }

  isLit(branch: number, now: Instant): boolean {
    return now.mono - (this.#litAt.get(branch) ?? -Infinity) < INDICATOR_MS;
  }

  /** Lets the protection act, and solves what is left. */
  step(now: Instant): Solved {
    while (this.#trips(now));
    const { buses, generators, ...rest } = this.#switched();
    const dip = (1 - Math.cos((2 * Math.PI * (now.wall - PEAK_MS)) / DAY)) / 2;
    const share = this.loadScale * (1 - this.#settings.daily_swing * dip);
    const network = {
      ...rest,
      buses: buses.map((bus) => ({ ...bus, loadMw: bus.loadMw * share, loadMvar: bus.loadMvar * share })),
      generators: generators.map((own, index) => ({
        ...own,
        pMw: Math.min(own.pMaxMw, Math.max(own.pMinMw, this.setpointsMw[index] ?? 0)),
      })),
    };
    return { network, flow: this.#solve(network) };
  }

  #switched(): Network {
    return withClosed(this.#settings.network, (branch) => this.closed[branch] === true);
  }

  /** The last breaker before a live fault opens, or with none the first switch from the source. */
  #trips(now: Instant): boolean {
    const network = this.#switched();
    const { buses, branches } = network;
    const line = branches[this.fault - 1];
    if (!line) return false;
    const forest = forestOf(network);
    const path = pathTo(forest, line.to);
    const breaker = path.findLast((branch) => this.#settings.breakers.includes(branch)) ?? path[0];
    if (breaker === undefined || buses[forest.root[line.to] ?? -1]?.type !== 'reference') return false;

    for (const branch of path) this.#litAt.set(branch, now.mono);
    this.closed[breaker] = false;
    return true;
  }
}
