import { randomUUID } from 'node:crypto';
import type { MqttClient } from 'mqtt';
import { z } from 'zod';
import type { Broker } from '../../src/core/driver.ts';
import { formatDuration } from '../../src/core/duration.ts';
import { jsonIn } from '../../src/core/parse.ts';
import type { ReadFault } from '../../src/core/sample.ts';
import { connectBroker, disconnectBroker } from '../../src/host/broker.ts';

const MAX_PACKET_BYTES = 16 * 1024;
export const CONNECTING = 'not yet connected to the broker';
const messageSchema = z.looseObject({ id: z.string().nullish(), state: z.string().optional() });

export type Fault = { fault: ReadFault; cause: string };
export type Answer = { reply: unknown } | Fault;

/** The way to one site. */
export type Line = {
  /** Why nothing can be sent just now. */
  problem(): string | undefined;
  /** Sends once, and only while there is no `problem`. It never rejects. */
  ask(request: object, timeoutMs: number): Promise<Answer>;
  close(): Promise<void>;
};

type Site = {
  topic: string;
  problem: string | undefined;
  isOffline: boolean;
  awaited: Map<string, (answer: Answer) => void>;
  /** Its `problem` has changed. */
  onChange(): void;
};

/** Requests to the sites on one broker and their replies, over one connection, which ends with the last of them. */
export class Exchange {
  readonly #client: MqttClient;
  readonly #sites = new Map<string, Set<Site>>();
  readonly #onEnd: () => void;

  constructor(broker: Broker, onEnd: () => void) {
    this.#onEnd = onEnd;
    const all = (): Site[] => [...this.#sites.values()].flatMap((sites) => [...sites]);
    this.#client = connectBroker(broker, {
      maxPacketBytes: MAX_PACKET_BYTES,
      onUp: () => {
        for (const site of all()) this.#subscribe(site);
      },
      onDown: (problem) => {
        for (const site of all()) change(site, { problem, isOffline: false });
      },
    });
    this.#client.on('message', (topic, payload) => this.#hear(topic, payload));
  }

  /** `topic` is `<prefix>/<site id>`. */
  open(topic: string, onChange: () => void): Line {
    const site: Site = { topic, problem: CONNECTING, isOffline: false, awaited: new Map(), onChange };
    this.#sites.set(topic, (this.#sites.get(topic) ?? new Set()).add(site));
    if (this.#client.connected) this.#subscribe(site);
    return {
      problem: () => problemOf(site),
      ask: (request, timeoutMs) => this.#ask(site, request, timeoutMs),
      close: () => this.#close(site),
    };
  }

  #subscribe(site: Site): void {
    this.#client.subscribe(topicsOf(site), { qos: 0 }, (error) => {
      if (!this.#client.connected || !this.#sites.get(site.topic)?.has(site)) return;
      const problem = error ? `the broker refuses a subscription to ${topicsOf(site).join(' or ')}` : undefined;
      change(site, { problem });
    });
  }

  #ask(site: Site, request: object, timeoutMs: number): Promise<Answer> {
    const problem = problemOf(site);
    if (problem !== undefined) return Promise.resolve({ fault: 'offline', cause: problem });
    const id = randomUUID();
    return new Promise((resolve) => {
      const settle = (answer: Answer): void => {
        clearTimeout(deadline);
        site.awaited.delete(id);
        resolve(answer);
      };
      const hint = 'the site needs "fleet" under scada.json.accept, and the broker must allow the topic';
      const cause = `no reply to ${site.topic}/fleet within ${formatDuration(timeoutMs)}; ${hint}`;
      const deadline = setTimeout(() => settle({ fault: 'timeout', cause }), timeoutMs);
      site.awaited.set(id, settle);
      // At QoS 1 a broker or a bridge may keep a request for a site that is away.
      this.#client.publish(`${site.topic}/fleet`, JSON.stringify({ id, ...request }), { qos: 0, retain: false });
    });
  }

  #hear(topic: string, payload: Buffer): void {
    const isStatus = topic.endsWith('/status');
    const message = messageSchema.safeParse(jsonIn(payload.toString())).data;
    for (const site of this.#sites.get(topic.replace(/\/(status|fleet\/result)$/, '')) ?? []) {
      if (isStatus) change(site, { isOffline: message?.state === 'offline' });
      else site.awaited.get(message?.id ?? '')?.({ reply: message });
    }
  }

  async #close(site: Site): Promise<void> {
    const sharers = this.#sites.get(site.topic);
    if (!sharers?.delete(site)) return;
    change(site, { problem: 'the driver was closed', onChange: () => undefined });
    if (sharers.size > 0) return;
    this.#sites.delete(site.topic);
    if (this.#sites.size === 0) {
      this.#onEnd();
      await disconnectBroker(this.#client);
    } else if (this.#client.connected) {
      this.#client.unsubscribe(topicsOf(site), () => undefined);
    }
  }
}

function topicsOf({ topic }: Site): string[] {
  return [`${topic}/status`, `${topic}/fleet/result`];
}

function problemOf({ problem, isOffline, topic }: Site): string | undefined {
  return problem ?? (isOffline ? `${topic}/status says that it is offline` : undefined);
}

function change(site: Site, changes: Partial<Site>): void {
  const before = problemOf(site);
  const cause = problemOf(Object.assign(site, changes));
  if (cause === before) return;
  if (cause !== undefined) for (const settle of site.awaited.values()) settle({ fault: 'offline', cause });
  site.onChange();
}
