import type { LinkFault } from './link.ts';
import { findReply, isIntact, isRead, MIN_REPLY_BYTES, type Span } from './rtu-frame.ts';

/** Whether the adapter hands our own bytes back. It is undefined until an exchange has shown which. */
export type Echoes = boolean | undefined;

/** All that has come since a request left. `sent` is that request with its CRC. */
export type Reception = { sent: Buffer; received: Buffer; echoes: Echoes };

function afterEcho({ sent, received }: Reception): number {
  const at = received.indexOf(sent);
  return at < 0 ? 0 : at + sent.length;
}

/**
 * A reply that cannot be our own bytes. The answer to function 5 or 6 is a copy of the request, and some other requests
 * begin with what looks like their own answer, CRC and all.
 */
export function certainReply(reception: Reception): Span | undefined {
  const { sent, received, echoes } = reception;
  if (echoes === false && !isRead(sent)) return findReply(received, sent, 0);
  const from = afterEcho(reception);
  const reply = findReply(received, sent, from);
  const mayBeEcho = reply && from === 0 && sent.indexOf(received.subarray(reply.start, reply.end)) === 0;
  return mayBeEcho ? findReply(received, sent, reply.end) : reply;
}

/** Once the time is up and nothing has followed it, what might have been an echo can count as the reply. */
export function lastResort(reception: Reception): Span | undefined {
  const { sent, received, echoes } = reception;
  // A write is read back, so to take its echo for an acknowledgement confirms nothing.
  const mayCount = echoes === undefined ? !isRead(sent) || afterEcho(reception) === 0 : !echoes;
  return mayCount ? findReply(received, sent, 0) : undefined;
}

/** What a certain reply to a read shows of the adapter. A damaged echo shows nothing. */
export function echoesAfter(reception: Reception, reply: Span): Echoes {
  if (!isRead(reception.sent)) return reception.echoes;
  if (afterEcho(reception) > 0) return true;
  return reception.echoes ?? (reply.start === 0 ? false : undefined);
}

/** With a second, different answer, nothing tells which one is meant: one is late, or two units share an id. */
export function isContested({ sent, received }: Reception, { start, end }: Span): boolean {
  const rival = findReply(received, sent, end);
  return rival !== undefined && !received.subarray(rival.start, rival.end).equals(received.subarray(start, end));
}

/** An echo, a few bytes of noise and another unit's frame are no sign of life from the unit that was asked. */
export function faultOf(reception: Reception): LinkFault {
  const rest = reception.received.subarray(afterEcho(reception));
  const isSilence = rest.length < MIN_REPLY_BYTES || (isIntact(rest) && rest[0] !== reception.sent[0]);
  return isSilence ? 'timeout' : 'garbled';
}
