import { once } from 'node:events';
import { createServer } from 'node:net';
import { startSerialLine } from '../../support/serial-line.ts';
import { hex } from './faulty-server.ts';

/** A frame with its CRC, worked out apart from the driver's. */
export function framed(frame) {
  const bytes = typeof frame === 'string' ? hex(frame) : frame;
  let crc = 0xffff;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ (crc & 1 ? 0xa001 : 0);
  }
  return Buffer.concat([bytes, Buffer.of(crc & 0xff, crc >> 8)]);
}

/** Takes a request apart, and adds the `reply` of a unit whose registers hold their own addresses until written. */
export function rightReply(sent, registers) {
  const [unit, code] = sent;
  const [address, operand] = [sent.readUInt16BE(2), sent.readUInt16BE(4)];
  const request = { sent, unit, code, address, operand };
  if (code > 4) return { ...request, reply: framed(sent.subarray(0, 6)), apply: () => registers.set(address, operand) };
  const data = Buffer.alloc(2 * operand);
  for (let i = 0; i < operand; i++) data.writeUInt16BE(registers.get(address + i) ?? address + i, 2 * i);
  return { ...request, reply: framed(Buffer.concat([Buffer.of(unit, code, data.length), data])) };
}

/**
 * RTU units behind a converter or a serial port, as `way` says. `respond(request, socket)` may be replaced, and each
 * function in `faults` takes over one request.
 */
export async function startRtuServer(context, way) {
  const peer = { faults: [], requests: [], registers: new Map(), sockets: [] };
  peer.respond = ({ reply, apply }, socket) => {
    apply?.();
    socket.write(reply);
  };
  const server = createServer({ noDelay: true }, (socket) => {
    peer.sockets.push(socket);
    socket.on('error', () => socket.destroy());
    socket.on('data', (bytes) => {
      for (let at = 0; at + 8 <= bytes.length; at += 8) {
        const request = rightReply(bytes.subarray(at, at + 8), peer.registers);
        peer.requests.push(request);
        (peer.faults.shift() ?? peer.respond)(request, socket);
      }
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  context.onTestFinished(() => {
    for (const socket of peer.sockets) socket.destroy();
    server.close();
  });
  const { port } = server.address();
  if (way !== 'serial') return Object.assign(peer, { connection: { rtu_over_tcp: `127.0.0.1:${port}` } });
  const line = await startSerialLine(context, { port });
  return Object.assign(peer, line, { connection: { serial: { path: line.path, baud: 115_200 } } });
}
