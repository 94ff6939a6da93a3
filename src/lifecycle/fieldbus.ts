import { isDeepStrictEqual } from 'node:util';
import { drivers } from '../../drivers/index.ts';
import { type DeviceEntry, settingsFor } from '../config/devices.ts';
import { shippedProfiles } from '../config/profiles.ts';
import type { Site } from '../config/site.ts';
import type { BusLoad, Connections, Device, DeviceContext, Diagnosis, Driver, ProbeContext } from '../core/driver.ts';
import { InvalidInput } from '../core/errors.ts';

/** What commissioning may ask. None of it writes. */
export type Probes = Pick<Fieldbus, 'probe' | 'examine'>;

type Known = Pick<Site, 'devices' | 'brokers'>;

/** Every driver's connections in this process, and the devices that are open on them. */
export class Fieldbus {
  readonly #connections = new Map<Driver, Connections<unknown>>();
  readonly #open = new Map<string, { entry: DeviceEntry; device: Device }>();
  readonly #site: () => Known;

  constructor(site: () => Known) {
    this.#site = site;
  }

  /** The open devices that these entries remove or change. */
  outdatedBy(entries: ReadonlyMap<string, DeviceEntry>): string[] {
    return [...this.#open].filter(([id, { entry }]) => !isDeepStrictEqual(entry, entries.get(id))).map(([id]) => id);
  }

  async close(ids = [...this.#open.keys()]): Promise<void> {
    const closing = ids.map((id) => this.#open.get(id)?.device.close());
    for (const id of ids) this.#open.delete(id);
    await Promise.all(closing);
  }

  /** Opens those of the site's devices that are not open, and gives them all. Only the cycle may have the result. */
  open(contextFor: (id: string) => Omit<DeviceContext, 'id' | 'broker'>): Map<string, Device> {
    for (const [id, entry] of this.#site().devices) {
      if (this.#open.has(id)) continue;
      const device = this.#of(entry.driver).open(entry.settings, { ...contextFor(id), id, broker: entry.broker });
      this.#open.set(id, { entry, device });
    }
    return new Map([...this.#open].map(([id, { device }]) => [id, device]));
  }

  stats(id: string): ReturnType<NonNullable<Device['stats']>> | undefined {
    return this.#open.get(id)?.device.stats?.();
  }

  buses(): BusLoad[] {
    return [...this.#connections.values()].flatMap((connections) => connections.buses?.() ?? []);
  }

  probe(driverName: string, request: unknown, signal: AbortSignal): AsyncIterable<object> {
    const driver = Object.hasOwn(drivers, driverName) ? drivers[driverName] : undefined;
    const results = driver && this.#of(driver).probe?.(request, this.#context(driverName, driver, signal));
    if (!results) throw new InvalidInput(`there is no driver "${driverName}" to probe with`);
    return results;
  }

  async examine(signal: AbortSignal): Promise<Diagnosis[]> {
    const all = Object.entries(drivers).map(
      ([name, driver]) => this.#of(driver).examine?.(this.#context(name, driver, signal)) ?? [],
    );
    return (await Promise.all(all)).flat();
  }

  #context(name: string, driver: Driver, signal: AbortSignal): ProbeContext<unknown> {
    const { devices, brokers } = this.#site();
    const profiles = shippedProfiles().filter((profile) => profile.driver === name);
    return { devices: settingsFor(driver, devices), brokers, profiles, signal };
  }

  #of(driver: Driver): Connections<unknown> {
    const connections = this.#connections.get(driver) ?? driver.connections();
    this.#connections.set(driver, connections);
    return connections;
  }
}
