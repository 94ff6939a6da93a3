import { readSync, writeSync } from 'node:fs';
import { messageOf } from '../../../src/core/errors.ts';
import type { SerialLine } from './connection.ts';
import type { Receiver, Wire } from './link.ts';
import { lockHolder, realPort } from './serial-port.ts';

/** What serialport's binding gives on Unix. */
type Port = {
  fd: number;
  poller: { once(event: 'readable', listener: (error: Error | null) => void): void };
  close(): Promise<void>;
};

/** A port stays locked until its descriptor has closed, so the next to open it in this process waits for that. */
const closing = new Map<string, Promise<void>>();
const scratch = Buffer.alloc(4096);

/**
 * serialport opens, locks and watches the port. Its own reads and writes are not used: they go through the thread pool,
 * so that old bytes can turn up after a new request has left, and its read spins once a terminal has hung up.
 */
export function serialWire(line: SerialLine): Wire {
  let held: { port: Port; device: string; receiver: Receiver } | undefined;
  let closes = 0;

  async function open(_timeoutMs: number, receiver: Receiver): Promise<string | undefined> {
    const closesBefore = closes;
    const device = realPort(line.path);
    try {
      const { SerialPort } = await import('serialport');
      await closing.get(device);
      // serialport sets parity and stop bits before it asks for the lock, which would upset the line of its holder.
      const holder = lockHolder(device);
      if (holder !== undefined) return `it is held by ${holder}`;
      const { path, baud: baudRate, parity, stop_bits: stopBits } = line;
      const port = (await SerialPort.binding.open({ path, baudRate, parity, stopBits, lock: true })) as unknown as Port;
      if (closes !== closesBefore) {
        release(port, device);
        return 'closed';
      }
      held = { port, device, receiver };
      listen(port);
      return undefined;
    } catch (error) {
      return explain(messageOf(error));
    }
  }

  function listen(port: Port): void {
    port.poller.once('readable', (error) => {
      if (held?.port !== port) return;
      const chunk = error ? undefined : readFrom(port);
      if (chunk === undefined) return lose();
      listen(port);
      if (chunk.length > 0) held.receiver.data(chunk);
    });
  }

  function write(bytes: Buffer): void {
    try {
      if (held && writeSync(held.port.fd, bytes) < bytes.length) lose();
    } catch {
      lose();
    }
  }

  /** While the descriptor stays open, an adapter that is plugged in again cannot have its old name back. */
  function lose(): void {
    const receiver = held?.receiver;
    close();
    receiver?.lost();
  }

  function close(): void {
    const was = held;
    held = undefined;
    closes++;
    if (was) release(was.port, was.device);
  }

  return { name: line.path, canBeHalfOpen: false, isOpen: () => held !== undefined, open, write, close };
}

/** Undefined where the port has gone. */
function readFrom({ fd }: Port): Buffer | undefined {
  try {
    const length = readSync(fd, scratch);
    return length === 0 ? undefined : Buffer.from(scratch.subarray(0, length));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EAGAIN' ? Buffer.alloc(0) : undefined;
  }
}

function release(port: Port, device: string): void {
  const forget = (): void => void closing.delete(device);
  closing.set(device, port.close().then(forget, forget));
}

function explain(message: string): string {
  if (message.includes('No such file')) return 'there is no such port';
  if (message.includes('Permission denied')) return 'permission denied; "gridwarden doctor" says what to do';
  if (/Cannot lock|resource busy/.test(message)) return 'it is held by another program';
  if (message.includes('Inappropriate ioctl')) return 'it is not a serial port';
  return message.replace(/^Error:? /, '');
}
