import { connect, type Socket } from 'node:net';
import type { Endpoint } from '../../../src/core/schema.ts';
import { hostName } from './connection.ts';
import { deadline } from './deadline.ts';
import type { Receiver, Wire } from './link.ts';

/** Shared by all sockets. Without it, Node sets 64 KiB aside for each read. */
const scratch = Buffer.alloc(4096);

export function socketWire(endpoint: Endpoint): Wire {
  let socket: Socket | undefined;

  function close(): void {
    socket?.destroy();
    socket = undefined;
  }

  function open(timeoutMs: number, receiver: Receiver): Promise<string | undefined> {
    close();
    return new Promise((resolve) => {
      function callback(length: number): true {
        receiver.data(Buffer.from(scratch.subarray(0, length)));
        return true;
      }
      const opening = connect({ ...endpoint, noDelay: true, onread: { buffer: scratch, callback } });
      socket = opening;
      const cancel = deadline(timeoutMs, () => end('no answer'));
      function end(why: string): void {
        cancel();
        resolve(why);
        if (socket !== opening) return;
        close();
        receiver.lost();
      }
      opening.on('connect', () => {
        cancel();
        resolve(undefined);
      });
      opening.on('error', (error: NodeJS.ErrnoException) => end(error.code ?? error.message));
      opening.on('end', () => end('closed'));
      opening.on('close', () => end('closed'));
    });
  }

  return {
    name: hostName(endpoint),
    canBeHalfOpen: true,
    isOpen: () => socket?.readyState === 'open',
    open,
    write: (bytes) => void socket?.write(bytes),
    close,
  };
}
