import { deadline } from './deadline.ts';
import type { Discard, Link, LinkFault, Wire } from './link.ts';
import { CRC_BYTES, isIntact, type LineTiming, MAX_REPLY_BYTES, replyBytes, type Span, withCrc } from './rtu-frame.ts';
import {
  certainReply,
  type Echoes,
  echoesAfter,
  faultOf,
  isContested,
  lastResort,
  type Reception,
} from './rtu-reception.ts';

/** A USB adapter may hold bytes back for 16 ms, so a shorter gap does not show that a stray frame has ended. */
const ADAPTER_LAG_MS = 20;
/** Room for an echo, another unit's longest frame, the reply and noise. */
const MAX_RECEIVED_BYTES = 4 * MAX_REPLY_BYTES;

type Pending = Reception & { reply?: Span; cancel(): void; resolve(answer: Buffer | LinkFault): void };

/**
 * Modbus RTU. Only bytes that come between a request and its deadline can answer it. A frame does not say which request
 * it answers, so after a failure the bus must leave that unit alone for as long as a late reply may take.
 */
export function rtuLink(wire: Wire, { characterMs, silenceMs }: LineTiming, discard: Discard): Link {
  let pending: Pending | undefined;
  let echoes: Echoes;
  let strayUntil = 0;
  /** The units that have left their latest request unanswered. */
  const owing = new Set<number>();

  function drop(bytes: Buffer): void {
    if (bytes.length > 0) discard(bytes, isIntact(bytes) ? bytes[0] : undefined);
  }

  function dropAllButEcho(bytes: Buffer, sent: Buffer): void {
    const hasEcho = bytes.indexOf(sent) === 0;
    if (hasEcho) discard(sent);
    drop(bytes.subarray(hasEcho ? sent.length : 0));
  }

  function finish(outcome: Span | LinkFault): void {
    if (pending === undefined) return;
    const { sent, received, cancel, resolve } = pending;
    pending = undefined;
    cancel();
    if (typeof outcome === 'string') {
      dropAllButEcho(received, sent);
      resolve(outcome);
      return;
    }
    owing.delete(sent.readUInt8(0));
    dropAllButEcho(received.subarray(0, outcome.start), sent);
    drop(received.subarray(outcome.end));
    resolve(received.subarray(outcome.start, outcome.end - CRC_BYTES));
  }

  function receive(chunk: Buffer): void {
    const exchange = pending;
    if (exchange === undefined) {
      strayUntil = performance.now() + silenceMs + ADAPTER_LAG_MS;
      drop(chunk);
      return;
    }
    exchange.received = Buffer.concat([exchange.received, chunk]);
    if (exchange.received.length > MAX_RECEIVED_BYTES) finish('garbled');
    else if (exchange.reply === undefined) look(exchange);
  }

  function look(exchange: Pending): void {
    const reply = certainReply(exchange);
    if (reply === undefined) return;
    exchange.reply = reply;
    echoes = echoesAfter(exchange, reply);
    exchange.cancel();
    // The silence that ends the frame is part of the exchange, so the next request may leave at once.
    exchange.cancel = deadline(silenceMs, () => conclude(exchange));
  }

  function conclude(exchange: Pending): void {
    const reply = exchange.reply ?? lastResort(exchange);
    if (reply === undefined) finish(faultOf(exchange));
    else finish(isContested(exchange, reply) ? 'garbled' : reply);
  }

  /** It lets at least one turn of reading pass, since a late reply may be waiting in the kernel. */
  async function awaitSilence(): Promise<void> {
    const giveUpAt = performance.now() + MAX_REPLY_BYTES * characterMs + ADAPTER_LAG_MS;
    do await new Promise<void>((resolve) => deadline(Math.max(1, strayUntil - performance.now()), resolve));
    while (wire.isOpen() && performance.now() < Math.min(strayUntil, giveUpAt));
  }

  function exchange(frame: Buffer, timeoutMs: number): Promise<Buffer | LinkFault> {
    return new Promise((resolve) => {
      if (!wire.isOpen()) return resolve('offline');
      const sent = withCrc(frame);
      const onTheLineMs = (sent.length + replyBytes(sent)) * characterMs + silenceMs;
      const cancel = deadline(timeoutMs + onTheLineMs, () => conclude(started));
      const started: Pending = { sent, received: Buffer.alloc(0), echoes, cancel, resolve };
      pending = started;
      owing.add(sent.readUInt8(0));
      wire.write(sent);
    });
  }

  function close(): void {
    wire.close();
    if (pending?.reply) conclude(pending);
    else finish('offline');
  }

  return {
    name: wire.name,
    isOpen: wire.isOpen,
    open(timeoutMs) {
      echoes = undefined;
      // A converter hands a new connection what it has kept from before.
      const opening = wire.open(timeoutMs, { data: receive, lost: close });
      return opening.finally(() => (strayUntil = performance.now() + silenceMs + ADAPTER_LAG_MS));
    },
    clear: (unit) => (owing.has(unit) || performance.now() < strayUntil ? awaitSilence() : undefined),
    exchange,
    distrust: () => (wire.canBeHalfOpen ? close() : undefined),
    close,
  };
}
