import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../core/duration.ts';
import type { Log } from '../core/log.ts';
import type { OutboxState, OutboxStore, Span, Telemetry } from '../core/telemetry.ts';
import { plural } from '../core/text.ts';
import { Pace } from './pace.ts';
import { Spans } from './spans.ts';

/** Past this the link cannot keep up, and live messages join the backlog until half of these are through. */
const MAX_IN_FLIGHT = 5000;
/** A page is held in memory, but to read one is to go through all the messages of a flush. */
const PAGE = { least: 300, most: 3000, liveSeconds: 3 };
/** Subscribers of a broker that has just restarted need a moment to come back. */
const GRACE_MS = 2 * SECOND;

/** One protocol, for as long as one connection lasts. */
export type Carrier = {
  /** For how long a message that was taken may yet be lost unnoticed. If the connection ends sooner, it is sent again. */
  overlapMs: number;
  /** `done` gets an error where the message is refused for good, and is not called where the connection ends first. */
  send(message: Telemetry, isHistorical: boolean, done: (error?: Error) => void): void;
};

type Session = {
  carrier: Carrier;
  pace: Pace;
  inFlight: number;
  isCongested: boolean;
  /** What has been taken, and from when it counts as delivered. */
  settling: { at: number; numbers: number[] }[];
};

type Parts = { name: string; store: OutboxStore; log: Log };

/** Gets each message to one protocol's host: at once where it can, and else later, from the store. */
export class Forwarder {
  published = 0;
  dropped: number;
  maxBacklog = Number.POSITIVE_INFINITY;
  readonly #parts: Parts;
  /** All that is not known to be delivered. */
  readonly #owed: Spans;
  /** The part of that which this connection has not been given. */
  #unsent: Spans;
  #session: Session | undefined;
  /**
   * The last message of the backlog that was taken. A new connection goes on from there and sends the overlap last, or
   * connections that end before anything settles would send the same oldest messages for ever.
   */
  #reached = 0;
  /** Drops since the backlog was last empty. */
  #newlyDropped = 0;

  constructor(parts: Parts, saved?: OutboxState['channels'][string]) {
    this.#parts = parts;
    this.dropped = saved?.dropped ?? 0;
    this.#owed = new Spans(saved?.owed);
    this.#unsent = new Spans(saved?.owed);
  }

  get backlog(): number {
    return this.#unsent.size;
  }

  get state(): OutboxState['channels'][string] {
    return { owed: this.#owed.copy(), dropped: this.dropped };
  }

  offer(message: Telemetry): void {
    this.#owed.add(message.number);
    const session = this.#session;
    if (session) {
      session.pace.live++;
      session.isCongested = session.inFlight >= MAX_IN_FLIGHT / (session.isCongested ? 2 : 1);
    }
    if (session && !session.isCongested) {
      this.#send(session, message);
      return;
    }
    this.#unsent.add(message.number);
    this.#trim();
  }

  up(carrier: Carrier): void {
    this.down();
    this.#session = { carrier, pace: new Pace(), inFlight: 0, isCongested: false, settling: [] };
    void this.#replay(this.#session);
  }

  down(): void {
    this.#session = undefined;
    this.#unsent = new Spans(this.#owed.copy());
    this.#trim();
  }

  /** Call it about once a second. */
  step(): void {
    const settling = this.#session?.settling ?? [];
    while (settling[0] && settling[0].at <= performance.now()) {
      for (const number of settling.shift()?.numbers ?? []) this.#owed.remove(number);
    }
    this.#drop([0, this.#parts.store.firstKept - 1], 'the backlog has filled its share of history.max_size_mb');
    this.#trim();
  }

  #send(session: Session, message: Telemetry, onTaken?: (wasSent: boolean) => void): void {
    const { carrier, settling } = session;
    // Only this is kept while the broker has yet to answer.
    const { number } = message;
    let hasLeft = false;
    session.inFlight++;
    carrier.send(message, onTaken !== undefined, (error) => {
      session.inFlight--;
      onTaken?.(hasLeft);
      if (session !== this.#session) return;
      if (onTaken) this.#reached = number;
      if (error) this.#count(1, error.message);
      else this.published++;
      if (error || carrier.overlapMs === 0) {
        this.#owed.remove(number);
        return;
      }
      const at = performance.now() + carrier.overlapMs;
      if ((settling.at(-1)?.at ?? 0) < at) settling.push({ at: at + SECOND, numbers: [] });
      settling.at(-1)?.numbers.push(number);
    });
    hasLeft = true;
  }

  async #replay(session: Session): Promise<void> {
    const { name, log } = this.#parts;
    let sent = 0;
    await sleep(GRACE_MS, undefined, { ref: false });
    while (session === this.#session) {
      const messages = session.isCongested ? undefined : await this.#nextPage(session.pace);
      for (const message of messages ?? []) {
        const onTaken = await session.pace.turn();
        if (session !== this.#session) return;
        // The cap may have taken it meanwhile.
        if (this.#unsent.remove(message.number) === 0) onTaken(false);
        else this.#send(session, message, onTaken);
        sent++;
      }
      if (messages) continue;
      if (this.backlog === 0) this.#reached = 0;
      if (this.backlog === 0 && sent > 0) {
        const dropped = this.#newlyDropped > 0 ? `; ${this.#newlyDropped} more were dropped` : '';
        log.info(`scada: the ${name} backlog of ${plural(sent, 'message')} is sent${dropped}`);
        [sent, this.#newlyDropped] = [0, 0];
      }
      await sleep(SECOND, undefined, { ref: false });
    }
  }

  /** Undefined where there is nothing to send, or the disk cannot give it now, which the store reports. */
  async #nextPage({ livePerSecond }: Pace): Promise<Telemetry[] | undefined> {
    const { store } = this.#parts;
    const ahead = this.#unsent.list.find(([, to]) => to > this.#reached);
    const [first, last] = ahead ?? this.#unsent.list[0] ?? [];
    if (first === undefined || last === undefined) return undefined;
    const from = ahead ? Math.max(first, this.#reached + 1) : first;
    const size = Math.min(PAGE.most, Math.max(PAGE.least, Math.ceil(PAGE.liveSeconds * livePerSecond)));
    const span: Span = [from, Math.min(last, from + size - 1)];
    let page = await store.readTelemetry(span).catch(() => undefined);
    if (page && page.through < span[0]) {
      await store.flush().catch(() => undefined);
      page = await store.readTelemetry(span).catch(() => undefined);
    }
    if (!page || page.through < span[0]) return undefined;
    let next = span[0];
    for (const { number } of [...page.messages, { number: page.through + 1 }]) {
      if (number > next) this.#drop([next, number - 1], 'the store no longer has part of the backlog');
      next = number + 1;
    }
    return page.messages;
  }

  #trim(): void {
    while (this.backlog > this.maxBacklog) {
      const [from = 0, to = 0] = this.#unsent.list[0] ?? [];
      const last = Math.min(to, from + this.backlog - this.maxBacklog - 1);
      this.#drop([from, last], 'the backlog has reached scada.max_backlog');
    }
  }

  /** What the connection has been given is not dropped. */
  #drop([from, to]: Span, why: string): void {
    for (const [first, last] of this.#unsent.copy()) {
      if (first > to || last < from) continue;
      const span: Span = [Math.max(first, from), Math.min(last, to)];
      this.#owed.remove(...span);
      this.#count(this.#unsent.remove(...span), why);
    }
  }

  #count(dropped: number, why: string): void {
    const { name, log } = this.#parts;
    if (this.#newlyDropped === 0) log.warn(`scada: ${why}, so ${name} telemetry is dropped; /metrics counts it`);
    this.#newlyDropped += dropped;
    this.dropped += dropped;
  }
}
