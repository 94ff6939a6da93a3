// The floor: it polls and publishes, with no history, quality or reconnection. A command is one synced row and a write.
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { connectAsync } from 'mqtt';
import { NAMES, POINTS, TOPIC } from './load.ts';

const ModbusRTU: typeof import('modbus-serial').default = createRequire(import.meta.url)('modbus-serial');

const [folder = '', url = '', ...ports] = process.argv.slice(2);
const db = new Sqlite(join(folder, 'commands.db'));
db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE commands (json TEXT)');
const insert = db.prepare('INSERT INTO commands VALUES (?)');
const broker = await connectAsync(url);
(broker.stream as Socket).setNoDelay(true);
const devices = await Promise.all(
  ports.map(async (port) => {
    const device = new ModbusRTU();
    await device.connectTCP('127.0.0.1', { port: Number(port) });
    return device;
  }),
);

broker.on('message', async (_, payload) => {
  insert.run(payload.toString());
  await devices[0]?.writeRegister(0, JSON.parse(payload.toString()).writes[0].value);
});
await broker.subscribeAsync(`${TOPIC}/command`, { qos: 1 });

function poll(): void {
  devices.forEach(async (device, index) => {
    const { buffer } = await device.readInputRegisters(0, 2 * POINTS);
    const values: Record<string, number> = {};
    for (let point = 0; point < POINTS; point++) values[NAMES[point] as string] = buffer.readFloatBE(4 * point);
    broker.publish(`${TOPIC}/telemetry/d${index}`, JSON.stringify({ time: Date.now(), values }), { qos: 1 });
  });
}
setInterval(poll, 1000);
poll();
