import type { IClientOptions, MqttClient } from 'mqtt';
import type { Broker } from '../core/driver.ts';
import { brokerAddress, connectBroker, disconnectBroker } from '../host/broker.ts';

const RETRY_MS = 1000;
/** Telemetry has a lower bound of its own, so this holds only events and replies. */
const MAX_WAITING = 20_000;

export type Message = { topic: string; payload: string | Buffer; qos: 0 | 1; retain: boolean };
type Waiting = { message: Message; done?: (error?: Error) => void };

export type LinkOptions = {
  /** Tried in turn. It stays with one for as long as that works. */
  brokers: readonly Broker[];
  /** Called anew for each attempt to connect. */
  will(): IClientOptions['will'] | Promise<IClientOptions['will']>;
  /** Subscribe here: each session starts clean. */
  onUp(address: string): void;
  onDown(cause: string): void;
  onMessage(topic: string, payload: Buffer, isRetained: boolean): void;
};

/**
 * A connection of SCADA's own, to the first of its brokers that answers. Nothing is carried from one connection to
 * the next. What is published before the first attempt has ended waits for it.
 */
export class Link {
  readonly #options: LinkOptions;
  #client: MqttClient | undefined;
  #retry: NodeJS.Timeout | undefined;
  #state: 'starting' | 'up' | 'down' | 'closed' = 'starting';
  #turn = 0;
  #waiting: Waiting[] = [];
  #inFlight = 0;

  constructor(options: LinkOptions) {
    this.#options = options;
    void this.#connect();
  }

  /** `done` gets an error where the broker refuses the message, and is not called where the connection ends first. */
  publish(message: Message, done?: Waiting['done']): void {
    const isOpen = this.#state === 'starting' || this.#state === 'up';
    if (isOpen && this.#waiting.length < MAX_WAITING) this.#waiting.push({ message, done });
    else if (isOpen) done?.(new Error('too many messages wait for it'));
    this.#drain();
  }

  /** `onRefused` is called where the broker's ACL does not allow it. */
  subscribe(topics: string[], onRefused: () => void): void {
    const client = this.#client;
    // Under MQTT 5, a message that is published as retained can be known for one even when it comes live.
    client?.subscribe(topics, { qos: 1, rap: true }, (error) => error && client.connected && onRefused());
  }

  /** A broker drops the will of a client that says goodbye, so `farewell` is published in its place. */
  async close(farewell: Message): Promise<void> {
    clearTimeout(this.#retry);
    const client = this.#client;
    // The will must still go where the farewell would have to queue.
    if (this.#waiting.length > 0 || this.#inFlight >= this.#window) client?.stream.destroy();
    else if (this.#state === 'up') this.publish(farewell);
    this.#state = 'closed';
    if (client) await disconnectBroker(client);
  }

  async #connect(): Promise<void> {
    const { brokers, onUp, onMessage } = this.#options;
    const broker = brokers[this.#turn++ % brokers.length];
    if (!broker) return;
    const will = await this.#options.will();
    if (this.#state === 'closed') return;
    const client = connectBroker(broker, {
      will,
      onUp: () => {
        const early = this.#waiting.splice(0);
        this.#state = 'up';
        onUp(brokerAddress(broker));
        this.#waiting.push(...early);
        this.#drain();
      },
      onDown: (cause) => {
        client.end(true);
        this.#lost(cause);
      },
    });
    client.on('message', (topic, payload, { retain }) => onMessage(topic, payload, retain));
    this.#client = client;
  }

  #lost(cause: string): void {
    if (this.#state === 'closed') return;
    this.#state = 'down';
    this.#client = undefined;
    this.#waiting = [];
    this.#inFlight = 0;
    this.#options.onDown(cause);
    this.#retry = setTimeout(() => this.#connect(), RETRY_MS);
  }

  /** An MQTT 5 broker says how many messages may be unacknowledged, and the library does not keep to that. */
  get #window(): number {
    return this.#client?.serverProperties?.receiveMaximum ?? MAX_WAITING;
  }

  #drain(): void {
    const client = this.#client;
    while (client && this.#state === 'up' && this.#waiting.length > 0 && this.#inFlight < this.#window) {
      const { message, done } = this.#waiting.shift() as Waiting;
      const { topic, payload, qos, retain } = message;
      this.#inFlight += qos;
      client.publish(topic, payload, { qos, retain }, (error) => {
        if (client !== this.#client || (error && !client.connected)) return;
        this.#inFlight -= qos;
        done?.(error ?? undefined);
        this.#drain();
      });
    }
  }
}
