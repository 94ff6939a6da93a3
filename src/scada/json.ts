import type { MqttClient } from 'mqtt';
import { isoTime } from '../core/clock.ts';
import type { Broker } from '../core/driver.ts';
import type { Log } from '../core/log.ts';
import type { Reading } from '../core/sample.ts';
import { connectBroker, disconnectBroker } from '../host/broker.ts';
import type { Inbox, RequestKind } from './inbox.ts';

/** A broker that stops acknowledging must not fill the memory. */
const MAX_UNACKNOWLEDGED = 5000;
/** What the first polls give while the first connection is still being made. */
const MAX_EARLY = 5000;

type Options = {
  broker: Broker;
  prefix: string;
  siteId: string;
  simulated: boolean;
  log: Log;
  seq: Map<string, number>;
  accept: RequestKind[];
  inbox: Inbox;
};
type Message = [topic: string, payload: string];

/** Publishes plain JSON under `<prefix>/<site id>/`, on a connection of its own that knows no device's topic. */
export class JsonPublisher {
  /** Why the broker cannot be reached. */
  problem: string | undefined;
  published = 0;
  dropped = 0;
  readonly #client: MqttClient;
  readonly #base: string;
  readonly #label: { simulated?: true };
  readonly #seq: Map<string, number>;
  #early: Message[] | undefined = [];
  #unacknowledged = 0;

  constructor({ broker, prefix, siteId, simulated, log, seq, accept, inbox }: Options) {
    this.#seq = seq;
    this.#base = `${prefix}/${siteId}`;
    this.#label = simulated ? { simulated } : {};
    const kinds = new Map(accept.map((kind) => [`${this.#base}/${kind}`, kind]));
    const [topic, payload] = this.#status('offline');
    this.#client = connectBroker(broker, {
      will: { topic, payload: Buffer.from(payload), qos: 1, retain: true },
      onUp: () => {
        log.info(`scada: publishing to ${this.#base}/`);
        this.problem = undefined;
        // Before it says that it is online, so that a request made on that word is heard.
        if (kinds.size > 0) this.#subscribe([...kinds.keys()], log);
        this.#client.publish(...this.#status('online'), { qos: 1, retain: true }, () => undefined);
        this.#endEarly();
      },
      onDown: (cause) => {
        if (!this.problem) log.warn(`scada: ${cause}; telemetry is not sent until it is back`);
        this.problem = cause;
        this.#endEarly();
      },
    });
    this.#client.on('message', async (from, request, { retain }) => {
      const kind = kinds.get(from);
      // An empty message is how a retained one is cleared.
      if (!kind || request.length === 0) return;
      this.#send([`${from}/result`, JSON.stringify(await inbox.receive(kind, request, retain))]);
    });
  }

  announce(event: object): void {
    this.#sendSoon([`${this.#base}/event`, JSON.stringify({ ...event, ...this.#label })]);
  }

  /** A message that cannot be sent is dropped and counted, and leaves a gap in its device's `seq`. */
  publish(device: string, { at, values, bad, stale }: Reading): void {
    const seq = (this.#seq.get(device) ?? 0) + 1;
    this.#seq.set(device, seq);
    const faults = { ...bad, ...(stale && Object.fromEntries(Object.keys(stale).map((name) => [name, 'stale']))) };
    const payload = JSON.stringify({ seq, time: isoTime(at.wall), values, bad: faults, ...this.#label });
    this.#sendSoon([`${this.#base}/telemetry/${device}`, payload]);
  }

  async close(): Promise<void> {
    // A broker drops the will of a client that says goodbye.
    if (this.#client.connected)
      this.#client.publish(...this.#status('offline'), { qos: 1, retain: true }, () => undefined);
    await disconnectBroker(this.#client);
  }

  #status(state: 'online' | 'offline'): Message {
    return [`${this.#base}/status`, JSON.stringify({ state, ...this.#label })];
  }

  #subscribe(topics: string[], log: Log): void {
    this.#client.subscribe(topics, { qos: 1 }, (error) => {
      if (!error || !this.#client.connected) return;
      this.problem = `the broker refuses a subscription to ${topics.join(' or ')}; allow it in the broker's ACL`;
      log.warn(`scada: ${this.problem}`);
    });
  }

  #sendSoon(message: Message): void {
    if (this.#early && this.#early.length < MAX_EARLY) this.#early.push(message);
    else this.#send(message);
  }

  #endEarly(): void {
    for (const message of this.#early ?? []) this.#send(message);
    this.#early = undefined;
  }

  #send([topic, payload]: Message): void {
    if (!this.#client.connected || this.#unacknowledged >= MAX_UNACKNOWLEDGED) {
      this.dropped++;
      return;
    }
    this.#unacknowledged++;
    this.#client.publish(topic, payload, { qos: 1 }, (error) => {
      this.#unacknowledged--;
      if (error) this.dropped++;
      else this.published++;
    });
  }
}
