import { resolve } from 'node:path';
import { z } from 'zod';
import type { Broker, Driver } from '../core/driver.ts';
import { InvalidInput } from '../core/errors.ts';
import type { Point, PointId } from '../core/point.ts';
import { type Problem, suggestion } from '../core/suggest.ts';
import { applyProfile, loadProfile, type ProfileFile, withPlainKeys } from './profiles.ts';
import type { SiteDocument } from './schema.ts';
import { mendAndParse, Problems, validate } from './validate.ts';

const MAX_DEVICES = 5000;
const MAX_POINTS = 250_000;

/** Keys that say when or how carefully a point is read, and not what it is. */
const PACE_KEYS = new Set([
  'every',
  'timeout',
  'max_age',
  'confirm_within',
  'pause',
  'quiet_period',
  'max_registers',
  'max_gap',
  'identity',
]);

export type DeviceEntry = { driverName: string; driver: Driver; settings: unknown; broker?: Broker };

/** `checked` is set once a device has taken the profile's points as they are, and has passed. */
type KnownProfile = ProfileFile & { checked?: { schema: z.ZodType; typedPoints: unknown } };

type Loading = { dir: string; drivers: Record<string, Driver>; problems: Problem[]; warnings: Problem[] };

/** Fills in each device's profile, and hands its keys to its driver. */
export function readDevices(
  document: SiteDocument,
  loading: Loading,
): { devices: Map<string, DeviceEntry>; points: Map<PointId, Point> } {
  const { problems, warnings } = loading;
  const devices = new Map<string, DeviceEntry>();
  const points = new Map<PointId, Point>();
  const profiles = new Map<string, KnownProfile>();
  const headSchema = z.object({ driver: z.enum(Object.keys(loading.drivers)), profile: z.string().optional() });
  const entries = Object.entries(document.devices);
  if (entries.length > MAX_DEVICES) throw tooLarge(`${MAX_DEVICES} devices, and this has ${entries.length}`);
  for (const [device, entry] of entries) {
    const path = ['devices', device];
    const { driver, profile, ...own } = withPlainKeys(entry);
    const head = validate(headSchema, { driver, profile }, path, problems);
    const found = head && readDevice({ ...head, own, path }, profiles, loading);
    if (!found) continue;

    const { broker } = found.settings as { broker?: string };
    if (broker !== undefined) checkBroker(document, broker, [...path, 'broker'], problems);
    const { typed, ...entryKeys } = found;
    devices.set(device, { ...entryKeys, broker: broker === undefined ? undefined : document.brokers[broker] });
    for (const [name, spec] of Object.entries(found.driver.points(found.settings))) {
      const source = spec.writable || spec.counter ? sourceOf(typed, name) : undefined;
      const id = `${device}.${name}`;
      points.set(id, { ...spec, id, device, name, source });
    }
    if (points.size > MAX_POINTS) throw tooLarge(`${MAX_POINTS} points, and ${device} takes this one past that`);
  }

  for (const driver of Object.values(loading.drivers)) {
    const review = driver.review?.(settingsFor(driver, devices));
    const placed = ({ path, message }: Problem): Problem => ({ path: ['devices', ...path], message });
    problems.push(...(review?.errors.map(placed) ?? []));
    warnings.push(...(review?.warnings.map(placed) ?? []));
  }
  return { devices, points };
}

function tooLarge(limit: string): Problems {
  return new Problems([{ path: ['devices'], message: `a site has at most ${limit}; divide it between daemons` }]);
}

export function settingsFor(driver: Driver, devices: ReadonlyMap<string, DeviceEntry>): Map<string, unknown> {
  return new Map([...devices].flatMap(([id, entry]) => (entry.driver === driver ? [[id, entry.settings]] : [])));
}

type Typed = { driver: string; profile?: string; own: Record<string, unknown>; path: Problem['path'] };

function readDevice(
  typed: Typed,
  profiles: Map<string, KnownProfile>,
  { dir, drivers, problems }: Loading,
): (DeviceEntry & { typed: Record<string, unknown> }) | undefined {
  const { driver: driverName, own, path } = typed;
  const driver = drivers[driverName] as Driver;
  let profile: KnownProfile | undefined;
  try {
    profile =
      typed.profile === undefined
        ? undefined
        : (profiles.get(typed.profile) ?? loadProfile(typed.profile, dir, driverName));
    if (profile && profile.driver !== driverName)
      throw new InvalidInput(`${profile.name} is for the driver ${profile.driver}`);
    if (profile) profiles.set(profile.name, profile);
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    problems.push({ path: [...path, 'profile'], message: error.message });
    return undefined;
  }

  const faults: Problem[] = [];
  const hasOwnPoints = Object.hasOwn(own, 'points');
  const checked = hasOwnPoints ? undefined : profile?.checked;
  const keys = profile ? applyProfile(profile, own) : own;
  if (checked) delete keys.points;
  for (const key of driver.files ?? []) if (typeof keys[key] === 'string') keys[key] = resolve(dir, keys[key]);
  const parsed = mendAndParse(checked?.schema ?? driver.schema, keys, [], faults);
  for (const fault of faults) {
    // A fault in a key that only the profile gives is shown at the profile's own line.
    const depth = fault.path[0] === 'points' ? 2 : 1;
    const gives = (table: unknown): boolean =>
      fault.path.length >= depth &&
      fault.path.slice(0, depth).reduce<unknown>((at, key) => Object(at)[key], table) !== undefined;
    if (profile && gives(profile.settings) && !gives(own)) {
      problems.push({ path: [...path, 'profile'], message: profile.yaml.locate(fault) });
    } else {
      problems.push({ ...fault, path: [...path, ...fault.path] });
    }
  }
  if (!parsed) return undefined;
  const mended: Record<string, unknown> = { points: checked?.typedPoints, ...Object(parsed.mended) };
  if (profile && !hasOwnPoints && driver.withPointsOf)
    profile.checked ??= { schema: driver.withPointsOf(parsed.data), typedPoints: mended.points };
  return { driverName, driver, settings: parsed.data, typed: mended };
}

/** It is made from the keys as typed, so that a new default in a later release changes no point's source. */
function sourceOf({ points, ...device }: Record<string, unknown>, name: string): string {
  const meaningful = (table: unknown): unknown[] =>
    Object.entries(Object(table))
      .filter(([key]) => !PACE_KEYS.has(key))
      .sort(([a], [b]) => (a < b ? -1 : 1));
  return JSON.stringify([meaningful(device), meaningful(Object(points)[name])]);
}

export function checkBroker({ brokers }: SiteDocument, name: string, path: Problem['path'], problems: Problem[]): void {
  if (Object.hasOwn(brokers, name)) return;
  problems.push({ path, message: `unknown broker "${name}"; ${suggestion(name, Object.keys(brokers))}` });
}
