import { setTimeout as sleep } from 'node:timers/promises';
import type { Closure } from '../control/arbiter.ts';
import type { Cycle } from '../control/cycle.ts';
import { Failure, messageOf } from '../core/errors.ts';
import { takingTurns } from '../core/in-turn.ts';
import type { Log } from '../core/log.ts';
import { type Caller, callerName } from '../core/proposal.ts';
import { isHalted, keepHalted } from '../host/halt-flag.ts';
import { isProtection } from '../safety/limits.ts';

const DISK_WAIT_MS = 3000;
const FALLBACK_WAIT_MS = 15_000;

const HALTED: Closure = {
  rule: 'halted',
  message: 'the site is halted until "gridwarden resume"',
  covers: (_, writer) => !isProtection(writer),
  isUrgent: false,
};

/** Refuses every writer but the protections, across restarts. */
export class HaltSwitch {
  /** Why the halt would not survive a restart. */
  unsaved: string | undefined;
  readonly #cycle: Cycle;
  readonly #dataDir: string;
  readonly #log: Log;
  /** Changes reach the disk in the order in which they were made. */
  readonly #inTurn = takingTurns();
  #halts = 0;

  constructor(cycle: Cycle, dataDir: string, log: Log) {
    this.#cycle = cycle;
    this.#dataDir = dataDir;
    this.#log = log;
    if (!isHalted(dataDir)) return;
    cycle.arbiter.closures.add(HALTED);
    log.warn(`${HALTED.message}, as it was before this start`);
  }

  get isOn(): boolean {
    return this.#cycle.arbiter.closures.has(HALTED);
  }

  /** It takes effect before anything touches the disk, and settles once the fallbacks have been tried. */
  async halt(caller: Caller, reason: string): Promise<void> {
    const { arbiter, ledger, writing } = this.#cycle;
    this.#halts++;
    arbiter.closures.add(HALTED);
    this.#log.warn(`HALTED by ${callerName(caller)}${reason && `: ${reason}`}`);
    const saving = this.#save(true);
    void this.#cycle.record('halt', caller, reason);
    for (const { id } of arbiter.approvals.waiting) void arbiter.approvals.refuse(id, HALTED.rule, HALTED.message);
    arbiter.end(ledger.policy.limits.keys(), ({ writer }) => !isProtection(writer), 'the site was halted');
    this.unsaved = await saving;
    const deadline = sleep(FALLBACK_WAIT_MS, 'late', { ref: false });
    while (!writing.isIdle && (await Promise.race([writing.finished(), deadline])) !== 'late');
  }

  async resume(caller: Caller): Promise<void> {
    if (!this.isOn) return;
    const halts = this.#halts;
    const obstacle = await this.#save(false);
    if (obstacle) throw new Failure(`the site stays halted, because the disk cannot record the change: ${obstacle}`);
    if (halts !== this.#halts) throw new Failure('the site was halted again meanwhile');
    this.#cycle.arbiter.closures.delete(HALTED);
    this.unsaved = undefined;
    this.#log.info(`resumed by ${callerName(caller)}`);
    await this.#cycle.record('resume', caller, '');
  }

  /** Resolves to why it could not. */
  #save(halted: boolean): Promise<string | undefined> {
    const saved = this.#inTurn(() => keepHalted(this.#dataDir, halted)).then(() => undefined, messageOf);
    return Promise.race([saved, sleep(DISK_WAIT_MS, 'the disk does not answer', { ref: false })]);
  }
}
