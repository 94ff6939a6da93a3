import { randomBytes } from 'node:crypto';
import { Socket } from 'node:net';
import { connect, type IClientOptions, type MqttClient } from 'mqtt';
import type { Broker } from '../core/driver.ts';

const RECONNECT_MS = 1000;
const CONNECT_TIMEOUT_MS = 10_000;
const KEEPALIVE_S = 15;
const GOODBYE_MS = 1000;

export type BrokerOptions = {
  will?: IClientOptions['will'];
  clientId?: string;
  /** Called on every connection. Subscribe here: each session starts clean. */
  onUp(): void;
  /** Called for every lost connection and failed attempt, but not once `disconnectBroker` has begun. */
  onDown(cause: string): void;
};

/**
 * A client that reconnects for ever and carries nothing from one connection to the next: a publish that is made
 * offline, or is unacknowledged when its connection ends, fails through its callback and is never sent later.
 */
export function connectBroker(broker: Broker, { will, clientId, onUp, onDown }: BrokerOptions): MqttClient {
  const { url, ...credentials } = broker;
  const client = connect(url, {
    ...credentials,
    will,
    // A broker need not take an id of more than 23 letters and digits.
    clientId: clientId ?? `gridwarden${randomBytes(6).toString('hex')}`,
    clean: true,
    resubscribe: false,
    queueQoSZero: false,
    reconnectOnConnackError: true,
    reconnectPeriod: RECONNECT_MS,
    connectTimeout: CONNECT_TIMEOUT_MS,
    keepalive: KEEPALIVE_S,
  });
  // The URL may hold a password, so it stays out of the log.
  const where = `${client.options.host}:${client.options.port}`;
  let lastError: string | undefined;

  client.on('error', (error) => {
    // Where a name has several addresses and all fail, the error has a code and no message.
    lastError = error.message || ('code' in error ? String(error.code) : undefined);
  });
  client.on('packetreceive', ({ cmd }) => {
    // The last moment before the library replays its store.
    if (cmd === 'connack') dropUnacknowledged(client);
  });
  client.on('connect', () => {
    lastError = undefined;
    if (client.stream instanceof Socket) client.stream.setNoDelay(true);
    onUp();
  });
  client.on('close', () => {
    dropUnacknowledged(client);
    if (!client.disconnecting) onDown(`no connection to the broker at ${where} (${lastError ?? 'it hung up'})`);
    lastError = undefined;
  });
  return client;
}

/** Gives what is in flight a second to be acknowledged, then cuts the connection, in which case the will is sent. */
export function disconnectBroker(client: MqttClient): Promise<void> {
  return new Promise((resolve) => {
    const deadline = setTimeout(() => {
      // A second `end`, even a forced one, does nothing while the first is waiting.
      client.stream.destroy();
      resolve();
    }, GOODBYE_MS);
    client.end(!client.connected, () => {
      clearTimeout(deadline);
      resolve();
    });
  });
}

function dropUnacknowledged(client: MqttClient): void {
  for (const id of Object.keys(client.outgoing)) client.removeOutgoingMessage(Number(id));
}
