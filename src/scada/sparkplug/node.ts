import { isDeepStrictEqual } from 'node:util';
import { SECOND } from '../../core/duration.ts';
import type { AuditRecord } from '../../core/proposal.ts';
import type { Carrier } from '../forwarder.ts';
import { Link, type Message } from '../link.ts';
import type { Channel, ChannelParts, Outline, Overview, Sparkplug } from '../site.ts';
import { Aliases } from './aliases.ts';
import type { BdSeq } from './bd-seq.ts';
import { Commands, REASON } from './commands.ts';
import { stateTopic, topicOf } from './names.ts';
import { type NodeMetric, nodeMetrics } from './node-metrics.ts';
import { encode } from './payload.ts';
import { PrimaryHost } from './primary-host.ts';
import { bdSeqMetric, Session } from './session.ts';

/** How long it waits for the primary host on one of several brokers. */
const HOST_WAIT_MS = 5 * SECOND;
/** Births are costly, so requests that come closer than this are answered together. */
const REBIRTH_GAP_MS = SECOND;

/** A Sparkplug B 3.0 edge node. This part decides when it is born and when it dies. */
export class EdgeNode implements Channel {
  readonly #settings: Sparkplug;
  readonly #parts: ChannelParts;
  readonly #bdSeq: BdSeq;
  readonly #link: Link;
  readonly #commands: Commands;
  readonly #carrier: Carrier;
  readonly #aliases = new Aliases();
  readonly #host = new PrimaryHost();
  /** The brokers whose trouble has been logged in this outage. */
  readonly #logged = new Set<string>();
  #outline: Outline;
  #connection: { address: string; since: number; isSubscribed: boolean } | undefined;
  #session: Session | undefined;
  #metrics: ReadonlyMap<string, NodeMetric> = new Map();
  #askedAt = Number.NEGATIVE_INFINITY;
  #isRebirthDue = false;
  #outage: string | undefined;
  #refusal: string | undefined;

  constructor(settings: Sparkplug, parts: ChannelParts, bdSeq: BdSeq) {
    this.#settings = settings;
    this.#parts = parts;
    this.#bdSeq = bdSeq;
    this.#outline = parts.outline;
    this.#carrier = { overlapMs: settings.overlap, send: (...message) => this.#session?.send(...message) };
    this.#commands = new Commands({
      ...parts,
      accept: settings.accept,
      aliases: this.#aliases,
      outline: () => this.#outline,
      metrics: () => this.#session && this.#metrics,
      onRebirth: () => this.#askRebirth(),
      onResult: () => this.#showOwn(parts.overview()),
    });
    this.#link = new Link({
      brokers: parts.brokers,
      will: () => this.#death(),
      keepsWill: true,
      onUp: (address) => this.#connected(address),
      onDown: (cause, address) => {
        this.#end();
        this.#trouble(cause, address);
      },
      onMessage: (topic, payload, isRetained) => this.#receive(topic, payload, isRetained),
    });
  }

  get problem(): string | undefined {
    return this.#outage ?? this.#refusal;
  }

  adopt(outline: Outline): void {
    const before = this.#outline;
    this.#outline = outline;
    if (!this.#session || isDeepStrictEqual(before.points, outline.points)) return;
    const kept = new Set(outline.points.map(({ device }) => device));
    for (const { device } of before.points) if (!kept.has(device)) this.#session.bury(device);
    this.#bear();
  }

  show(overview: Overview): void {
    const { forwarder, isDown, renew } = this.#parts;
    if (!this.#session) {
      this.#awaitHost();
      return;
    }
    if (this.#isRebirthDue) this.#askRebirth();
    this.#showOwn(overview);
    // A dead device can have no data, not even historical.
    this.#session.buryIf((device) => forwarder.backlog === 0 && isDown(device));
    if (!this.#host.isOnline) return;
    for (const { point, writer, reason, in_force } of overview.leases) {
      if (in_force && writer === 'scada' && reason === REASON && this.#outline.writable.get(point)?.renews)
        renew(point);
    }
  }

  hear(record: AuditRecord): void {
    this.#commands.hear(record);
  }

  async close(): Promise<void> {
    this.#end();
    await this.#link.close();
  }

  #death(): Message {
    const timestamp = Math.round(this.#parts.clock.now().wall);
    const payload = encode({ timestamp, metrics: [bdSeqMetric(this.#bdSeq.next(), timestamp)] });
    return { topic: topicOf(this.#settings, 'NDEATH'), payload, qos: 1, retain: false };
  }

  #connected(address: string): void {
    const settings = this.#settings;
    const connection = { address, since: performance.now(), isSubscribed: false };
    this.#connection = connection;
    this.#refusal = undefined;
    this.#bdSeq.keep();
    const state = settings.primary_host === undefined ? [] : [stateTopic(settings.primary_host)];
    this.#link.subscribe([topicOf(settings, 'NCMD'), topicOf(settings, 'DCMD', '+'), ...state], (refusal) => {
      if (refusal) this.#refused(refusal);
      connection.isSubscribed = true;
      this.#begin();
    });
  }

  #receive(topic: string, payload: Buffer, isRetained: boolean): void {
    const { primary_host: host } = this.#settings;
    const address = this.#connection?.address;
    // An empty message is how a retained one is cleared.
    if (payload.length === 0 || address === undefined) return;
    if (host === undefined || topic !== stateTopic(host)) {
      void this.#commands.receive({ topic, device: topic.split('/')[4], payload, isRetained });
      return;
    }
    const news = this.#host.hear(address, payload);
    if (news.state === 'ignored') this.#parts.log.warn(`scada: ignored a message on ${topic}, since ${news.why}`);
    if (news.state === 'online') this.#begin();
    if (news.state === 'offline') this.#link.leave(`the primary host ${host} has gone offline at ${address}`);
  }

  /** With one broker there is nowhere else to look, so it stays and listens. */
  #awaitHost(): void {
    if (!this.#connection?.isSubscribed) return;
    const { address, since } = this.#connection;
    const cause = `the primary host ${this.#settings.primary_host} is not online at ${address}`;
    if (this.#parts.brokers.length > 1 && performance.now() - since >= HOST_WAIT_MS) this.#link.leave(cause);
    else if (performance.now() - since >= SECOND) this.#trouble(cause, address);
  }

  /** For a host that may have missed something, so the overlap is sent again. */
  #begin(): void {
    const { forwarder, log } = this.#parts;
    const { address, isSubscribed } = this.#connection ?? {};
    if (!isSubscribed || (this.#settings.primary_host !== undefined && !this.#host.isOnline)) return;
    const { group, node } = this.#settings;
    if (!this.#session) log.info(`scada: Sparkplug node ${group}/${node} is born at ${address}`);
    this.#outage = undefined;
    this.#logged.clear();
    this.#isRebirthDue = false;
    this.#bear();
    forwarder.up(this.#carrier);
  }

  #askRebirth(): void {
    if (!this.#session) return;
    this.#parts.forwarder.down();
    this.#isRebirthDue = true;
    if (performance.now() - this.#askedAt < REBIRTH_GAP_MS) return;
    this.#askedAt = performance.now();
    this.#begin();
  }

  #bear(): void {
    const own = { id: this.#settings, bdSeq: this.#bdSeq.value, link: this.#link, aliases: this.#aliases };
    this.#metrics = this.#ownMetrics(this.#parts.overview());
    const parts = { ...this.#parts, ...own, onRefused: (problem: string) => this.#refused(problem) };
    this.#session = new Session(parts, this.#metrics, this.#outline.points);
  }

  #showOwn(overview: Overview): void {
    if (!this.#session || this.#isRebirthDue) return;
    this.#metrics = this.#ownMetrics(overview);
    if (!this.#session.show(this.#metrics)) this.#bear();
  }

  #ownMetrics(overview: Overview): Map<string, NodeMetric> {
    const { simulated, forwarder } = this.#parts;
    const { backlog, dropped } = forwarder;
    const { results } = this.#commands;
    return nodeMetrics(overview, { simulated, backlog, dropped, results, outline: this.#outline });
  }

  #end(): void {
    this.#connection = undefined;
    this.#session = undefined;
    this.#host.isOnline = false;
    this.#parts.forwarder.down();
  }

  #trouble(cause: string, address: string): void {
    const { log } = this.#parts;
    if (!this.#logged.has(address)) log.warn(`scada: ${cause}; Sparkplug telemetry is kept until it is back`);
    this.#logged.add(address);
    this.#outage = cause;
  }

  #refused(problem: string): void {
    if (!this.#refusal) this.#parts.log.warn(`scada: ${problem}`);
    this.#refusal = problem;
  }
}
