import type { Endpoint } from '../../../src/core/schema.ts';
import { type ConnectionSettings, hostName, type SerialLine } from './connection.ts';
import type { Discard, Link } from './link.ts';
import { lineTiming } from './rtu-frame.ts';
import { rtuLink } from './rtu-link.ts';
import { realPort } from './serial-port.ts';
import { serialWire } from './serial-wire.ts';
import { socketWire } from './socket-wire.ts';
import { tcpLink } from './tcp-link.ts';

/** The way to a bus. Exactly one of the keys is set. */
export type Route = Pick<ConnectionSettings, 'tcp' | 'rtu_over_tcp' | 'serial'>;

/** A converter does not tell the speed of its line, so the commonest is allowed for. */
const BEHIND_A_CONVERTER = lineTiming({ baud: 9600, parity: 'even', stop_bits: 1 });

function endpointOf({ tcp, rtu_over_tcp }: Route): Endpoint {
  return (tcp ?? rtu_over_tcp) as Endpoint;
}

export function routeName(route: Route): string {
  return route.serial?.path ?? hostName(endpointOf(route));
}

/** The same for every spelling of one port or one host and port. A port's may change when it is plugged in again. */
export function placeOf(route: Route): string {
  return route.serial ? realPort(route.serial.path) : routeName(route).toLowerCase();
}

/** As engineers write it: `9600 8N2`. */
export function lineName({ baud, parity, stop_bits }: Omit<SerialLine, 'path'>): string {
  return `${baud} 8${parity.charAt(0).toUpperCase()}${stop_bits}`;
}

/** What all the users of one place must agree on. */
export function framingOf({ serial, tcp }: Route): string {
  if (serial) return lineName(serial);
  return tcp ? 'tcp' : 'rtu_over_tcp';
}

export function linkFor(route: Route, discard: Discard): Link {
  if (route.serial) return rtuLink(serialWire(route.serial), lineTiming(route.serial), discard);
  const wire = socketWire(endpointOf(route));
  return route.tcp ? tcpLink(wire, discard) : rtuLink(wire, BEHIND_A_CONVERTER, discard);
}

/** The devices of each bus, in the order of the site file. */
export function byPlace<Settings extends Route>(devices: ReadonlyMap<string, Settings>): [string, Settings][][] {
  return [...Map.groupBy(devices, ([, settings]) => placeOf(settings)).values()];
}
