import { inspect } from 'node:util';
import { stringify } from 'yaml';
import { drivers } from '../../../drivers/index.ts';
import { PLACEHOLDER } from '../../../drivers/mqtt/topic.ts';
import { applyProfile, loadProfile, type ProfileFile, withPlainKeys } from '../../config/profiles.ts';
import { Problems, validateOrThrow } from '../../config/validate.ts';
import type { Driver } from '../../core/driver.ts';
import { InvalidInput } from '../../core/errors.ts';
import type { PointSpec } from '../../core/point.ts';
import { suggestion } from '../../core/suggest.ts';
import { print, printJson, table } from '../output.ts';

type Keys = Record<string, unknown>;
type ShownPoint = Pick<PointSpec, 'type' | 'unit' | 'writable'> & { name: string; keys: Keys };

/** What a site file has to add to a profile, by driver. These are only ever checked and printed. */
const CONNECTIONS: Record<string, Keys> = {
  modbus: { tcp: '192.0.2.10:502', unit_id: 1 },
  mqtt: { broker: 'main', topic: 'my-device' },
};

/** A point's keys that get a column, where any point has them. The others share the last one. */
const COLUMNS = ['table', 'address', 'type', 'topic', 'path', 'scale'];

export function showProfile(name: string, { json }: { json?: boolean }): void {
  try {
    const profile = loadProfile(name, process.cwd());
    const { driver, description, source, notes } = profile;
    const { points: _, ...settings } = profile.settings;
    const connection = connectionFor(profile);
    const points = profile.yaml.interpret(() => checkedPoints(profile, connection));
    const device = { driver, profile: name, ...connection };
    if (json) {
      printJson({ name, driver, description, source, notes, settings, points, device });
      return;
    }

    const section = (title: string, text: string): string[] => (text ? ['', title, ...indented(text)] : []);
    print(
      description ? `${name}: ${description.trim()}` : name,
      ...section('Source', wrapped(source)),
      ...section('Notes', wrapped(notes ?? '')),
      ...section('Settings', Object.keys(settings).length > 0 ? stringify(settings) : ''),
      '',
      ...pointTable(points),
      ...section('In a site file, with your own name and connection', stringify({ devices: { my_device: device } })),
    );
  } catch (error) {
    if (json && error instanceof InvalidInput) printJson({ errors: error.message.split('\n') });
    throw error;
  }
}

function connectionFor({ driver, settings }: ProfileFile): Keys {
  const needs = (key: string): boolean => {
    if (key in settings) return false;
    if (key === 'topic') return inspect(settings, { depth: 4 }).includes(PLACEHOLDER);
    return key !== 'tcp' || !('serial' in settings || 'rtu_over_tcp' in settings);
  };
  return Object.fromEntries(Object.entries(CONNECTIONS[driver] ?? {}).filter(([key]) => needs(key)));
}

function checkedPoints(profile: ProfileFile, connection: Keys): ShownPoint[] {
  if (!Object.hasOwn(drivers, profile.driver)) {
    const message = `unknown driver "${profile.driver}"; ${suggestion(profile.driver, Object.keys(drivers))}`;
    throw new Problems([{ path: ['driver'], message }]);
  }
  const driver = drivers[profile.driver] as Driver;
  const specs = driver.points(validateOrThrow(driver.schema, applyProfile(profile, connection)));
  const typed = new Map<string, Keys>(Object.entries(profile.settings.points ?? {}));
  return Object.entries(specs).map(([name, { type, unit, writable }]) => {
    const { unit: _unit, writable: _writable, ...keys } = withPlainKeys(typed.get(name) ?? {});
    return { name, type, unit, writable, keys: { type, ...keys } };
  });
}

function pointTable(points: ShownPoint[]): string[] {
  const columns = COLUMNS.filter((column) => points.some(({ keys }) => column in keys));
  const text = (value: unknown): string => (typeof value === 'object' ? JSON.stringify(value) : String(value ?? ''));
  const rows = points.map(({ name, unit = '', writable, keys }) => {
    const more = Object.entries(keys).filter(([key]) => !columns.includes(key));
    const rest = more.map(([key, value]) => (value === true ? key : `${key}: ${text(value)}`)).join(', ');
    return [name, unit, writable ? 'read, write' : 'read', ...columns.map((column) => text(keys[column])), rest];
  });
  return table([['point', 'unit', 'access', ...columns, 'more'].map((title) => title.toUpperCase()), ...rows]);
}

function wrapped(prose: string): string {
  return prose.replace(/(?=.{101})(.{1,100}) /g, '$1\n');
}

function indented(text: string): string[] {
  return text
    .trimEnd()
    .split('\n')
    .map((line) => `  ${line}`.trimEnd());
}
