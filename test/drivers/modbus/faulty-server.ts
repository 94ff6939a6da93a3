import { once } from 'node:events';
import { createServer } from 'node:net';

export const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');

/** A Modbus TCP packet around a unit id and a PDU. */
export function packet(transaction, frame) {
  return Buffer.concat([Buffer.of(transaction >> 8, transaction & 0xff, 0, 0, 0, frame.length), frame]);
}

/**
 * A server of holding registers, each of which holds its own address until it is written. Each function in `faults`
 * takes over one request, in turn; it gets the request, whose `reply` is the right answer, and the socket.
 */
export async function startFaultyServer(context) {
  const peer = { faults: [], requests: [], registers: new Map(), silentUnits: [], sockets: [] };

  function rightFrame(frame, { unit, code, address, operand }) {
    if (code === 6) return frame;
    const data = Buffer.alloc(2 * operand);
    for (let i = 0; i < operand; i++) data.writeUInt16BE(peer.registers.get(address + i) ?? address + i, 2 * i);
    return Buffer.concat([Buffer.of(unit, code, data.length), data]);
  }

  function serve(socket, bytes) {
    // Every request here is twelve bytes long, so any more is a second one that did not wait its turn.
    if (bytes.length !== 12) throw new Error(`not one request: ${bytes.toString('hex')}`);
    const [transaction, address, operand] = [0, 8, 10].map((at) => bytes.readUInt16BE(at));
    const request = { transaction, unit: bytes[6], code: bytes[7], address, operand };
    request.reply = packet(transaction, rightFrame(bytes.subarray(6), request));
    peer.requests.push(request);
    if (peer.silentUnits.includes(request.unit)) return;
    const fault = peer.faults.shift();
    if (fault) return fault(request, socket);
    if (request.code === 6) peer.registers.set(address, operand);
    socket.write(request.reply);
  }

  const server = createServer({ noDelay: true }, (socket) => {
    peer.sockets.push(socket);
    socket.on('data', (bytes) => serve(socket, bytes)).on('error', () => socket.destroy());
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  context.onTestFinished(() => {
    for (const socket of peer.sockets) socket.destroy();
    server.close();
  });
  return Object.assign(peer, { tcp: `127.0.0.1:${server.address().port}` });
}
