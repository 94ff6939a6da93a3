import { z } from 'zod';
import { InvalidInput } from '../../../src/core/errors.ts';
import { durationWithin } from '../../../src/core/schema.ts';
import { suggestion } from '../../../src/core/suggest.ts';
import { inPlainWords } from '../../../src/core/wording.ts';
import { holdsBits, LAST_ADDRESS, MAX_BITS, MAX_REGISTERS, TABLES } from '../points/layout.ts';
import { wholeNumber } from '../points/point-settings.ts';
import type { DeviceSettings } from '../settings.ts';
import { baudRate, connectionKeys, PARITIES, serialPath, usualStopBits } from '../wire/connection.ts';
import { placeOf, type Route } from '../wire/route.ts';

/** Each key is named as its flag is, so that a complaint can name the flag. */
const target = {
  device: z.string().optional(),
  tcp: connectionKeys.tcp,
  rtu_over_tcp: connectionKeys.rtu_over_tcp,
  serial: serialPath.optional(),
  baud: z.array(baudRate).min(1).max(16).optional(),
  parity: z.array(z.enum(PARITIES, 'expected none, even or odd')).min(1).max(3).optional(),
  stop_bits: z.literal([1, 2], 'expected 1 or 2').optional(),
  // While a probe waits for a reply, so do the daemon's writes.
  timeout: durationWithin('10ms', '5s').optional(),
};
const unitId = wholeNumber(0, 255);

const probeRequest = z.discriminatedUnion('action', [
  z.strictObject({ action: z.literal('scan'), ...target, units: z.array(unitId).min(1).max(256).optional() }),
  z.strictObject({
    action: z.literal('read'),
    ...target,
    unit: unitId.optional(),
    table: z.enum(TABLES).default('holding'),
    address: wholeNumber(0, LAST_ADDRESS),
    count: wholeNumber(1, MAX_BITS).default(2),
  }),
  z.strictObject({ action: z.literal('trace'), ...target }),
]);

type ProbeRequest = z.output<typeof probeRequest>;
export type RequestFor<Action> = Extract<ProbeRequest, { action: Action }>;
type Devices = ReadonlyMap<string, DeviceSettings>;

export function parseRequest(typed: unknown): ProbeRequest {
  const { data: request, error } = probeRequest.safeParse(typed, { error: inPlainWords });
  if (error) {
    const flag = (key: PropertyKey | undefined): string => (key ? `--${String(key).replaceAll('_', '-')}: ` : '');
    throw new InvalidInput([...new Set(error.issues.map(({ path, message }) => flag(path[0]) + message))].join('\n'));
  }
  if (request.action === 'read') {
    const { table, address, count } = request;
    if (!holdsBits(table) && count > MAX_REGISTERS) {
      throw new InvalidInput(`--count: one request reads at most ${MAX_REGISTERS} registers`);
    }
    if (address + count - 1 > LAST_ADDRESS) throw new InvalidInput(`--count: the last address is ${LAST_ADDRESS}`);
  }
  return request;
}

export function namesBus({ device, tcp, rtu_over_tcp, serial }: ProbeRequest): number {
  return [device, tcp, rtu_over_tcp, serial].filter((way) => way !== undefined).length;
}

export function namedDevice({ device }: ProbeRequest, devices: Devices): DeviceSettings | undefined {
  if (device === undefined || devices.has(device)) return device === undefined ? undefined : devices.get(device);
  throw new InvalidInput(`the site file has no Modbus device "${device}"; ${suggestion(device, devices.keys())}`);
}

export function devicesAt(route: Route, devices: Devices): [string, DeviceSettings][] {
  const place = placeOf(route);
  return [...devices].filter(([, settings]) => placeOf(settings) === place);
}

/** One route, or one for each line setting to try. What the flags leave open of a line comes from the site file. */
export function routesOf(request: ProbeRequest, devices: Devices): [Route, ...Route[]] {
  if (namesBus(request) !== 1) {
    throw new InvalidInput('name one bus: a device of the site file, or --tcp, --rtu-over-tcp or --serial');
  }
  const device = namedDevice(request, devices);
  const path = request.serial ?? device?.serial?.path;
  if (path === undefined) {
    if (request.baud || request.parity || request.stop_bits) {
      throw new InvalidInput('--baud, --parity and --stop-bits apply only to a serial port');
    }
    const { tcp, rtu_over_tcp } = device ?? request;
    return [{ tcp, rtu_over_tcp }];
  }
  const usual = { path, baud: 9600, parity: 'none', stop_bits: usualStopBits('none') } as const;
  const known = devicesAt({ serial: usual }, devices)[0]?.[1].serial ?? usual;
  const routes = (request.parity ?? [known.parity]).flatMap((parity) => {
    const stop_bits = request.stop_bits ?? (parity === known.parity ? known.stop_bits : usualStopBits(parity));
    return (request.baud ?? [known.baud]).map((baud): Route => ({ serial: { path, baud, parity, stop_bits } }));
  });
  if (routes.length > 1 && request.action !== 'scan') throw new InvalidInput('only scan tries several line settings');
  return routes as [Route, ...Route[]];
}

export function refuseBroadcast(route: Route, units: number[], flag: string): void {
  if (route.tcp || !units.includes(0)) return;
  throw new InvalidInput(`${flag}: on RTU, 0 is the broadcast address, which no unit answers`);
}
