import { type Clock, type Instant, isoTime } from './clock.ts';
import { messageOf } from './errors.ts';

export type Poolable = {
  /** What is wrong with it now. One that has a problem is unhealthy. */
  problem(): string | undefined;
  /** Called at each heartbeat, to find out. A rejection, or no reply by the next one, counts as a problem. */
  ping?(): Promise<unknown>;
  close(): unknown;
};

export type PoolSettings = {
  min: number;
  max: number;
  idleTimeoutMs: number;
  heartbeatMs: number;
  /** How long an unhealthy instance has to mend itself before it is replaced. */
  graceMs?: number;
};

export type InstanceHealth = {
  id: number;
  status: 'healthy' | 'degraded' | 'unhealthy';
  problem: string | null;
  last_used: string | null;
  requests: number;
  in_use: number;
};

export type Loan<Instance> = { instance: Instance; release(): void };

type Timers = Clock & { after(ms: number, act: () => void): () => void };

type Slot<Instance> = {
  id: number;
  instance: Instance;
  requests: number;
  loans: number;
  made: Instant;
  used?: Instant;
  isPinged?: boolean;
  missedBeat?: string;
  unhealthySince?: number;
};

/** Between `min` and `max` instances of something costly. It makes none before `start` or the first `take`. */
export class Pool<Instance extends Poolable> {
  readonly #create: () => Instance;
  readonly #settings: PoolSettings;
  readonly #time: Timers;
  readonly #slots = new Set<Slot<Instance>>();
  readonly #leaving = new Set<Promise<unknown>>();
  #made = 0;
  #cancelBeat: (() => void) | undefined;
  #isClosed = false;

  constructor(create: () => Instance, settings: PoolSettings, time: Timers) {
    const { min, max, heartbeatMs } = settings;
    if (!(min >= 0 && max >= Math.max(min, 1) && heartbeatMs > 0))
      throw new RangeError('a pool needs a max of at least 1 and its min, and a heartbeat above 0');
    this.#create = create;
    this.#settings = settings;
    this.#time = time;
  }

  start(least = this.#settings.min): void {
    if (this.#isClosed) return;
    this.#cancelBeat ??= this.#time.after(this.#settings.heartbeatMs, () => this.#beat());
    while (this.#slots.size < Math.min(least, this.#settings.max)) this.#add();
  }

  /**
   * The least used healthy instance. An idle one is woken, or a new one made, before a busy one is shared. A pool that
   * is full of unhealthy ones gives nothing, unless the caller wants to try one.
   */
  take({ orUnhealthy = false } = {}): Loan<Instance> | undefined {
    if (this.#isClosed) return undefined;
    this.start();
    const byUse = [...this.#slots].sort((a, b) => a.loans - b.loans || a.requests - b.requests);
    const [healthy, degraded, unhealthy] = (['healthy', 'degraded', 'unhealthy'] as const).map((status) =>
      byUse.find((slot) => this.#status(slot) === status),
    );
    const free = healthy?.loans === 0 ? healthy : degraded;
    const slot = free ?? (byUse.length < this.#settings.max ? this.#add() : (healthy ?? (orUnhealthy && unhealthy)));
    return slot ? this.#lend(slot) : undefined;
  }

  health(): InstanceHealth[] {
    return [...this.#slots].map((slot) => ({
      id: slot.id,
      status: this.#status(slot),
      problem: problemOf(slot) ?? null,
      last_used: slot.used ? isoTime(slot.used.wall) : null,
      requests: slot.requests,
      in_use: slot.loans,
    }));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#cancelBeat?.();
    for (const slot of this.#slots) this.#remove(slot);
    await Promise.all(this.#leaving);
  }

  #lend(slot: Slot<Instance>): Loan<Instance> {
    let isOut = true;
    slot.requests++;
    slot.loans++;
    slot.used = this.#time.now();
    const release = (): void => {
      if (isOut) slot.loans--;
      isOut = false;
      slot.used = this.#time.now();
    };
    return { instance: slot.instance, release };
  }

  #beat(): void {
    const { min, max, graceMs = 0 } = this.#settings;
    const { mono } = this.#time.now();
    let wanted = this.#slots.size;
    for (const slot of [...this.#slots]) {
      slot.unhealthySince = problemOf(slot) === undefined ? undefined : (slot.unhealthySince ?? mono);
      // An unhealthy one is never spare: its problem would leave the report with it, unmended.
      const isSpare = this.#status(slot) === 'degraded' && wanted > min;
      const isDead = slot.loans === 0 && mono - (slot.unhealthySince ?? Infinity) >= graceMs;
      if (isSpare) wanted--;
      if (isSpare || isDead) this.#remove(slot);
      else void ping(slot);
    }
    this.#cancelBeat = undefined;
    try {
      this.start(Math.min(max, Math.max(min, wanted)));
    } catch {
      // Nobody waits for a heartbeat. The next `take` tries again, and its caller gets the error.
    }
  }

  #add(): Slot<Instance> {
    const slot = { instance: this.#create(), id: ++this.#made, requests: 0, loans: 0, made: this.#time.now() };
    this.#slots.add(slot);
    return slot;
  }

  #remove(slot: Slot<Instance>): void {
    this.#slots.delete(slot);
    const leaving = (async () => slot.instance.close())().catch(() => undefined);
    this.#leaving.add(leaving);
    void leaving.then(() => this.#leaving.delete(leaving));
  }

  #isIdle({ loans, used, made }: Slot<Instance>): boolean {
    return loans === 0 && this.#time.now().mono - (used ?? made).mono >= this.#settings.idleTimeoutMs;
  }

  #status(slot: Slot<Instance>): InstanceHealth['status'] {
    if (problemOf(slot) !== undefined) return 'unhealthy';
    return this.#isIdle(slot) ? 'degraded' : 'healthy';
  }
}

function problemOf({ instance, missedBeat }: Slot<Poolable>): string | undefined {
  return instance.problem() ?? missedBeat;
}

async function ping(slot: Slot<Poolable>): Promise<void> {
  if (slot.isPinged) {
    slot.missedBeat = 'it missed a heartbeat: no reply';
    return;
  }
  slot.isPinged = true;
  try {
    await slot.instance.ping?.();
    slot.missedBeat = undefined;
  } catch (error) {
    slot.missedBeat = `it missed a heartbeat: ${messageOf(error)}`;
  }
  slot.isPinged = false;
}
