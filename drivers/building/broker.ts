import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { Aedes } from 'aedes';
import { parseNumber } from '../../src/core/point.ts';
import type { Room } from './thermal-model.ts';

const STATE_TOPIC = 'building/lab';

/** An MQTT broker with one thermostat on it, which reports when told to and after each command. */
export async function serveMqtt(room: Room): Promise<{ port: number; report(): void; close(): void }> {
  const broker = await Aedes.createBroker();
  const server = createServer({ noDelay: true }, broker.handle).listen(0, '127.0.0.1');
  await once(server, 'listening');

  function report(): void {
    const payload = JSON.stringify({ temperature: Number(room.air.toFixed(1)), setpoint: room.heating });
    broker.publish({ cmd: 'publish', topic: STATE_TOPIC, payload, qos: 0, retain: false, dup: false }, () => undefined);
  }
  broker.on('subscribe', () => setImmediate(report));
  broker.on('publish', ({ topic, payload }) => {
    if (topic !== `${STATE_TOPIC}/set`) return;
    room.heating = parseNumber(String(payload)) ?? room.heating;
    report();
  });
  return { port: (server.address() as AddressInfo).port, report, close: () => broker.close(() => server.close()) };
}
