import type { BusLoad } from '../../../src/core/driver.ts';
import { Failure } from '../../../src/core/errors.ts';
import { type Seat, SharedBus } from './bus.ts';
import type { ConnectionSettings } from './connection.ts';
import type { Terms } from './pacing.ts';
import { framingOf, linkFor, placeOf, type Route, routeName } from './route.ts';
import { Tap } from './tap.ts';

type Entry = { key: string; route: Route; bus: SharedBus; devices: Set<Seat>; probes: Set<Seat> };

/** The open buses of a process: one for each serial port, and for each host and port. A bus ends with its last user. */
export class BusPool {
  readonly tap = new Tap();
  readonly #entries = new Map<string, Entry>();
  /** By place, until when the reply to a request of a bus that has closed may still come. */
  readonly #owed = new Map<string, number>();

  seatDevice(settings: ConnectionSettings): Seat {
    const { unit_id: unit, timeout, pause = 0, quiet_period = settings.tcp ? 0 : timeout } = settings;
    const found = this.#find(settings);
    // A probe that is trying other settings gives way to a device.
    if (found && framingOf(found.route) !== framingOf(settings)) for (const probe of found.probes) probe.close();
    const entry = this.#find(settings) ?? this.#open(settings);
    return this.#seat(entry, entry.devices, { unit, timeoutMs: timeout, pauseMs: pause, quietMs: quiet_period });
  }

  seatProbe(route: Route, terms: Omit<Terms, 'unit'>): Seat {
    this.refuseOtherFraming(route);
    const entry = this.#find(route) ?? this.#open(route);
    return this.#seat(entry, entry.probes, terms);
  }

  refuseOtherFraming(route: Route): void {
    const entry = this.#find(route);
    if (entry === undefined || framingOf(entry.route) === framingOf(route)) return;
    const [user, remedy] =
      entry.devices.size > 0
        ? ['the daemon is polling', 'stop the daemon']
        : ['another command is using', 'let it end'];
    const held = `${user} ${routeName(route)} as ${framingOf(entry.route)}`;
    throw new Failure(`${held}, so it cannot be tried as ${framingOf(route)}; keep to that, or ${remedy} first`);
  }

  isPolled(route: Route): boolean {
    return (this.#find(route)?.devices.size ?? 0) > 0;
  }

  /** The name that the bus at this place has in traffic. */
  nameOf(route: Route): string {
    return routeName(this.#find(route)?.route ?? route);
  }

  loads(): BusLoad[] {
    return [...this.#entries.values()]
      .filter(({ devices }) => devices.size > 0)
      .map(({ route, bus }) => ({ name: routeName(route), load: bus.load.share() }));
  }

  #find(route: Route): Entry | undefined {
    const place = placeOf(route);
    if (!route.serial) return this.#entries.get(place);
    return [...this.#entries.values()].find((entry) => placeOf(entry.route) === place);
  }

  #open(route: Route): Entry {
    const link = linkFor(route, (discarded, unit) => this.tap.tell?.({ bus: link.name, discarded, unit }));
    const bus = new SharedBus(link, this.tap, this.#owed.get(placeOf(route)));
    const entry: Entry = {
      key: route.serial?.path ?? placeOf(route),
      route,
      bus,
      devices: new Set(),
      probes: new Set(),
    };
    this.#entries.set(entry.key, entry);
    return entry;
  }

  #seat(entry: Entry, users: Set<Seat>, terms: Terms): Seat {
    const joined = entry.bus.join(terms);
    const seat: Seat = {
      ...joined,
      close: () => {
        if (!users.delete(seat)) return;
        joined.close();
        if (entry.devices.size + entry.probes.size === 0) this.#close(entry);
      },
    };
    users.add(seat);
    return seat;
  }

  #close(entry: Entry): void {
    this.#entries.delete(entry.key);
    this.#owed.set(placeOf(entry.route), entry.bus.close());
    for (const [place, until] of this.#owed) if (until <= performance.now()) this.#owed.delete(place);
  }
}
