import { isDeepStrictEqual } from 'node:util';
import type { Cycle } from '../control/cycle.ts';
import { Failure, messageOf, NotFound } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import { excerpt } from '../core/parse.ts';
import type { Caller } from '../core/proposal.ts';
import { suggestion } from '../core/suggest.ts';
import { listSome } from '../core/text.ts';
import type { HeldFault } from '../core/wiring.ts';
import { cleared, type FaultMemory, faultedBuses, faultsSeen, isBehind, NO_FAULT } from '../safety/faults.ts';
import type { Store } from '../store/store.ts';

const busList = (buses: number[]): string => `bus ${listSome(buses.map(String), 8)}`;

/** Shows the envelope every reading of a fault indicator, and keeps what it remembers across restarts. */
export class FaultWatch {
  readonly #cycle: Cycle;
  readonly #store: Store;
  readonly #log: Log;
  #isRestored = false;
  #unsaved: string | undefined;

  constructor(cycle: Cycle, store: Store, log: Log) {
    this.#cycle = cycle;
    this.#store = store;
    this.#log = log;
  }

  async restore(): Promise<void> {
    if (this.#isRestored) return;
    const saved = ((await this.#store.readSetting('faults')) ?? []) as [string, FaultMemory][];
    for (const [id, memory] of saved) this.#cycle.ledger.faults.set(id, memory);
    this.#isRestored = true;
  }

  hear(device: string): void {
    const { ledger } = this.#cycle;
    const isHeard = (point = ''): boolean => ledger.policy.points.get(point)?.device === device;
    for (const [id, wiring] of ledger.policy.networks ?? []) {
      if (!wiring.switches.some(({ state, faultIndicator }) => isHeard(state) || isHeard(faultIndicator))) continue;
      const before = ledger.faults.get(id) ?? NO_FAULT;
      const memory = faultsSeen(wiring, before, ledger.situation().snapshot);
      if (isDeepStrictEqual(memory, before) && this.#unsaved === undefined) continue;
      ledger.faults.set(id, memory);
      void this.#save();
      if (memory.latest.length > 0 && !isDeepStrictEqual(memory.latest, before.latest))
        this.#log.warn(`${id}: the indicators of ${listSome(memory.passed)} show a fault at ${busList(memory.latest)}`);
    }
  }

  held(id: string): HeldFault | undefined {
    const { policy, faults, snapshot } = this.#cycle.ledger.situation();
    const [wiring, memory = NO_FAULT] = [policy.networks?.get(id), faults?.get(id)];
    const buses = faultedBuses(memory);
    if (!wiring || !memory.shown || buses.length === 0) return undefined;
    const isSettled = !wiring.switches.some((own) => isBehind(memory, snapshot, own));
    return { ...memory.shown, buses, isSettled };
  }

  list(): { network: string; buses: number[] }[] {
    return [...(this.#cycle.ledger.policy.networks?.keys() ?? [])].flatMap((network) => {
      const held = this.held(network);
      return held ? { network, buses: held.buses } : [];
    });
  }

  /** A person's word that the network is fit to be fed again. */
  async clear(id: string, caller: Caller, reason = ''): Promise<{ network: string; buses: number[] }> {
    const { faults, policy } = this.#cycle.ledger;
    const names = [...(policy.networks?.keys() ?? [])];
    if (!names.includes(id))
      throw new NotFound(`no network "${excerpt(id, 80)}" has switches; ${suggestion(id, names)}`);
    const buses = this.held(id)?.buses;
    if (!buses) throw new Failure(`no fault is held on ${id}`);
    faults.set(id, cleared(faults.get(id) ?? NO_FAULT));
    const what = `${id}, ${busList(buses)}`;
    this.#log.info(`${what}: the fault is cleared by ${caller.user ?? caller.writer}`);
    await Promise.all([
      this.#save(),
      this.#cycle.record('fault_cleared', caller, reason ? `${what}: ${reason}` : what),
    ]);
    return { network: id, buses };
  }

  problems(): string[] {
    const unsaved = this.#unsaved ? `, or a restart, since the disk could not record it: ${this.#unsaved}` : '';
    return this.list().map(
      ({ network, buses }) =>
        `${network}: ${busList(buses)} is held as faulted until "gridwarden fault clear ${network}"${unsaved}`,
    );
  }

  async #save(): Promise<void> {
    const saved = [...this.#cycle.ledger.faults].map(([id, { since: _, ...memory }]) => [id, memory]);
    this.#unsaved = undefined;
    await this.#store.saveSetting('faults', saved).catch((error: unknown) => {
      this.#unsaved = messageOf(error);
    });
  }
}
