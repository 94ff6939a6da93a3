import { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import type { Outcome } from '../../../src/core/driver.ts';
import type { ReadFault } from '../../../src/core/sample.ts';
import type { Link, LinkFault } from './link.ts';
import { CRC_BYTES, EXCEPTION_FLAG, withCrc } from './rtu-frame.ts';

// The package's default export has no constructor under TypeScript's `nodenext`.
const ModbusRTU: typeof import('modbus-serial').default = createRequire(import.meta.url)('modbus-serial');

export type Request = { unit: number; address: number } & (
  | { function: 1 | 2 | 3 | 4; count: number }
  | { function: 5 | 6 | 15 | 16; data: Buffer }
);

export type Fault = {
  /** What it makes of the points of a read. */
  reason: ReadFault;
  /** What it makes of a write. */
  outcome: Extract<Outcome, 'failed' | 'unknown' | 'not_sent'>;
  cause: string;
  /** The code, where the answer was a Modbus exception. */
  exception?: number;
};

/** The data that a read asked for, no data for a write that was acknowledged, or a fault. */
export type Reply = Buffer | Fault;

/** Sends before it returns, and takes one request at a time. */
export type Client = (request: Request, timeoutMs: number) => Promise<Reply>;

type Done = (error: (Error & { modbusCode?: number }) | null, result?: object) => void;

/** Unit, function and byte count. */
const READ_HEADER_BYTES = 3;
const READS_KEPT = 1000;

/** The exceptions that say that nothing was done. Any other, such as 4, 5 or 11, leaves that open. */
const REFUSALS = new Set([1, 2, 3, 6, 7, 10]);

/** These come from a gateway, and mean that the device behind it was not reached. */
const GATEWAY_FAULTS = new Map<number, ReadFault>([
  [10, 'offline'],
  [11, 'timeout'],
]);

const LINK_FAULTS: Record<LinkFault, string> = {
  timeout: 'no reply from',
  offline: 'the connection ended with no reply from',
  garbled: 'a garbled reply from',
};

/**
 * modbus-serial builds the requests, and parses exceptions and the replies to writes, through a port that passes on only
 * a frame that answers the request. Its own transaction id stays at 1, so it remembers nothing but the latest request.
 */
export function modbusClient(link: Link): Client {
  let built: Buffer = Buffer.alloc(0);
  const port = Object.assign(new EventEmitter(), {
    isOpen: true,
    open: (opened: () => void): void => opened(),
    write(frame: Buffer): void {
      built = frame.subarray(0, -CRC_BYTES);
    },
  });
  const library = new ModbusRTU(port);
  library.open();

  /** A poll asks the same each time. */
  const reads = new Map<number, Buffer>();

  function frameOf(request: Request): Buffer {
    const key = 'count' in request ? keyOf(request) : undefined;
    const known = key === undefined ? undefined : reads.get(key);
    if (known) return known;
    build(library, request, () => undefined);
    if (reads.size >= READS_KEPT) reads.clear();
    if (key !== undefined) reads.set(key, built);
    return built;
  }

  const deviceOf = ({ unit }: Request): string => `unit ${unit} at ${link.name}`;

  function lost(request: Request, reason: LinkFault): Fault {
    return { reason, outcome: 'unknown', cause: `${LINK_FAULTS[reason]} ${deviceOf(request)}` };
  }

  function parse(request: Request, frame: Buffer): Reply {
    let parsed: Reply | undefined;
    build(library, request, (error, result) => {
      if (error?.modbusCode !== undefined)
        parsed = exception(error.modbusCode, `${error.message}, from ${deviceOf(request)}`);
      else if (result) parsed = Buffer.alloc(0);
    });
    port.emit('data', withCrc(frame));
    return parsed ?? lost(request, 'garbled');
  }

  return async (request, timeoutMs) => {
    const sent = frameOf(request);
    const frame = await link.exchange(sent, timeoutMs);
    if (typeof frame === 'string') return lost(request, frame);
    if (!answers(frame, request, sent)) {
      link.distrust();
      return lost(request, 'garbled');
    }
    // The library would give these same bytes, for two passes of a CRC that cost a tenth of the whole poll.
    const isData = 'count' in request && frame[1] === request.function;
    return isData ? frame.subarray(READ_HEADER_BYTES) : parse(request, frame);
  };
}

function keyOf({ unit, function: code, address, count }: Request & { count: number }): number {
  return ((unit * 2 ** 8 + code) * 2 ** 16 + address) * 2 ** 16 + count;
}

/** Whether the unit itself has spoken. Its refusal counts, and a gateway's word about it does not. */
export function isAnswer(reply: Reply): boolean {
  return Buffer.isBuffer(reply) || reply.reason === 'refused';
}

function build(library: InstanceType<typeof ModbusRTU>, request: Request, done: Done): void {
  const { unit, address } = request;
  if ('count' in request) library[`writeFC${request.function}`](unit, address, request.count, done);
  else if (request.function === 5) library.writeFC5(unit, address, request.data[0] === 1, done);
  else if (request.function === 15) library.writeFC15(unit, address, [request.data[0] === 1], done);
  else if (request.function === 6) library.writeFC6(unit, address, request.data.readUInt16BE(0), done);
  else library.writeFC16(unit, address, wordsOf(request.data), done);
}

/** The library takes a wrong byte count, a wrong echo, and an exception from another unit. */
function answers(frame: Buffer, request: Request, sent: Buffer): boolean {
  if (frame[0] !== request.unit) return false;
  if (frame[1] === (request.function | EXCEPTION_FLAG)) return frame.length === 3;
  // Each of the four writes is answered by its own first six bytes.
  if ('data' in request) return frame.equals(sent.subarray(0, 6));
  const size = request.function <= 2 ? Math.ceil(request.count / 8) : 2 * request.count;
  return frame[1] === request.function && frame[2] === size && frame.length === READ_HEADER_BYTES + size;
}

function exception(code: number, cause: string): Fault {
  return {
    reason: GATEWAY_FAULTS.get(code) ?? 'refused',
    outcome: REFUSALS.has(code) ? 'failed' : 'unknown',
    cause,
    exception: code,
  };
}

export function wordsOf(data: Buffer): number[] {
  return Array.from({ length: data.length / 2 }, (_, index) => data.readUInt16BE(2 * index));
}

export function bitsOf(data: Buffer, count: number): boolean[] {
  return Array.from({ length: count }, (_, index) => ((data.readUInt8(index >> 3) >> (index & 7)) & 1) === 1);
}
