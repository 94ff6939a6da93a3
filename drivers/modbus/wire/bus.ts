import type { DeviceStats } from '../../../src/core/driver.ts';
import { type Client, type Fault, isAnswer, modbusClient, type Reply, type Request } from './client.ts';
import { Lanes, type Rank } from './lanes.ts';
import type { Link } from './link.ts';
import { LoadMeter } from './load-meter.ts';
import { Pacing, type Terms } from './pacing.ts';
import type { Tap } from './tap.ts';

/** A write and its read-back go before any poll, and between the requests of a poll that has begun. */
export type Lane = 'write' | 'poll';

/** Requests to one unit. The first sign that the unit is out of reach ends the job, so silence costs one timeout. */
export type Job = {
  requests: Request[];
  timeoutMs: number;
  /** Called just before the first request leaves. It may return an objection, and then nothing does. */
  starting(): string | undefined;
};

/** One user's access to a bus. */
export type Bus = {
  /** Resolves to one reply for each request. */
  run(lane: Lane, job: Job): Promise<Reply[]>;
  isClosed(): boolean;
  /** Settles this user's jobs at once. The others keep the bus. */
  close(): void;
};

export type Seat = Bus & { stats(): DeviceStats };

type User = Terms & { stats: DeviceStats; isClosed: boolean };
type Queued = Job & {
  user: User;
  unit: number;
  rank: Rank;
  replies: Reply[];
  wasRepeated: boolean;
  resolve(replies: Reply[]): void;
};

const CLOSED = unsent('the device has been closed');
const CUT_OFF: Fault = { reason: 'offline', outcome: 'unknown', cause: 'the device was closed before it answered' };
/** How much the latest reply counts in a device's latency. */
const LATENCY_WEIGHT = 0.2;

/**
 * The one queue of a link, which has one request on the wire at a time. It connects when there is something to send, so
 * the next poll or write mends a lost connection.
 */
export class SharedBus {
  readonly load = new LoadMeter();
  readonly #link: Link;
  readonly #send: Client;
  readonly #tap: Tap;
  readonly #pacing: Pacing;
  readonly #lanes = new Lanes<Queued>();
  #onTheWire: Queued | undefined;
  #isWorking = false;
  #wake: (() => void) | undefined;
  #turnedAway = 0;

  constructor(link: Link, tap: Tap, quietUntil = 0) {
    this.#link = link;
    this.#send = modbusClient(link);
    this.#tap = tap;
    this.#pacing = new Pacing(quietUntil);
  }

  /** Whatever a user with no unit of its own sends is a probe, and waits for the polls. */
  join(terms: Terms): Seat {
    const user: User = { ...terms, stats: { errors: 0 }, isClosed: false };
    this.#pacing.add(user);
    return {
      run: (lane, job) => new Promise((resolve) => this.#enqueue(user, lane, job, resolve)),
      stats: () => ({ ...user.stats }),
      isClosed: () => user.isClosed,
      close: () => {
        user.isClosed = true;
        const cutOff = this.#onTheWire;
        if (cutOff?.user === user)
          this.#pacing.abandoned(user, cutOff.unit, performance.now() + this.#timeoutOf(cutOff));
        for (const job of this.#lanes.all()) if (job.user === user) this.#end(job, job === cutOff ? CUT_OFF : CLOSED);
        this.#pacing.remove(user);
        this.#wake?.();
      },
    };
  }

  /** For when every user has left. It gives the time until which a reply may still come. */
  close(): number {
    this.#link.close();
    return this.#pacing.settledAt();
  }

  #enqueue(user: User, lane: Lane, job: Job, resolve: Queued['resolve']): void {
    const now = performance.now();
    const unit = job.requests[0]?.unit ?? 0;
    const asked = user.unit === undefined ? 'probe' : lane;
    const rank = asked === 'poll' && this.#pacing.misses(unit) > 0 ? 'retry' : asked;
    const queued: Queued = { ...job, user, unit, rank, replies: [], wasRepeated: false, resolve };
    const obstacle = asked === 'poll' ? this.#pacing.backoff(unit, now) : undefined;
    if (user.isClosed || job.requests.length === 0) this.#end(queued, CLOSED);
    else if (obstacle) this.#end(queued, obstacle);
    else if (!this.#lanes.add(queued, now)) {
      this.#end(queued, unsent(`the queue for ${this.#link.name} is full (${++this.#turnedAway} turned away so far)`));
    } else if (this.#isWorking) this.#wake?.();
    else void this.#work();
  }

  async #work(): Promise<void> {
    this.#isWorking = true;
    this.load.set(true);
    while (!this.#lanes.isEmpty()) {
      const now = performance.now();
      const job = this.#lanes.next(({ unit }) => this.#pacing.unitFreeAt(unit) <= now, now);
      const freeAt = job
        ? this.#pacing.lineFreeAt(job.user, job.unit)
        : Math.min(...this.#lanes.all().map(({ unit }) => this.#pacing.unitFreeAt(unit)));
      if (job && freeAt <= now) await this.#serve(job);
      else await this.#rest(freeAt - now);
    }
    this.load.set(false);
    this.#isWorking = false;
  }

  /** It ends early when the queue changes. */
  async #rest(ms: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.#wake = resolve;
      timer = setTimeout(resolve, Math.ceil(ms));
    });
    clearTimeout(timer);
  }

  async #serve(job: Queued): Promise<void> {
    const link = this.#link;
    const request = job.requests[job.replies.length] as Request;
    const wasOpen = link.isOpen();
    const why = wasOpen ? undefined : await link.open(job.timeoutMs);
    const clearing = link.isOpen() && link.clear?.(job.unit);
    if (clearing) await clearing;
    if (job.user.isClosed || (wasOpen && !link.isOpen())) return;
    if (!link.isOpen()) return this.#notConnected(job, request, why ?? 'closed');
    const objection = job.replies.length === 0 && !job.wasRepeated ? job.starting() : undefined;
    if (objection !== undefined) return this.#end(job, unsent(objection));

    const sentAt = performance.now();
    this.#onTheWire = job;
    this.#tap.tell?.({ bus: link.name, request });
    const reply = await this.#send(request, this.#timeoutOf(job));
    const now = performance.now();
    this.#onTheWire = undefined;
    this.#tap.tell?.({ bus: link.name, request, reply, latencyMs: now - sentAt });
    // Devices hang up on a connection that they think idle, and that can cross a request. Only a read is safe to repeat.
    const crossed = wasOpen && !link.isOpen() && !Buffer.isBuffer(reply) && reply.reason === 'offline';
    this.#lanes.served(job, now);
    this.#pace(job, reply, now);
    if (job.user.isClosed) return;
    if (crossed && 'count' in request && !job.wasRepeated) job.wasRepeated = true;
    else this.#record(job, reply, now - sentAt);
  }

  /** A probe in a hurry would leave its reply to be taken by the unit's next poll. */
  #timeoutOf({ rank, user, unit, timeoutMs }: Queued): number {
    return rank === 'probe' ? Math.max(timeoutMs, this.#pacing.longest('timeoutMs', user, unit)) : timeoutMs;
  }

  #notConnected(job: Queued, request: Request, why: string): void {
    const fault = unsent(`no connection to ${this.#link.name} (${why})`);
    this.#tap.tell?.({ bus: this.#link.name, request, reply: fault });
    // One attempt speaks for every read that waited through it. Each write gets its own.
    for (const other of this.#lanes.all()) {
      if (other !== job && other.rank === 'write') continue;
      other.user.stats.errors++;
      this.#end(other, fault);
    }
  }

  #pace({ user, unit, rank }: Queued, reply: Reply, now: number): void {
    const pacing = this.#pacing;
    const fault = Buffer.isBuffer(reply) ? undefined : reply;
    const wasHeard = fault === undefined || fault.exception !== undefined;
    if (wasHeard) pacing.heard(unit, now);
    else pacing.unanswered(user, unit, fault, now);
    if (isAnswer(reply)) pacing.answered(unit);
    // A probe may ask for what a sound unit ignores.
    else if (fault && fault.reason !== 'offline' && rank !== 'probe') {
      if (!wasHeard && fault.reason === 'timeout' && pacing.blamesConnection(unit)) this.#link.distrust();
      pacing.missed(user, unit, fault, now);
    }
  }

  #record(job: Queued, reply: Reply, latencyMs: number): void {
    const { stats } = job.user;
    if (!Buffer.isBuffer(reply)) stats.errors++;
    if (isAnswer(reply)) {
      stats.latencyMs = LATENCY_WEIGHT * latencyMs + (1 - LATENCY_WEIGHT) * (stats.latencyMs ?? latencyMs);
      if (job.rank === 'retry') this.#lanes.promote(job, 'poll');
    } else if (!Buffer.isBuffer(reply) && (reply.reason !== 'garbled' || this.#pacing.misses(job.unit) > 1)) {
      this.#giveUp(job, reply);
      return;
    }
    job.replies.push(reply);
    if (job.replies.length === job.requests.length) this.#end(job, CLOSED);
  }

  /** The unit's other polls would only wait out the same silence. */
  #giveUp(job: Queued, fault: Fault): void {
    this.#end(job, fault);
    if (job.rank === 'probe' || fault.reason === 'offline') return;
    for (const other of this.#lanes.all()) {
      if (other.unit === job.unit && (other.rank === 'poll' || other.rank === 'retry')) this.#end(other, fault);
    }
  }

  /** `fault` stands for each reply that the job still lacks. */
  #end(job: Queued, fault: Fault): void {
    while (job.replies.length < job.requests.length) job.replies.push(fault);
    this.#lanes.remove(job);
    job.resolve(job.replies);
  }
}

function unsent(cause: string): Fault {
  return { reason: 'offline', outcome: 'not_sent', cause };
}
