import { randomBytes } from 'node:crypto';
import { connect as connectTcp, isIP, Socket } from 'node:net';
import { unescape as decode } from 'node:querystring';
import { connect as connectTls } from 'node:tls';
import { type IClientOptions, MqttClient } from 'mqtt';
import type { Broker } from '../core/driver.ts';
import {
  type BrokerFault,
  type ConnectionError,
  certificateFault,
  connectionFault,
  isSecure,
  portOf,
} from './broker-faults.ts';
import { limitPackets } from './packet-limit.ts';

const RECONNECT_MS = 1000;
const CONNECT_TIMEOUT_MS = 10_000;
const KEEPALIVE_S = 15;
const GOODBYE_MS = 1000;
const DISCONNECT_WITH_WILL = 4;
const MAX_PACKET_BYTES = 256 * 1024;

export type BrokerOptions = {
  will?: IClientOptions['will'];
  clientId?: string;
  /** A longer message arrives cut to this, its topic included. The default is 256 KiB. */
  maxPacketBytes?: number;
  /** Called on every connection. Subscribe here: each session starts clean. */
  onUp(): void;
  /**
   * Called for every lost connection and failed attempt, but not once `disconnectBroker` has begun. `cause` is both
   * parts of `fault` in one line.
   */
  onDown(cause: string, fault: BrokerFault): void;
};

/**
 * A client that reconnects for ever and carries nothing from one connection to the next: a publish that is made
 * offline, or is unacknowledged when its connection ends, fails through its callback and is never sent later.
 */
export function connectBroker(broker: Broker, options: BrokerOptions): MqttClient {
  const { will, clientId, maxPacketBytes = MAX_PACKET_BYTES, onUp, onDown } = options;
  const url = new URL(broker.url);
  const username = decode(url.username) || broker.username;
  const unusable = certificateFault(broker);
  let firstError: ConnectionError | undefined;
  let wasUp = false;
  const noteError = (error: Error): void => {
    firstError ??= error;
  };

  const openStream = (): Socket =>
    limited(unusable ? failedSocket(new Error(unusable.problem)) : dial(broker), maxPacketBytes).on('error', noteError);
  const client = new MqttClient(openStream, {
    username,
    password: decode(url.password) || broker.password,
    will,
    // A broker need not take an id of more than 23 letters and digits.
    clientId: clientId ?? `gridwarden${randomBytes(6).toString('hex')}`,
    protocolVersion: broker.isMqtt5 ? 5 : 4,
    clean: true,
    resubscribe: false,
    queueQoSZero: false,
    reconnectOnConnackError: true,
    reconnectPeriod: RECONNECT_MS,
    connectTimeout: CONNECT_TIMEOUT_MS,
    keepalive: KEEPALIVE_S,
    // The cache is a buffer for each of 65,536 numbers.
    writeCache: false,
    // Its own tracing costs some fifty calls for each message, even while it is off.
    log: () => undefined,
  });

  client.on('error', noteError);
  client.on('packetreceive', ({ cmd }) => {
    // The last moment before the library replays its store.
    if (cmd === 'connack') dropUnacknowledged(client);
  });
  client.on('connect', () => {
    firstError = undefined;
    wasUp = true;
    onUp();
  });
  client.on('close', () => {
    dropUnacknowledged(client);
    const { problem, fix } = unusable ?? connectionFault({ ...broker, username }, firstError, wasUp);
    const fault = { problem: `no connection to the broker at ${brokerAddress(broker)} (${problem})`, fix };
    firstError = undefined;
    wasUp = false;
    if (!client.disconnecting) onDown(`${fault.problem}; ${fix}`, fault);
  });
  return client;
}

/** For messages, since the URL may hold a login. */
export function brokerAddress(broker: Broker): string {
  return `${new URL(broker.url).hostname}:${portOf(broker)}`;
}

/**
 * Gives what is in flight a second to be acknowledged, then cuts the connection, in which case the will is sent.
 * `keepsWill` asks for the will in any case, which only MQTT 5 can.
 */
export function disconnectBroker(client: MqttClient, keepsWill = false): Promise<void> {
  return new Promise((resolve) => {
    const deadline = setTimeout(() => {
      // A second `end`, even a forced one, does nothing while the first is waiting.
      client.stream.destroy();
      resolve();
    }, GOODBYE_MS);
    client.end(!client.connected, keepsWill ? { reasonCode: DISCONNECT_WITH_WILL } : {}, () => {
      clearTimeout(deadline);
      resolve();
    });
  });
}

function dropUnacknowledged(client: MqttClient): void {
  for (const id of Object.keys(client.outgoing)) client.removeOutgoingMessage(Number(id));
}

/** Never throws, since the library calls it from a timer. */
function dial(broker: Broker): Socket {
  const { url, ca, cert, key } = broker;
  const host = new URL(url).hostname.replace(/^\[|\]$/g, '');
  const port = portOf(broker);
  const servername = isIP(host) ? undefined : host;
  try {
    const socket = isSecure(broker)
      ? connectTls({ host, port, servername, ca, cert, key, rejectUnauthorized: true })
      : connectTcp({ host, port });
    return socket.setNoDelay(true);
  } catch (error) {
    return failedSocket(error as Error);
  }
}

function failedSocket(error: Error): Socket {
  return new Socket().destroy(error);
}

/** The library reads a socket only by piping it into its parser, so that is where the limit goes. */
function limited(socket: Socket, maxPacketBytes: number): Socket {
  const packets = socket.pipe(limitPackets(maxPacketBytes)).on('error', (error) => socket.destroy(error));
  socket.pipe = (parser) => packets.pipe(parser);
  // After a TLS alert, a socket stays open until it is told otherwise.
  return socket.on('error', () => socket.destroy());
}
