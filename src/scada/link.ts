import { hash } from 'node:crypto';
import type { MqttClient } from 'mqtt';
import type { Broker } from '../core/driver.ts';
import { brokerAddress, connectBroker, disconnectBroker } from '../host/broker.ts';
import { isSecure } from '../host/broker-faults.ts';
import { Receipts } from './receipts.ts';

const RETRY_MS = 1000;
/** Telemetry has a lower bound of its own, so this holds only events and replies. */
const MAX_WAITING = 20_000;
/** What a PUBLISH takes besides its topic and payload, at most. */
const HEADER_BYTES = 8;

export type Message = { topic: string; payload: string | Buffer; qos: 0 | 1; retain: boolean };
type Waiting = { message: Message; done?: (error?: Error) => void };
type Connection = { client: MqttClient; address: string; will: Message; receipts: Receipts; isGathering?: boolean };

export type LinkOptions = {
  /** Tried in turn. It stays with one for as long as that works. */
  brokers: readonly Broker[];
  /** Called for the first attempt to connect, and anew after each that reached a broker. */
  will(): Message;
  /** Whether a goodbye under MQTT 5 asks the broker to send the will too. */
  keepsWill?: boolean;
  /** Subscribe here: each session starts clean. */
  onUp(address: string): void;
  onDown(cause: string, address: string): void;
  onMessage(topic: string, payload: Buffer, isRetained: boolean): void;
};

/**
 * A connection of SCADA's own, to the first of its brokers that answers. Nothing is carried from one connection to
 * the next. What is published before the first attempt has ended waits for it.
 */
export class Link {
  readonly #options: LinkOptions;
  #connection: Connection | undefined;
  #unusedWill: Message | undefined;
  #retry: NodeJS.Timeout | undefined;
  #leaving: Promise<void> | undefined;
  #state: 'starting' | 'up' | 'down' | 'closed' = 'starting';
  #turn = 0;
  #waiting: Waiting[] = [];
  #inFlight = 0;

  constructor(options: LinkOptions) {
    this.#options = options;
    this.#connect();
  }

  /**
   * `done` is called once the broker has the message, or with an error where it refuses it. It is not called where the
   * connection ends first.
   */
  publish(message: Message, done?: Waiting['done']): void {
    const isOpen = this.#state === 'starting' || this.#state === 'up';
    if (isOpen && this.#waiting.length < MAX_WAITING) this.#waiting.push({ message, done });
    else if (isOpen) done?.(new Error('too many messages wait for the broker'));
    this.#drain();
  }

  /** Asks at once whether the broker has the messages of QoS 0, which is otherwise done within a second. */
  hurry(): void {
    this.#connection?.receipts.hurry();
  }

  /** `onAnswer` is told where the broker's ACL does not allow it. */
  subscribe(topics: string[], onAnswer: (refusal?: string) => void): void {
    const client = this.#connection?.client;
    const refusal = `the broker refuses a subscription to ${topics.join(' or ')}; allow it in the broker's ACL`;
    // Under MQTT 5, a message that is published as retained can be known for one even when it comes live.
    client?.subscribe(topics, { qos: 1, rap: true }, (error) => {
      if (client === this.#connection?.client && client.connected) onAnswer(error ? refusal : undefined);
    });
  }

  /** Says goodbye to this broker, and tries the next. */
  leave(cause: string): void {
    if (!this.#connection || this.#state !== 'up') return;
    const { address } = this.#connection;
    this.#leaving = this.#disconnect('down').then(() => this.#tryAgain());
    this.#options.onDown(cause, address);
  }

  async close(): Promise<void> {
    clearTimeout(this.#retry);
    await Promise.all([this.#leaving, this.#disconnect('closed')]);
  }

  #connect(): void {
    const { brokers, onUp, onDown, onMessage } = this.#options;
    const broker = brokers[this.#turn++ % brokers.length];
    if (!broker) return;
    const address = brokerAddress(broker);
    const will = this.#unusedWill ?? this.#options.will();
    this.#unusedWill = will;
    const client = connectBroker(broker, {
      will,
      // Under one id the broker ends a half-open connection when the next comes, and cannot send its will after that.
      clientId: `gridwarden${hash('sha256', will.topic).slice(0, 12)}`,
      onUp: () => {
        const early = this.#waiting.splice(0);
        this.#state = 'up';
        onUp(address);
        this.#waiting.push(...early);
        this.#drain();
      },
      onDown: (cause) => {
        client.end(true);
        if (client !== this.#connection?.client) return;
        this.#forget('down');
        onDown(cause, address);
        this.#tryAgain();
      },
    });
    client.stream.once(isSecure(broker) ? 'secureConnect' : 'connect', () => {
      this.#unusedWill = undefined;
    });
    client.on('message', (topic, payload, { retain }) => {
      if (client === this.#connection?.client) onMessage(topic, payload, retain);
    });
    this.#connection = { client, address, will, receipts: new Receipts(client) };
  }

  #tryAgain(): void {
    if (this.#state !== 'closed') this.#retry = setTimeout(() => this.#connect(), RETRY_MS);
  }

  /** A broker drops the will of a client that says goodbye, so it is published first. */
  async #disconnect(state: 'down' | 'closed'): Promise<void> {
    const connection = this.#connection;
    // The broker must send it, where it would have to queue here.
    if (this.#waiting.length > 0 || this.#inFlight >= this.#window) connection?.client.stream.destroy();
    else if (connection && this.#state === 'up') this.publish(connection.will);
    this.#forget(state);
    if (connection) await disconnectBroker(connection.client, this.#options.keepsWill);
  }

  #forget(state: 'down' | 'closed'): void {
    this.#state = state;
    this.#connection = undefined;
    this.#waiting = [];
    this.#inFlight = 0;
  }

  /** An MQTT 5 broker says how many messages may be unacknowledged, and the library does not keep to that. */
  get #window(): number {
    return this.#connection?.client.serverProperties?.receiveMaximum ?? MAX_WAITING;
  }

  #drain(): void {
    while (this.#connection && this.#state === 'up' && this.#waiting.length > 0 && this.#inFlight < this.#window) {
      const next = this.#waiting.shift() as Waiting;
      gather(this.#connection);
      if (next.message.qos === 0) sendOnce(this.#connection, next);
      else this.#send(this.#connection, next);
    }
  }

  #send({ client }: Connection, { message: { topic, payload, qos, retain }, done }: Waiting): void {
    this.#inFlight++;
    client.publish(topic, payload, { qos, retain }, (error) => {
      if (client !== this.#connection?.client || (error && !client.connected)) return;
      this.#inFlight--;
      done?.(error ? new Error(`the broker refuses a message (${error.message})`) : undefined);
      this.#drain();
    });
  }
}

/** A write to the socket costs more than all else about a message, so those of one turn of the event loop share one. */
function gather(connection: Connection): void {
  if (connection.isGathering) return;
  const { stream } = connection.client;
  connection.isGathering = true;
  stream.cork();
  setImmediate(() => {
    connection.isGathering = false;
    stream.uncork();
  });
}

/** With a callback, the library would add a listener to a full socket for each message. */
function sendOnce({ client, receipts }: Connection, { message: { topic, payload, retain }, done }: Waiting): void {
  const most = client.serverProperties?.maximumPacketSize;
  if (most && Buffer.byteLength(topic) + Buffer.byteLength(payload) + HEADER_BYTES > most) {
    done?.(new Error(`a message on ${topic} is over the broker's limit of ${most} bytes`));
    return;
  }
  client.publish(topic, payload, { qos: 0, retain });
  if (done) receipts.expect(done);
}
