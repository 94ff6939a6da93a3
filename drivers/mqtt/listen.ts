import { addAbortListener } from 'node:events';
import type { Broker } from '../../src/core/driver.ts';
import { formatDuration, SECOND } from '../../src/core/duration.ts';
import { brokerAddress, connectBroker, disconnectBroker } from '../../src/host/broker.ts';
import type { BrokerFault } from '../../src/host/broker-faults.ts';
import { systemClock } from '../../src/host/clock.ts';
import type { Message } from './reader.ts';

/** Room for zigbee2mqtt's list of a few hundred devices. */
export const MAX_PROBE_BYTES = 8 * 2 ** 20;
const READY_WITHIN_MS = 8 * SECOND;

export type Listening = {
  filters: string[];
  /** Counted from when the retained messages are in. Without it, only the signal ends the listening. */
  forMs?: number;
  signal: AbortSignal;
  onMessage(message: Message): void;
  onReady?(): void;
  /** Without it, a refused subscription is a fault. */
  onRefused?(filter: string): void;
};

/** Listens on a client of its own, which never publishes. It gives the fault that ended it early, if one did. */
export async function listen(broker: Broker, listening: Listening): Promise<BrokerFault | undefined> {
  const { filters, forMs, signal, onMessage, onReady, onRefused = refuse } = listening;
  const { promise: ended, resolve: end } = Promise.withResolvers<BrokerFault | undefined>();
  const where = `the broker at ${brokerAddress(broker)}`;
  let isOver = false;
  let timer = setTimeout(end, READY_WITHIN_MS, {
    problem: `${where} has not answered within ${formatDuration(READY_WITHIN_MS)}`,
    fix: 'check url, and any firewall on the way',
  });

  function refuse(filter: string): void {
    end({ problem: `${where} refuses a subscription to ${filter}`, fix: "allow it in the broker's access list" });
  }

  function subscribe(): void {
    for (const filter of filters) {
      client.subscribe(filter, { qos: 0 }, (error) => {
        if (error && client.connected) onRefused(filter);
      });
    }
    // A broker answers in order, so this answer follows the retained messages.
    client.unsubscribe('gridwarden/never-subscribed', (error) => {
      if (error || isOver) return;
      clearTimeout(timer);
      if (forMs !== undefined) timer = setTimeout(end, forMs, undefined);
      onReady?.();
    });
  }

  const client = connectBroker(broker, {
    maxPacketBytes: MAX_PROBE_BYTES,
    onUp: subscribe,
    onDown: (_, fault) => end(fault),
  });
  client.on('message', (topic, payload, { retain }) => {
    if (!isOver) onMessage({ topic, payload, retained: retain, arrived: systemClock.now() });
  });
  const aborting = addAbortListener(signal, () => end(undefined));
  const fault = await ended;
  isOver = true;
  clearTimeout(timer);
  aborting[Symbol.dispose]();
  await disconnectBroker(client);
  return fault;
}
