import { formatDuration, SECOND } from '../../src/core/duration.ts';
import type { Problem } from '../../src/core/suggest.ts';
import { listSome } from '../../src/core/text.ts';
import { holdsBits, widthOf } from './points/layout.ts';
import { manualNumberHint } from './points/manual-numbers.ts';
import { plannedReads } from './points/plan.ts';
import { declaredPoints } from './points/points.ts';
import type { DeviceSettings, NamedDevice } from './settings.ts';
import { byPlace, framingOf, lineName, routeName } from './wire/route.ts';
import { lineTiming, READ_REQUEST_BYTES, readReplyBytes } from './wire/rtu-frame.ts';

/** What a quick device takes to start its reply. */
const TURNAROUND_MS = 10;
/** What the largest site comes to at one poll a second. */
const MAX_PER_SECOND = { polls: 5000, values: 250_000 };

/** What is wrong only between the devices of one bus, and what is legal but probably not meant. */
export function review(devices: ReadonlyMap<string, DeviceSettings>): { errors: Problem[]; warnings: Problem[] } {
  const buses = byPlace(devices);
  return {
    errors: [...buses.flatMap((bus) => [...disagreements(bus), ...sharedWrites(bus)]), ...overRate(devices)],
    warnings: [
      ...buses.flatMap((bus) => [...overload(bus)]),
      ...[...devices].flatMap((device) => [...shortAges(device), ...manualNumbers(device)]),
    ],
  };
}

function* disagreements([first, ...others]: NamedDevice[]): Generator<Problem> {
  if (first === undefined) return;
  const [firstId, agreed] = first;
  for (const [id, settings] of others) {
    if (framingOf(settings) === framingOf(agreed)) continue;
    const key = settings.serial ? 'serial' : framingOf(settings);
    const rule = settings.serial ? 'the units of one line share its settings' : 'one connection has one framing';
    const clash = `${firstId} uses ${routeName(agreed)} as ${framingOf(agreed)}, and ${id} as ${framingOf(settings)}`;
    yield { path: [id, key], message: `${clash}; ${rule}` };
  }
}

function* sharedWrites(bus: NamedDevice[]): Generator<Problem> {
  const owners = new Map<string, { id: string; name: string }>();
  for (const [id, { unit_id, points }] of bus) {
    for (const [name, point] of Object.entries(points)) {
      if (!point.writable) continue;
      const start = point.write_address ?? point.address;
      const table = holdsBits(point.table) ? 'coil' : 'holding register';
      const places = Array.from({ length: widthOf(point) }, (_, at) => `${table} ${start + at} of unit ${unit_id}`);
      const taken = places.find((place) => (owners.get(place)?.id ?? id) !== id);
      const owner = taken === undefined ? undefined : owners.get(taken);
      if (owner) {
        const message = `${owner.id}.${owner.name} writes ${taken} too, so a write to one would get round the other's limits`;
        yield { path: [id, 'points', name], message };
      } else for (const place of places) owners.set(place, { id, name });
    }
  }
}

function* overRate(devices: ReadonlyMap<string, DeviceSettings>): Generator<Problem> {
  const rates = { polls: 0, values: 0 };
  for (const settings of devices.values()) {
    for (const [everyMs, points] of Map.groupBy(declaredPoints(settings), ({ every }) => every)) {
      rates.polls += SECOND / everyMs;
      rates.values += (points.length * SECOND) / everyMs;
    }
  }
  for (const what of ['polls', 'values'] as const) {
    const [rate, most] = [Math.round(rates[what]), MAX_PER_SECOND[what]];
    if (rate <= most) continue;
    const message = `Modbus comes to ${rate} ${what} a second, and the limit is ${most}; make \`every\` longer`;
    yield { path: [], message };
  }
}

function* overload(bus: NamedDevice[]): Generator<Problem> {
  const line = bus[0]?.[1].serial;
  if (line === undefined) return;
  const { characterMs, silenceMs } = lineTiming(line);
  const needs = bus.map(([id, settings]) => {
    const overheadMs = 2 * silenceMs + TURNAROUND_MS + (settings.pause ?? 0);
    const share = plannedReads(settings).reduce(
      (sum, { count, bits, everyMs }) =>
        sum + ((READ_REQUEST_BYTES + readReplyBytes(count, bits)) * characterMs + overheadMs) / everyMs,
      0,
    );
    return { id, share };
  });
  const total = needs.reduce((sum, { share }) => sum + share, 0);
  const [greediest] = needs.sort((a, b) => b.share - a.share);
  if (total <= 1 || greediest === undefined) return;
  const each = listSome(needs.map(({ id, share }) => `${id} ${formatDuration(share * SECOND)}`));
  const need = `need ${Math.ceil(total * SECOND)}ms of every second (${each})`;
  const remedy = `make \`every\` at least ${Math.ceil(10 * total) / 10} times as long, read fewer points, or raise the baud rate`;
  yield {
    path: [greediest.id, 'serial'],
    message: `the polls on ${line.path} at ${lineName(line)} ${need}; ${remedy}`,
  };
}

function* shortAges([id, settings]: NamedDevice): Generator<Problem> {
  for (const [name, { max_age: maxAge, every = settings.every }] of Object.entries(settings.points)) {
    if (maxAge === undefined || maxAge >= every) continue;
    const cause = `${formatDuration(maxAge)} is shorter than \`every\` (${formatDuration(every)})`;
    const message = `${cause}, so the point goes stale before each poll; raise max_age, or poll more often`;
    yield { path: [id, 'points', name, 'max_age'], message };
  }
}

/**
 * Holding registers are left out, since SunSpec puts real ones at 40000. A device gets one warning, since one that
 * really has such addresses has many.
 */
function* manualNumbers([id, { points }]: NamedDevice): Generator<Problem> {
  for (const [name, { table, address }] of Object.entries(points)) {
    const hint = table === 'input' ? manualNumberHint(table, address) : undefined;
    if (hint === undefined) continue;
    const message = `this is taken as the wire address, and ${hint}; "gridwarden modbus read" shows which is right`;
    return yield { path: [id, 'points', name, 'address'], message };
  }
}
