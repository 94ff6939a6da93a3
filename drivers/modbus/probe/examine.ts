import type { Diagnosis, ProbeContext } from '../../../src/core/driver.ts';
import { SECOND } from '../../../src/core/duration.ts';
import { messageOf } from '../../../src/core/errors.ts';
import { checkIdentity } from '../points/identity.ts';
import { widthOf } from '../points/layout.ts';
import type { Read } from '../points/replies.ts';
import { findModel } from '../points/sunspec-chain.ts';
import type { DeviceSettings, NamedDevice } from '../settings.ts';
import { type Fault, isAnswer } from '../wire/client.ts';
import type { BusPool } from '../wire/pool.ts';
import { byPlace, type Route, routeName } from '../wire/route.ts';
import { examinePort } from './examine-port.ts';
import { type ProbeSeat, probeSeat, type Question } from './seat.ts';

const TIME_FOR_ALL_MS = 10 * SECOND;
const LONGEST_WAIT_MS = 3 * SECOND;
const SUNSPEC_MARKER = { table: 'holding', address: 40_000, count: 2 } as const;

/** Looks at each port, and asks each device for one value and for what it is. */
export async function examine(pool: BusPool, { devices, signal }: ProbeContext<DeviceSettings>): Promise<Diagnosis[]> {
  const timeUp = AbortSignal.timeout(TIME_FOR_ALL_MS);
  const buses = byPlace(devices).map((bus) => examineBus(pool, bus, AbortSignal.any([signal, timeUp])));
  return (await Promise.all(buses)).flat();
}

async function examineBus(pool: BusPool, devices: NamedDevice[], signal: AbortSignal): Promise<Diagnosis[]> {
  const [, route] = devices[0] as NamedDevice;
  const subject = `${route.serial ? 'port' : 'host'} ${routeName(route)}`;
  const ofBus = route.serial ? examinePort(route.serial.path, pool.isPolled(route)) : [];
  if (ofBus.some(({ status }) => status === 'fail')) return ofBus;
  let seat: ProbeSeat;
  try {
    seat = probeSeat(pool, route, signal, { pause: Math.max(...devices.map(([, { pause = 0 }]) => pause)) });
  } catch (error) {
    return [{ subject, status: 'warn', message: messageOf(error), fix: 'run doctor again once the scan has ended' }];
  }

  const ofUnits: Diagnosis[] = [];
  let unreachable: Fault | undefined;
  for (const [id, settings] of devices) {
    const fault = await faultOf(seat, settings);
    if (fault?.reason === 'offline' && fault.outcome === 'not_sent' && !signal.aborted) {
      unreachable = fault;
      break;
    }
    ofUnits.push({ subject: `device ${id}`, ...verdict(id, settings, fault, signal.aborted) });
  }
  seat.close();
  if (unreachable)
    return [{ subject, status: 'fail', message: unreachable.cause, fix: connectionFix(route) }, ...ofUnits];
  return [
    ...(route.serial ? ofBus : [{ subject, status: 'ok', message: 'it takes a connection' } as const]),
    ...ofUnits,
  ];
}

async function faultOf(seat: ProbeSeat, settings: DeviceSettings): Promise<Fault | undefined> {
  const { unit_id: unit, identity, sunspec } = settings;
  const timeoutMs = Math.min(settings.timeout, LONGEST_WAIT_MS);
  const reply = await seat.read(question(settings), timeoutMs);
  if (!isAnswer(reply)) return reply as Fault;
  const read: Read = (table, address, count) => seat.read({ unit, table, address, count }, timeoutMs);
  const found = (await checkIdentity(Object.entries(identity), read)) ?? (sunspec && (await findModel(sunspec, read)));
  return found && 'reason' in found && found.reason === 'wrong_device' ? found : undefined;
}

/** Something that the device should have, since some stay silent about what they lack. */
function question({ unit_id: unit, points, sunspec }: DeviceSettings): Question {
  const [point] = Object.values(points);
  if (sunspec || point === undefined) return { unit, ...SUNSPEC_MARKER };
  return { unit, table: point.table, address: point.address, count: widthOf(point) };
}

function verdict(
  id: string,
  settings: DeviceSettings,
  fault: Fault | undefined,
  isOutOfTime: boolean,
): Omit<Diagnosis, 'subject'> {
  if (fault === undefined)
    return { status: 'ok', message: `unit ${settings.unit_id} answers at ${routeName(settings)}` };
  if (fault.reason === 'wrong_device') {
    return {
      status: 'fail',
      message: fault.cause,
      fix: `"gridwarden modbus scan ${id}" names the units that it knows`,
    };
  }
  if (isOutOfTime) {
    const fix = `mend the silent units of this bus, or try "gridwarden modbus trace ${id}"`;
    return { status: 'warn', message: 'the time ran out before it was asked', fix };
  }
  const line = settings.serial
    ? 'the baud rate, the parity, and that A and B are not swapped'
    : 'tcp against rtu_over_tcp';
  const check = fault.reason === 'garbled' ? 'that no two units share an id' : 'unit_id, its power';
  const fix = `check ${check}, ${line}; "gridwarden modbus scan ${id}" lists the units that answer`;
  return { status: 'fail', message: fault.cause, fix };
}

function connectionFix({ serial }: Route): string {
  if (serial) return 'check that it is a serial adapter that takes these settings, and plug it in again';
  return 'check the address and the network, that Modbus is switched on there, and that no other client has its only connection';
}
