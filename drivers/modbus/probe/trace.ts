import { setTimeout as sleep } from 'node:timers/promises';
import { isoTime } from '../../../src/core/clock.ts';
import type { Listener, Poll, ProbeContext } from '../../../src/core/driver.ts';
import { Failure } from '../../../src/core/errors.ts';
import { LOG_LEVELS, type Log } from '../../../src/core/log.ts';
import type { ReadFault } from '../../../src/core/sample.ts';
import { systemClock } from '../../../src/host/clock.ts';
import { modbusDevice } from '../device.ts';
import type { DeviceSettings } from '../settings.ts';
import { bitsOf, type Request, wordsOf } from '../wire/client.ts';
import type { BusPool } from '../wire/pool.ts';
import { routeName } from '../wire/route.ts';
import type { Traffic } from '../wire/tap.ts';
import { devicesAt, namedDevice, namesBus, type RequestFor, routesOf } from './request.ts';

type Frame = {
  unit: number;
  function: number;
  address: number;
  count: number;
  values?: number[] | boolean[];
  latency_ms?: number;
};

export type TraceEvent = { time: string } & (
  | { type: 'watching'; buses: string[]; own_polls: boolean }
  | ({ type: 'request' | 'reply'; bus: string } & Frame)
  | ({ type: 'fault'; bus: string; fault: ReadFault; exception?: number; message: string } & Frame)
  | { type: 'discarded'; bus: string; bytes: string }
  | { type: 'dropped'; count: number }
);

/** How many frames may wait for a slow reader. */
const MAX_BACKLOG = 2000;

const ignore = (): void => undefined;
const DEAF: Listener = { reading: ignore, up: ignore, down: ignore };
const MUTE = Object.fromEntries(LOG_LEVELS.map((level) => [level, ignore])) as unknown as Log;

export async function* trace(
  pool: BusPool,
  request: RequestFor<'trace'>,
  { devices, signal }: ProbeContext<DeviceSettings>,
): AsyncGenerator<TraceEvent> {
  const watched = watchedDevices(request, devices);
  const unit = namedDevice(request, devices)?.unit_id;
  const buses = new Set(watched.map(([, settings]) => pool.nameOf(settings)));
  const unpolled = watched.filter(([, settings]) => !pool.isPolled(settings));

  let backlog: { traffic: Traffic; wall: number }[] = [];
  let dropped = 0;
  let wake = ignore;
  const unwatch = pool.tap.watch((traffic) => {
    if (!buses.has(traffic.bus) || (unit !== undefined && 'request' in traffic && traffic.request.unit !== unit))
      return;
    if (backlog.length < MAX_BACKLOG) backlog.push({ traffic, wall: Date.now() });
    else dropped++;
    wake();
  });
  const ended = new AbortController();
  const end = (): void => {
    unwatch();
    ended.abort();
    wake();
  };
  signal.addEventListener('abort', end);
  try {
    if (!signal.aborted) pollUntil(ended.signal, pool, unpolled);
    yield { type: 'watching', time: isoTime(Date.now()), buses: [...buses], own_polls: unpolled.length > 0 };
    while (!signal.aborted) {
      if (backlog.length === 0) await new Promise<void>((resolve) => (wake = resolve));
      const [batch, count] = [backlog, dropped];
      [backlog, dropped] = [[], 0];
      for (const { traffic, wall } of batch) yield decoded(traffic, isoTime(wall));
      if (count > 0) yield { type: 'dropped', time: isoTime(Date.now()), count };
    }
  } finally {
    signal.removeEventListener('abort', end);
    end();
  }
}

function watchedDevices(
  request: RequestFor<'trace'>,
  devices: ReadonlyMap<string, DeviceSettings>,
): [string, DeviceSettings][] {
  const [route] = namesBus(request) > 0 ? routesOf(request, devices) : [];
  const all = route ? devicesAt(route, devices) : [...devices];
  const watched = all.filter(([id]) => id === (request.device ?? id));
  if (watched.length > 0) return watched;
  const where = route ? ` at ${routeName(route)}` : '';
  throw new Failure(
    `trace shows the polls of a site file's Modbus devices, and there are none${where}; name a file that has one ` +
      'with --config, or use "gridwarden modbus scan" and "gridwarden modbus read", which need no file',
  );
}

/** With no daemon there is no traffic to watch, so the trace makes the reads that the daemon would. */
function pollUntil(signal: AbortSignal, pool: BusPool, devices: [string, DeviceSettings][]): void {
  const seats = devices.map(([id, settings]) => {
    const seat = pool.seatDevice(settings);
    const { polls } = modbusDevice(settings, seat, { id, clock: systemClock, log: MUTE, listener: DEAF });
    // A signal of its own for each poll keeps the listeners of a large site off the one signal.
    for (const poll of polls) void repeat(poll, AbortSignal.any([signal]));
    return seat;
  });
  signal.addEventListener('abort', () => {
    for (const seat of seats) seat.close();
  });
}

async function repeat({ everyMs, run }: Poll, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) await Promise.all([run(), sleep(everyMs, undefined, { signal }).catch(ignore)]);
}

function decoded(traffic: Traffic, time: string): TraceEvent {
  const { bus } = traffic;
  if ('discarded' in traffic) return { type: 'discarded', time, bus, bytes: traffic.discarded.toString('hex') };
  const { request, reply, latencyMs } = traffic;
  const count = 'count' in request ? request.count : carriesBits(request) ? 1 : request.data.length / 2;
  const latency_ms = latencyMs === undefined ? undefined : Math.round(10 * latencyMs) / 10;
  const frame = {
    time,
    bus,
    unit: request.unit,
    function: request.function,
    address: request.address,
    count,
    latency_ms,
  };
  const valuesIn = (data: Buffer): Frame['values'] => (carriesBits(request) ? bitsOf(data, count) : wordsOf(data));
  if (reply === undefined)
    return { type: 'request', ...frame, values: 'data' in request ? valuesIn(request.data) : undefined };
  if (Buffer.isBuffer(reply))
    return { type: 'reply', ...frame, values: 'count' in request ? valuesIn(reply) : undefined };
  return { type: 'fault', ...frame, fault: reply.reason, exception: reply.exception, message: reply.cause };
}

function carriesBits(request: Request): boolean {
  return [1, 2, 5, 15].includes(request.function);
}
