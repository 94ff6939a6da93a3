import { existsSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import type { Profile } from '../core/driver.ts';
import { InvalidInput } from '../core/errors.ts';
import { suggestion } from '../core/suggest.ts';
import { packageRoot } from '../host/folders.ts';
import { plainKey, validateOrThrow } from './validate.ts';
import { openYaml, type YamlFile } from './yaml-file.ts';

type Table = Record<string, unknown>;

const text = z
  .string()
  .nullish()
  .transform((typed) => typed ?? '');

const headingSchema = z.looseObject({
  driver: z.string().toLowerCase(),
  description: text,
  source: text,
  notes: text,
});

export type ProfileFile = Profile & { file: string; yaml: YamlFile };

function shippedFolder(): string {
  return join(packageRoot(), 'config/devices');
}

function shippedNames(): string[] {
  return readdirSync(shippedFolder())
    .filter((file) => file.endsWith('.yaml'))
    .map((file) => basename(file, '.yaml'))
    .sort();
}

export function shippedProfiles(): ProfileFile[] {
  return shippedNames().map((name) => loadProfile(name, shippedFolder()));
}

/**
 * A shipped name, or a file whose path starts at `dir`. Only its driver can check its `settings`. It need not name a
 * driver where a device has.
 */
export function loadProfile(name: string, dir: string, devicesDriver?: string): ProfileFile {
  const isFile = /\/|\.ya?ml$/i.test(name);
  const file = isFile ? resolve(dir, name) : join(shippedFolder(), `${name.toLowerCase()}.yaml`);
  if (!isFile && !existsSync(file))
    throw new InvalidInput(`unknown profile "${name}"; ${suggestion(name, shippedNames())}`);
  const yaml = openYaml(file);
  const { driver, description, source, notes, ...settings } = yaml.interpret((content) =>
    validateOrThrow(headingSchema, isTable(content) ? { driver: devicesDriver, ...withPlainKeys(content) } : content),
  );
  return { name, file, yaml, driver, description, source, notes, settings };
}

/** The device's own keys win. Its points add to the profile's, change some of one's keys, or with `false` drop one. */
export function applyProfile({ settings }: Profile, own: Table): Table {
  const merged = { ...settings, ...own };
  if (!isTable(settings.points) || !isTable(own.points ?? {})) return merged;
  const points = new Map(Object.entries(settings.points));
  for (const [name, point] of Object.entries(own.points ?? {})) {
    const base = points.get(name);
    if (point === false && base !== undefined) points.delete(name);
    else
      points.set(name, isTable(base) && isTable(point) ? { ...withPlainKeys(base), ...withPlainKeys(point) } : point);
  }
  return { ...merged, points: Object.fromEntries(points) };
}

/** Keys that would collide stay as they are, for the schema to refuse. */
export function withPlainKeys(table: Table): Table {
  const plain = Object.fromEntries(Object.entries(table).map(([key, value]) => [plainKey(key), value]));
  return Object.keys(plain).length === Object.keys(table).length ? plain : table;
}

function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
