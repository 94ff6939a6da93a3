import type { ProbeContext } from '../../../src/core/driver.ts';
import { SECOND } from '../../../src/core/duration.ts';
import { Failure } from '../../../src/core/errors.ts';
import type { Value } from '../../../src/core/point.ts';
import { codecFor } from '../points/codec.ts';
import { holdsBits, NUMBER_TYPES, type NumberType, ORDERS, type Order, type Table, widthOf } from '../points/layout.ts';
import { manualNumber, manualNumberHint } from '../points/manual-numbers.ts';
import type { DeviceSettings } from '../settings.ts';
import { bitsOf, type Fault, wordsOf } from '../wire/client.ts';
import type { BusPool } from '../wire/pool.ts';
import { routeName } from '../wire/route.ts';
import { namedDevice, type RequestFor, refuseBroadcast, routesOf } from './request.ts';
import { probeSeat } from './seat.ts';

/** `values` holds what starts at this address, with null for a NaN or a number too large to hold exactly. */
export type Cell = {
  address: number;
  /** As manuals count, from 1. */
  register: number;
  /** The same with the table's digit in front, such as `40001`. */
  reference: string;
  raw: number | boolean;
  values?: Partial<Record<NumberType, Partial<Record<Order, Value | null>>>>;
};
export type ReadResult = { bus: string; unit_id: number; table: Table; cells: Cell[] };

export async function read(
  pool: BusPool,
  request: RequestFor<'read'>,
  { devices, signal }: ProbeContext<DeviceSettings>,
): Promise<ReadResult> {
  const [route] = routesOf(request, devices);
  const device = namedDevice(request, devices);
  const { table, address, count, unit = device?.unit_id ?? 1 } = request;
  refuseBroadcast(route, [unit], '--unit');
  const seat = probeSeat(pool, route, signal, device);
  const reply = await seat.read({ unit, table, address, count }, request.timeout ?? device?.timeout ?? SECOND);
  seat.close();
  if (!Buffer.isBuffer(reply)) throw new Failure(`${reply.cause}${advice(reply, table, address)}`);
  const cells = (holdsBits(table) ? bitsOf(reply, count) : wordsOf(reply)).map((raw, index): Cell => {
    const register = address + index + 1;
    const reference = manualNumber(table, address + index);
    const values = holdsBits(table) ? undefined : valuesAt(reply, index);
    return { address: address + index, register, reference, raw, values };
  });
  return { bus: routeName(route), unit_id: unit, table, cells };
}

function valuesAt(data: Buffer, index: number): Cell['values'] {
  const fitting = NUMBER_TYPES.filter((type) => index + widthOf({ type }) <= data.length / 2);
  const decode = (type: NumberType, order: Order): Value | null =>
    codecFor({ table: 'holding', address: 0, type, order }).decode(data, index) ?? null;
  return Object.fromEntries(
    fitting.map((type) => [type, Object.fromEntries(ORDERS.map((order) => [order, decode(type, order)]))]),
  );
}

function advice({ reason, exception }: Fault, table: Table, address: number): string {
  if (exception === 1) return '; try another --table';
  if (exception === 2 || exception === 3) {
    const counting = manualNumberHint(table, address) ?? "--address is one less than a manual's register number";
    return `; try another --table or --count, and note that ${counting}`;
  }
  return reason === 'timeout' || reason === 'garbled' ? '; "gridwarden modbus scan" finds the units that answer' : '';
}
