import { isoTime } from '../core/clock.ts';
import { SECOND } from '../core/duration.ts';
import type { Telemetry } from '../core/telemetry.ts';
import type { Carrier } from './forwarder.ts';
import { OPTIONAL_REQUESTS, REQUESTS, type RequestKind } from './inbox.ts';
import { Link, type Message } from './link.ts';
import type { JsonSettings } from './settings.ts';
import type { Channel, ChannelParts, Overview } from './site.ts';

/** Plain JSON under `<prefix>/<site id>/`, on a connection of its own that knows no device's topic. */
export class JsonChannel implements Channel {
  problem: string | undefined;
  readonly #parts: ChannelParts;
  readonly #link: Link;
  readonly #base: string;
  readonly #kinds: Map<string, RequestKind>;
  readonly #accepted: RequestKind[];
  /** The brokers whose trouble has been logged in this outage. */
  readonly #logged = new Set<string>();
  #second = { at: Number.NaN, text: '' };
  #shown: Message['payload'] | undefined;

  constructor({ prefix, accept }: JsonSettings, parts: ChannelParts) {
    const { siteId, brokers, forwarder, log } = parts;
    this.#parts = parts;
    this.#base = `${prefix}/${siteId}`;
    this.#accepted = [...REQUESTS, ...accept];
    const topicOf = (kind: RequestKind): string => `${this.#base}/${kind}`;
    this.#kinds = new Map([...REQUESTS, ...OPTIONAL_REQUESTS].map((kind) => [topicOf(kind), kind]));
    const barred = OPTIONAL_REQUESTS.filter((kind) => !this.#accepted.includes(kind));
    const carrier: Carrier = {
      overlapMs: 0,
      send: (message, isHistorical, done) => this.#link.publish(this.#telemetry(message, isHistorical), done),
    };
    this.#link = new Link({
      brokers,
      will: () => this.#message('status', { state: 'offline' }, true),
      onUp: (address) => {
        log.info(`scada: publishing to ${this.#base}/ at ${address}`);
        // Before it says that it is online, so that a request made on that word is heard.
        this.#link.subscribe(this.#accepted.map(topicOf), (refusal) => refusal && this.#refused(refusal));
        // These are heard only to be refused, so an ACL may well forbid them.
        if (barred.length > 0) this.#link.subscribe(barred.map(topicOf), () => undefined);
        this.#link.publish(this.#message('status', { state: 'online' }, true));
        if (this.problem) forwarder.up(carrier);
        [this.problem, this.#shown] = [undefined, undefined];
        this.#logged.clear();
      },
      onDown: (cause, address) => {
        if (!this.#logged.has(address)) log.warn(`scada: ${cause}; telemetry is kept until it is back`);
        this.#logged.add(address);
        this.problem = cause;
        forwarder.down();
      },
      onMessage: (topic, payload, isRetained) => void this.#answer(topic, payload, isRetained),
    });
    // The first polls wait in the link for the first connection, and so go out as live ones.
    forwarder.up(carrier);
  }

  announce(event: object): void {
    this.#link.publish(this.#message('event', event));
  }

  show(overview: Overview): void {
    const { backlog, dropped } = this.#parts.forwarder;
    const message = this.#message('state', { ...overview, backlog, dropped }, true);
    if (message.payload !== this.#shown) this.#link.publish(message);
    this.#shown = message.payload;
  }

  async close(): Promise<void> {
    await this.#link.close();
    this.#parts.forwarder.down();
  }

  async #answer(topic: string, payload: Buffer, isRetained: boolean): Promise<void> {
    const kind = this.#kinds.get(topic);
    // An empty message is how a retained one is cleared.
    if (!kind || payload.length === 0) return;
    const { inbox } = this.#parts;
    const reply = this.#accepted.includes(kind)
      ? inbox.receive(kind, payload, isRetained)
      : inbox.refuse(kind, payload, `"${kind}" is not under scada.json.accept in the site file`);
    this.#link.publish(this.#message(`${kind}/result`, await reply));
  }

  #refused(problem: string): void {
    this.problem = problem;
    this.#parts.log.warn(`scada: ${this.problem}`);
  }

  #telemetry({ device, seq, at, values, bad }: Telemetry, isHistorical: boolean): Message {
    const historical = isHistorical || undefined;
    return this.#message(`telemetry/${device}`, { seq, time: this.#time(at), values, bad, historical });
  }

  /** As `isoTime`, which is slow, and of which a wave of polls needs only one call. */
  #time(at: number): string {
    const ms = at % SECOND;
    if (ms < 0) return isoTime(at);
    if (at - ms !== this.#second.at) this.#second = { at: at - ms, text: isoTime(at).slice(0, -'000Z'.length) };
    return `${this.#second.text}${String(ms).padStart(3, '0')}Z`;
  }

  #message(topic: string, content: object, retain = false): Message {
    const payload = JSON.stringify(this.#parts.simulated ? { ...content, simulated: true } : content);
    return { topic: `${this.#base}/${topic}`, payload, qos: 1, retain };
  }
}
