import { isDeepStrictEqual } from 'node:util';
import { SECOND } from '../core/duration.ts';
import type { Point } from '../core/point.ts';
import type { AuditRecord } from '../core/proposal.ts';
import type { Reading } from '../core/sample.ts';
import { type OutboxState, type OutboxStore, type Report, telemetryOf } from '../core/telemetry.ts';
import { Exceptions } from './exceptions.ts';
import { Forwarder } from './forwarder.ts';
import { JsonChannel } from './json.ts';
import { Sequences, type Settings } from './sequences.ts';
import { Silence } from './silence.ts';
import type { Channel, ChannelParts, Scada, SiteParts, Sparkplug } from './site.ts';
import { BdSeq } from './sparkplug/bd-seq.ts';

export type NorthboundParts = SiteParts & {
  store: OutboxStore & Settings & { addReading(device: string, reading: Reading, report?: Report): void };
};

/** A protocol in use. Its channel is made anew when `settings` change, and its forwarder keeps the backlog meanwhile. */
type Route = { settings: unknown; forwarder: Forwarder; channel: Channel };

/** Turns readings into numbered messages for each protocol that the site file asks for, and stores both as one. */
export class Northbound {
  readonly #parts: NorthboundParts;
  readonly #routes = new Map<string, Route>();
  /** What the last run left, until the first site file is taken up. */
  #saved: OutboxState | undefined;
  #last = 0;
  #sequences: Sequences | undefined;
  #openNode: ((settings: Sparkplug, parts: ChannelParts) => Channel) | undefined;
  #exceptions: Exceptions | undefined;
  #silence = new Silence([]);
  #timer: NodeJS.Timeout | undefined;

  constructor(parts: NorthboundParts) {
    this.#parts = parts;
  }

  /** Undefined until it is known. */
  get state(): OutboxState | undefined {
    const channels = [...this.#routes].map(([name, { forwarder }]) => [name, forwarder.state]);
    return this.#timer && { last: this.#last, channels: Object.fromEntries(channels) };
  }

  /** All that can fail in taking up a site file. */
  async prepare(scada: Scada | undefined): Promise<void> {
    if (!this.#timer) this.#saved = await this.#parts.store.readOutbox();
    if (scada?.json) this.#sequences ??= await Sequences.open(this.#parts.store);
    if (!scada?.sparkplug || this.#openNode) return;
    const [{ EdgeNode }, bdSeq] = await Promise.all([import('./sparkplug/node.ts'), BdSeq.open(this.#parts.store)]);
    this.#openNode = (settings, parts) => new EdgeNode(settings, parts, bdSeq);
  }

  async adopt(scada: Scada | undefined, points: Iterable<Point>): Promise<void> {
    const { json, sparkplug } = scada ?? {};
    const openNode = sparkplug && this.#openNode?.bind(null, sparkplug);
    await this.#route('json', scada, json && { settings: json, open: (parts) => new JsonChannel(json, parts) });
    await this.#route('sparkplug', scada, openNode && { settings: sparkplug, open: openNode });
    this.#exceptions = scada?.exceptions && new Exceptions(scada.exceptions);
    this.#silence = new Silence(scada ? points : []);
    this.#last = this.#saved?.last ?? this.#last;
    this.#saved = undefined;
    this.#timer ??= setInterval(() => this.step(), SECOND).unref();
  }

  add(device: string, reading: Reading): void {
    this.#silence.hear(device, reading);
    const report = reading.readBack || this.#routes.size === 0 ? undefined : this.#report(device, reading);
    if (report) {
      const { at, values, bad, stale } = reading;
      const message = telemetryOf(device, { at: Math.round(at.wall), values, bad, stale }, report);
      for (const { forwarder } of this.#routes.values()) forwarder.offer(message);
    }
    // Last, since it may flush, and must then store that this message is owed.
    this.#parts.store.addReading(device, reading, report);
  }

  announce(event: object): void {
    for (const { channel } of this.#routes.values()) channel.announce?.(event);
  }

  hear(record: AuditRecord): void {
    for (const { channel } of this.#routes.values()) channel.hear?.(record);
  }

  step(): void {
    if (this.#routes.size === 0) return;
    void this.#sequences?.reserve();
    for (const [device, reading] of this.#silence.find(this.#parts.snapshot())) this.add(device, reading);
    const overview = this.#parts.overview();
    for (const { forwarder, channel } of this.#routes.values()) {
      forwarder.step();
      channel.show(overview);
    }
  }

  problems(): string[] {
    const problems = [...this.#routes.values()].flatMap(({ channel }) => channel.problem ?? []);
    return [...new Set(problems)].map((problem) => `scada: ${problem}`);
  }

  /** Messages, over all protocols. */
  total(what: 'published' | 'dropped' | 'backlog'): number {
    return [...this.#routes.values()].reduce((sum, { forwarder }) => sum + forwarder[what], 0);
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await Promise.all([...this.#routes.values()].map(({ channel }) => channel.close()));
    await this.#sequences?.close();
  }

  #report(device: string, reading: Reading): Report | undefined {
    const only = this.#exceptions?.pick(device, reading);
    if (only?.length === 0) return undefined;
    const seq = this.#routes.has('json') ? this.#sequences?.next(device) : undefined;
    return { number: ++this.#last, seq: seq ?? null, only };
  }

  async #route(
    name: string,
    scada: Scada | undefined,
    protocol?: { settings: unknown; open(parts: ChannelParts): Channel },
  ): Promise<void> {
    const { store, log } = this.#parts;
    const before = this.#routes.get(name);
    const settings = [scada?.siteId, scada?.brokers, protocol?.settings];
    const isSame = isDeepStrictEqual(settings, before?.settings);
    if (!isSame) await before?.channel.close();
    const forwarder = before?.forwarder ?? new Forwarder({ name, store, log }, this.#saved?.channels[name]);
    if (!scada || !protocol) {
      if (forwarder.backlog > 0)
        log.warn(`scada: ${name} is not in the site file, so its backlog of ${forwarder.backlog} messages is dropped`);
      this.#routes.delete(name);
      return;
    }
    forwarder.maxBacklog = scada.maxBacklog;
    if (isSame) before?.channel.adopt?.(scada.outline);
    else
      this.#routes.set(name, { settings, forwarder, channel: protocol.open({ ...this.#parts, ...scada, forwarder }) });
  }
}
