// The standard load: simulated Modbus TCP devices of 50 float32 values each, which change on every read.
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

export const POINTS = 50;
export const NAMES: string[] = Array.from({ length: POINTS }, (_, index) => `p${index}`);
const REQUEST_BYTES = 12;

/** The first point counts the device's reads, so that a subscriber can work out what the others must be. */
export function valueAt(device: number, read: number, point: number): number {
  if (point === 0) return read;
  const noise = Math.imul(Math.imul(read, 0x9e3779b1) ^ (device * POINTS + point), 0x85ebca6b) / 2 ** 31;
  return Math.fround(20 * point + 5 * Math.sin(read / 60 + device) + noise / 4);
}

export type Meters = { ports: number[]; close(): void };

/** Each has a port of its own on loopback, and answers any request as one for all of its registers. */
export async function serveMeters(count: number): Promise<Meters> {
  const servers = Array.from({ length: count }, (_, device) => {
    let reads = 0;
    return createServer({ noDelay: true }, (socket) => {
      socket.unref().on('error', () => socket.destroy());
      socket.on('data', (requests: Buffer) => {
        for (let at = 0; at + REQUEST_BYTES <= requests.length; at += REQUEST_BYTES)
          socket.write(reply(requests.subarray(at), device, ++reads));
      });
    }).listen(0, '127.0.0.1');
  });
  await Promise.all(servers.map((server) => once(server, 'listening')));
  return {
    ports: servers.map((server) => (server.address() as AddressInfo).port),
    close() {
      for (const server of servers) server.close();
    },
  };
}

function reply(request: Buffer, device: number, read: number): Buffer {
  const frame = Buffer.allocUnsafe(9 + 4 * POINTS);
  request.copy(frame, 0, 0, 8);
  frame.writeUInt16BE(3 + 4 * POINTS, 4);
  frame.writeUInt8(4 * POINTS, 8);
  for (let point = 0; point < POINTS; point++) frame.writeFloatBE(valueAt(device, read, point), 9 + 4 * point);
  return frame;
}

/** How many of a message's values are missing or wrong. */
export function faultsIn(device: number, values: Record<string, number | undefined>): number {
  const read = values[NAMES[0] as string] ?? Number.NaN;
  return NAMES.filter((name, point) => Math.fround(values[name] ?? Number.NaN) !== valueAt(device, read, point)).length;
}
