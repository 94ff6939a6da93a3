import { connect, isIPv6, type Socket } from 'node:net';
import type { Endpoint } from '../../src/core/schema.ts';
import type { Link, LinkFault } from './link.ts';

/** Transaction id, protocol id and the length of the frame that follows. */
const HEADER_BYTES = 6;
const MIN_FRAME_BYTES = 3;
const MAX_FRAME_BYTES = 254;
const NOTHING: Buffer = Buffer.alloc(0);

/**
 * Modbus TCP. Any fault ends the connection: after one, nothing tells where the next frame starts or whether the peer
 * is still there, and a new connection is rid of every late reply.
 */
export function tcpLink({ host, port }: Endpoint): Link {
  let socket: Socket | undefined;
  let received = NOTHING;
  let transaction = 0;
  let awaiting: ((answer: Buffer | LinkFault) => void) | undefined;

  function settle(answer: Buffer | LinkFault): void {
    awaiting?.(answer);
    awaiting = undefined;
  }

  function hangUp(fault: LinkFault): void {
    socket?.destroy();
    socket = undefined;
    received = NOTHING;
    settle(fault);
  }

  function receive(chunk: Buffer): void {
    received = received.length === 0 ? chunk : Buffer.concat([received, chunk]);
    while (received.length >= HEADER_BYTES) {
      const length = received.readUInt16BE(4);
      const end = HEADER_BYTES + length;
      const isOurs = received.readUInt16BE(0) === transaction;
      const isModbus = received.readUInt16BE(2) === 0 && length >= MIN_FRAME_BYTES && length <= MAX_FRAME_BYTES;
      // Bytes after our frame may mean that it was cut short, and that its tail belongs to something else.
      if (!isModbus || (isOurs && received.length > end)) {
        hangUp('garbled');
        return;
      }
      if (received.length < end) return;
      if (isOurs) settle(received.subarray(HEADER_BYTES));
      received = received.length === end ? NOTHING : received.subarray(end);
    }
  }

  function open(timeoutMs: number): Promise<string | undefined> {
    return new Promise((resolve) => {
      const opening = connect({ host, port, noDelay: true });
      socket = opening;
      const cancel = deadline(timeoutMs, () => end('no answer'));
      function end(why: string): void {
        cancel();
        if (socket === opening) hangUp('offline');
        resolve(why);
      }
      opening.on('connect', () => {
        cancel();
        resolve(undefined);
      });
      opening.on('data', receive);
      opening.on('error', (error: NodeJS.ErrnoException) => end(error.code ?? error.message));
      opening.on('end', () => end('closed'));
      opening.on('close', () => end('closed'));
    });
  }

  function exchange(frame: Buffer, timeoutMs: number): Promise<Buffer | LinkFault> {
    return new Promise((resolve) => {
      if (socket === undefined) return resolve('offline');
      const cancel = deadline(timeoutMs, () => hangUp('timeout'));
      awaiting = (answer) => {
        cancel();
        resolve(answer);
      };
      transaction = (transaction + 1) & 0xffff;
      const packet = Buffer.allocUnsafe(HEADER_BYTES + frame.length);
      packet.writeUInt16BE(transaction, 0);
      packet.writeUInt16BE(0, 2);
      packet.writeUInt16BE(frame.length, 4);
      frame.copy(packet, HEADER_BYTES);
      socket.write(packet);
    });
  }

  return {
    name: isIPv6(host) ? `[${host}]:${port}` : `${host}:${port}`,
    isOpen: () => socket?.readyState === 'open',
    open,
    exchange,
    close: () => hangUp('offline'),
  };
}

/** Timers run before sockets are read. Waiting out that turn keeps a stall of our own from being blamed on a device. */
function deadline(ms: number, expire: () => void): () => void {
  let lastChance: NodeJS.Immediate | undefined;
  const timer = setTimeout(() => {
    lastChance = setImmediate(expire);
  }, ms);
  return () => {
    clearTimeout(timer);
    clearImmediate(lastChance);
  };
}
