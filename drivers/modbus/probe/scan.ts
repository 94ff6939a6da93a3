import type { ProbeContext } from '../../../src/core/driver.ts';
import { SECOND } from '../../../src/core/duration.ts';
import type { DeviceSettings } from '../settings.ts';
import { usualStopBits } from '../wire/connection.ts';
import type { BusPool } from '../wire/pool.ts';
import { lineName, type Route, routeName } from '../wire/route.ts';
import { type Match, recognise } from './identify.ts';
import { devicesAt, type RequestFor, refuseBroadcast, routesOf } from './request.ts';
import { type ProbeSeat, probeSeat } from './seat.ts';
import { PATIENT_MS, type Sighting, Sweep } from './sweep.ts';

export type FoundUnit = {
  unit_id: number;
  answers_any_id: boolean;
  matches: Match[];
  /** The devices that the site file already has at this unit. */
  configured_as: string[];
  /** By name, what to put under `devices`. An entry that is not `complete` lacks its points. */
  entries: { name: string; complete: boolean; entry: Record<string, unknown> }[];
};

/** Each `trying` begins a round, and a `tried` follows for each of its units. */
export type ScanEvent =
  | { type: 'trying'; bus: string; line?: string; units: number[] }
  | { type: 'tried'; unit: number }
  | { type: 'found'; unit: FoundUnit };

type Context = ProbeContext<DeviceSettings>;

const EVERY_UNIT = Array.from({ length: 247 }, (_, index) => index + 1);
/** The ids that installers count out, and those that makers set. */
const LIKELY_UNITS = [...EVERY_UNIT.slice(0, 32), 100, 126, 247];
/** The id that the specification gives to a TCP device that is no gateway. */
const TCP_ITSELF = 255;
const QUICK_MS = 150;
/** So few units can be given all the time that they want. */
const FEW_UNITS = 3;

/** Ends with the first line setting at which anything answers, since the units of a line share one. */
export async function* scan(pool: BusPool, request: RequestFor<'scan'>, context: Context): AsyncGenerator<ScanEvent> {
  const routes = routesOf(request, context.devices);
  refuseBroadcast(routes[0], request.units ?? [], '--units');
  for (const route of routes) pool.refuseOtherFraming(route);
  const configured = devicesAt(routes[0], context.devices).map(([, { unit_id }]) => unit_id);
  const likely = [...new Set([...LIKELY_UNITS, ...configured, ...(routes[0].tcp ? [TCP_ITSELF] : [])])];
  const rounds = [request.units ?? likely];
  if (!request.units && routes.length === 1) rounds.push(EVERY_UNIT.filter((unit) => !likely.includes(unit)));
  for (const route of routes) {
    for (const units of rounds) {
      let hasFound = false;
      for await (const event of round(pool, route, units, request.timeout, context)) {
        hasFound ||= event.type === 'found';
        yield event;
      }
      if (hasFound) return;
    }
  }
}

async function* round(
  pool: BusPool,
  route: Route,
  units: number[],
  chosenMs: number | undefined,
  context: Context,
): AsyncGenerator<ScanEvent> {
  const timeoutMs = chosenMs ?? (units.length <= FEW_UNITS ? SECOND : quickest(pool, route, context));
  const seat = probeSeat(pool, route, context.signal);
  const sweep = new Sweep(seat, context.signal, timeoutMs);
  const bus = pool.nameOf(route);
  const unwatch = pool.tap.watch((traffic) => {
    if (traffic.bus === bus && 'discarded' in traffic && traffic.unit !== undefined) sweep.heardLate(traffic.unit);
  });
  const found = async (sighting: Sighting): Promise<ScanEvent> => ({
    type: 'found',
    unit: await describe(sighting, route, seat, Math.max(timeoutMs, SECOND), context),
  });
  try {
    yield { type: 'trying', bus: routeName(route), line: route.serial && lineName(route.serial), units };
    if (units.length > 1) await sweep.calibrate(chosenMs ?? (route.serial ? timeoutMs : PATIENT_MS));
    for (const unit of units) {
      const sighting = await sweep.try(unit);
      if (sighting) yield await found(sighting);
      yield { type: 'tried', unit };
    }
    for await (const sighting of sweep.secondTries()) yield await found(sighting);
    const catchAll = sweep.catchAll();
    if (catchAll) yield await found(catchAll);
  } finally {
    unwatch();
    seat.close();
  }
}

/** A gateway queues what comes while it still waits for a silent unit, and the daemon's polls would time out behind that. */
function quickest(pool: BusPool, route: Route, { devices }: Context): number {
  if (route.serial || !pool.isPolled(route)) return QUICK_MS;
  return Math.min(PATIENT_MS, Math.max(...devicesAt(route, devices).map(([, { timeout }]) => timeout)));
}

async function describe(
  { unit, answersAnyId }: Sighting,
  route: Route,
  seat: ProbeSeat,
  timeoutMs: number,
  { devices, profiles, signal }: Context,
): Promise<FoundUnit> {
  const matches = await recognise(
    (table, address, count) => seat.read({ unit, table, address, count }, timeoutMs),
    profiles,
  );
  const configured = devicesAt(route, devices).filter(([, { unit_id }]) => answersAnyId || unit_id === unit);
  // One SunSpec unit may be both an inverter and a meter. Profiles are alternatives.
  const chosen = matches.filter(({ keys }, index) => index === 0 || 'sunspec' in keys).map(({ keys }) => keys);
  const contents =
    configured.length > 0 ? [] : chosen.length > 0 ? chosen : [await firstRegister(seat, unit, timeoutMs)];
  signal.throwIfAborted();
  const entries = contents.map((keys) => {
    const [kind] = Object.values(keys ?? {});
    let name = `${typeof kind === 'string' ? kind : 'unit'}-${unit}`;
    while (devices.has(name)) name += 'b';
    return { name, complete: keys !== undefined, entry: { driver: 'modbus', ...typed(route), unit_id: unit, ...keys } };
  });
  return { unit_id: unit, answers_any_id: answersAnyId, matches, configured_as: configured.map(([id]) => id), entries };
}

/** A device needs a point, and a raw register that it has is the one point that claims nothing. */
async function firstRegister(seat: ProbeSeat, unit: number, timeoutMs: number): Promise<object | undefined> {
  for (const table of ['input', 'holding'] as const) {
    const reply = await seat.read({ unit, table, address: 0, count: 1 }, timeoutMs);
    if (Buffer.isBuffer(reply)) return { points: { [`${table}_0`]: { table, address: 0, type: 'uint16' } } };
  }
  return undefined;
}

/** The route as a site file gives it. */
function typed(route: Route): object {
  if (!route.serial) return { [route.tcp ? 'tcp' : 'rtu_over_tcp']: routeName(route) };
  const { stop_bits, ...line } = route.serial;
  return { serial: stop_bits === usualStopBits(line.parity) ? line : route.serial };
}
