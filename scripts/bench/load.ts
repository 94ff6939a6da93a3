// The standard load: simulated Modbus TCP devices of 50 float32 values each, which change on every read.
import { EventEmitter, once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

export const TOPIC = 'gridwarden/bench';
export const DEVICES = 100;
export const POINTS = 50;
export const NAMES: string[] = Array.from({ length: POINTS }, (_, index) => `p${index}`);
const REQUEST_BYTES = 12;
const READ_HOLDING = 3;
const WRITE_REGISTER = 6;

/** The first point counts the device's reads, so that a subscriber can work out what the others must be. */
export function valueAt(device: number, read: number, point: number): number {
  if (point === 0) return read;
  const noise = Math.imul(Math.imul(read, 0x9e3779b1) ^ (device * POINTS + point), 0x85ebca6b) / 2 ** 31;
  return Math.fround(20 * point + 5 * Math.sin(read / 60 + device) + noise / 4);
}

/** How often a device has been read, and when last, by `performance.now()`. */
export type Reads = { count: number; lastAt: number };

export type Meters = {
  ports: number[];
  reads: Reads[];
  /** Emits `write`, with its time, when any device's one holding register is written. */
  register: EventEmitter<{ write: [at: number] }>;
  close(): void;
};

/** Each has a port of its own on loopback, and answers any read of input registers as one for all of them. */
export async function serveMeters(count: number): Promise<Meters> {
  const register: Meters['register'] = new EventEmitter();
  const reads = Array.from({ length: count }, (): Reads => ({ count: 0, lastAt: 0 }));
  const servers = reads.map((own, device) => {
    let held = 0;
    function answer(request: Buffer): Buffer {
      if (request[7] === WRITE_REGISTER) {
        register.emit('write', performance.now());
        held = request.readUInt16BE(10);
        return request;
      }
      if (request[7] === READ_HOLDING) return reply(request, Buffer.of(held >> 8, held));
      own.lastAt = performance.now();
      return reply(request, inputs(device, ++own.count));
    }
    return createServer({ noDelay: true }, (socket) => {
      socket.unref().on('error', () => socket.destroy());
      socket.on('data', (requests: Buffer) => {
        for (let at = 0; at + REQUEST_BYTES <= requests.length; at += REQUEST_BYTES)
          socket.write(answer(requests.subarray(at, at + REQUEST_BYTES)));
      });
    }).listen(0, '127.0.0.1');
  });
  await Promise.all(servers.map((server) => once(server, 'listening')));
  return {
    ports: servers.map((server) => (server.address() as AddressInfo).port),
    reads,
    register,
    close() {
      for (const server of servers) server.close();
    },
  };
}

function inputs(device: number, read: number): Buffer {
  const data = Buffer.allocUnsafe(4 * POINTS);
  for (let point = 0; point < POINTS; point++) data.writeFloatBE(valueAt(device, read, point), 4 * point);
  return data;
}

function reply(request: Buffer, data: Buffer): Buffer {
  const frame = Buffer.concat([request.subarray(0, 9), data]);
  frame.writeUInt16BE(3 + data.length, 4);
  frame.writeUInt8(data.length, 8);
  return frame;
}

/** How many of a message's values are missing or wrong. */
export function faultsIn(device: number, values: Record<string, number | undefined>): number {
  const read = values[NAMES[0] as string] ?? Number.NaN;
  return NAMES.filter((name, point) => Math.fround(values[name] ?? Number.NaN) !== valueAt(device, read, point)).length;
}
