import { deadline } from './deadline.ts';
import type { Discard, Link, LinkFault, Wire } from './link.ts';

/** Transaction id, protocol id and the length of the frame that follows. */
const HEADER_BYTES = 6;
const MIN_FRAME_BYTES = 3;
const MAX_FRAME_BYTES = 254;
const NOTHING: Buffer = Buffer.alloc(0);

/**
 * Modbus TCP. Broken framing ends the connection, since nothing tells where the next frame starts. Plain silence does
 * not: the transaction id gives a late reply away, and the other units behind a gateway still need the connection.
 */
export function tcpLink(wire: Wire, discard: Discard): Link {
  let received = NOTHING;
  let transaction = 0;
  let awaiting: ((answer: Buffer | LinkFault) => void) | undefined;

  function settle(answer: Buffer | LinkFault): void {
    awaiting?.(answer);
    awaiting = undefined;
  }

  function hangUp(fault: LinkFault): void {
    wire.close();
    if (received.length > 0) discard(received);
    received = NOTHING;
    settle(fault);
  }

  function receive(chunk: Buffer): void {
    received = received.length === 0 ? chunk : Buffer.concat([received, chunk]);
    while (received.length >= HEADER_BYTES) {
      const length = received.readUInt16BE(4);
      const end = HEADER_BYTES + length;
      const isOurs = awaiting !== undefined && received.readUInt16BE(0) === transaction;
      const isModbus = received.readUInt16BE(2) === 0 && length >= MIN_FRAME_BYTES && length <= MAX_FRAME_BYTES;
      // Bytes after our frame may mean that it was cut short, and that its tail belongs to something else.
      if (!isModbus || (isOurs && received.length > end)) {
        hangUp('garbled');
        return;
      }
      if (received.length < end) return;
      if (isOurs) settle(received.subarray(HEADER_BYTES));
      else discard(received.subarray(0, end), received[HEADER_BYTES]);
      received = received.length === end ? NOTHING : received.subarray(end);
    }
  }

  function exchange(frame: Buffer, timeoutMs: number): Promise<Buffer | LinkFault> {
    return new Promise((resolve) => {
      if (!wire.isOpen()) return resolve('offline');
      const cancel = deadline(timeoutMs, () => (received.length > 0 ? hangUp('timeout') : settle('timeout')));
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
      wire.write(packet);
    });
  }

  const close = (): void => hangUp('offline');
  return {
    name: wire.name,
    isOpen: wire.isOpen,
    open: (timeoutMs) => wire.open(timeoutMs, { data: receive, lost: close }),
    exchange,
    distrust: close,
    close,
  };
}
