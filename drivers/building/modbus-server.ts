import { once } from 'node:events';
import { createRequire } from 'node:module';
import { type AddressInfo, createServer } from 'node:net';
import type { Room, ThermalModel } from './thermal-model.ts';

const { ServerTCP } = createRequire(import.meta.url)('modbus-serial') as typeof import('modbus-serial/ServerTCP.js');

const ILLEGAL_ADDRESS = { modbusErrorCode: 2 };
const SETPOINTS = ['heating', 'cooling'] as const;

/** Unit 1 is a meter, and units 2 and 3 are thermostats. config/demo.yaml has the register map. */
export async function serveModbus(model: ThermalModel): Promise<{ port: number; close(): void }> {
  const rooms: Record<number, Room | undefined> = { 2: model.rooms.lobby, 3: model.rooms.office };
  const tenths = (celsius: number | undefined): number | undefined => celsius && Math.round(10 * celsius) & 0xffff;
  const present = (word: number | undefined): number => {
    if (word === undefined) throw ILLEGAL_ADDRESS;
    return word;
  };

  function inputs(unit: number): (number | undefined)[] {
    if (unit !== 1) return [tenths(rooms[unit]?.air)];
    const power = Buffer.alloc(4);
    power.writeFloatBE(Number(model.powerKw.toFixed(2)));
    return [power.readUInt16BE(0), power.readUInt16BE(2), tenths(model.outdoor)];
  }

  const port = await freePort();
  const server = new ServerTCP(
    {
      getInputRegister: (address: number, unit: number) => present(inputs(unit)[address]),
      getHoldingRegister: (address: number, unit: number) =>
        present(SETPOINTS.map((key) => tenths(rooms[unit]?.[key]))[address]),
      setRegister(address: number, value: number, unit: number): void {
        const [room, key] = [rooms[unit], SETPOINTS[address]];
        if (!room || !key || room[key] === undefined) throw ILLEGAL_ADDRESS;
        room[key] = value / 10;
      },
    },
    { host: '127.0.0.1', port },
  );
  server.on('serverError', (error) => server.emit('error', error));
  await once(server, 'initialized');
  return { port, close: () => server.close(() => undefined) };
}

/** The library takes port 0 for 502, so a free one has to be found first. */
async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
