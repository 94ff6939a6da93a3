import type { Fault, Reply } from '../wire/client.ts';
import type { Table } from './layout.ts';

/** One request to one unit. */
export type Read = (table: Table, address: number, count: number) => Promise<Reply>;

const ILLEGAL_FUNCTION = 1;
const ILLEGAL_ADDRESS = 2;
const ILLEGAL_VALUE = 3;

/** Devices use these two alike for a hole and for too long a read. A busy or failing device answers with others. */
export function refusesRange({ exception }: Fault): boolean {
  return exception === ILLEGAL_ADDRESS || exception === ILLEGAL_VALUE;
}

/** The device says that it has no such registers, or no such table. */
export function lacksRegisters(fault: Fault): boolean {
  return refusesRange(fault) || fault.exception === ILLEGAL_FUNCTION;
}

export function isFault(reply: Reply): reply is Fault {
  return !Buffer.isBuffer(reply);
}

/** The device answered, and is not what its settings describe. */
export function wrongDevice(cause: string): Fault {
  return { reason: 'wrong_device', outcome: 'not_sent', cause };
}
