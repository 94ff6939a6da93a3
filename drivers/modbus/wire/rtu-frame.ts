import { createRequire } from 'node:module';
import type { SerialLine } from './connection.ts';

const crc16: (bytes: Buffer) => number = createRequire(import.meta.url)('modbus-serial/utils/crc16');

export const CRC_BYTES = 2;
export const EXCEPTION_FLAG = 0x80;
export const READ_REQUEST_BYTES = 8;
/** An exception, which is the shortest reply. */
export const MIN_REPLY_BYTES = 5;
export const MAX_REPLY_BYTES = 256;
const WRITE_REPLY_BYTES = 8;

/** How long one character takes, and the silence that ends a frame. */
export type LineTiming = { characterMs: number; silenceMs: number };

export function lineTiming({ baud, parity, stop_bits }: Omit<SerialLine, 'path'>): LineTiming {
  const characterMs = (1000 * (9 + Number(parity !== 'none') + stop_bits)) / baud;
  // The specification fixes the silence at 1.75 ms above 19,200 baud.
  return { characterMs, silenceMs: Math.max(1.75, 3.5 * characterMs) };
}

export function withCrc(frame: Buffer): Buffer {
  const whole = Buffer.concat([frame], frame.length + CRC_BYTES);
  whole.writeUInt16LE(crc16(frame), frame.length);
  return whole;
}

export function isIntact(whole: Buffer): boolean {
  const end = whole.length - CRC_BYTES;
  return whole.length >= MIN_REPLY_BYTES && whole.readUInt16LE(end) === crc16(whole.subarray(0, end));
}

export function readReplyBytes(count: number, bits: boolean): number {
  return MIN_REPLY_BYTES + (bits ? Math.ceil(count / 8) : 2 * count);
}

export function isRead(request: Buffer): boolean {
  return request.readUInt8(1) <= 4;
}

/** The length, with its CRC, of the reply to a request that succeeds. */
export function replyBytes(request: Buffer): number {
  return isRead(request) ? readReplyBytes(request.readUInt16BE(4), request.readUInt8(1) <= 2) : WRITE_REPLY_BYTES;
}

export type Span = { start: number; end: number };

/**
 * The first intact frame at or after `from` that has the unit, function and length of a reply to the request. Frames
 * are found by their content, since USB adapters and networks do not keep the gaps between them.
 */
export function findReply(bytes: Buffer, request: Buffer, from: number): Span | undefined {
  const unit = request.readUInt8(0);
  const code = request.readUInt8(1);
  for (let start = bytes.indexOf(unit, from); start >= 0; start = bytes.indexOf(unit, start + 1)) {
    const answered = bytes[start + 1];
    if (answered !== code && answered !== (code | EXCEPTION_FLAG)) continue;
    const end = start + (answered === code ? replyBytes(request) : MIN_REPLY_BYTES);
    if (answered === code && isRead(request) && bytes[start + 2] !== end - start - MIN_REPLY_BYTES) continue;
    if (end <= bytes.length && isIntact(bytes.subarray(start, end))) return { start, end };
  }
  return undefined;
}
