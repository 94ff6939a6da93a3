import { z } from 'zod';
import type { Driver } from '../core/driver.ts';
import type { Point, PointId } from '../core/point.ts';
import { type Problem, suggestion } from '../core/suggest.ts';
import type { SiteDocument } from './schema.ts';
import { plainKey, validate } from './validate.ts';

export type DeviceEntry = { driverName: string; driver: Driver; settings: unknown };

/** Hands each device's keys to its driver. */
export function readDevices(
  document: SiteDocument,
  drivers: Record<string, Driver>,
  problems: Problem[],
): { devices: Map<string, DeviceEntry>; points: Map<PointId, Point> } {
  const devices = new Map<string, DeviceEntry>();
  const points = new Map<PointId, Point>();
  const driverSchema = z.enum(Object.keys(drivers));
  for (const [device, entry] of Object.entries(document.devices)) {
    const path = ['devices', device];
    const { [Object.keys(entry).find((key) => plainKey(key) === 'driver') ?? 'driver']: typed, ...keys } = entry;
    const driverName = validate(driverSchema, typed, [...path, 'driver'], problems) ?? '';
    const driver = drivers[driverName];
    const settings = driver && validate(driver.schema, keys, path, problems);
    if (!driver || !settings) continue;

    const { broker } = settings as { broker?: string };
    if (broker !== undefined) checkBroker(document, broker, [...path, 'broker'], problems);
    devices.set(device, { driverName, driver, settings });
    for (const [name, spec] of Object.entries(driver.points(settings))) {
      points.set(`${device}.${name}`, { ...spec, id: `${device}.${name}`, device, name });
    }
  }
  return { devices, points };
}

export function checkBroker({ brokers }: SiteDocument, name: string, path: Problem['path'], problems: Problem[]): void {
  if (Object.hasOwn(brokers, name)) return;
  problems.push({ path, message: `unknown broker "${name}"; ${suggestion(name, Object.keys(brokers))}` });
}
