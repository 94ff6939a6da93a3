import { isUtf8 } from 'node:buffer';
import type { Value } from '../../src/core/point.ts';
import type { ReadFault } from '../../src/core/sample.ts';
import type { PointSettings } from './settings.ts';

export const MAX_PAYLOAD_BYTES = 64 * 1024;

export type NamedPoint = PointSettings & { name: string };

/** A point that a message does not mention is in neither table. */
export type Contents = { values: Record<string, Value>; bad: Record<string, ReadFault> };

const ABSENT = Symbol('absent');
const UNREADABLE = Symbol('unreadable');

/** `Number` alone would read an empty payload as 0. */
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

const FLAGS = new Map([
  ['true', true],
  ['on', true],
  ['1', true],
  ['false', false],
  ['off', false],
  ['0', false],
]);

/** What one message says of the points on its topic. */
export function parsePayload(payload: Buffer, points: NamedPoint[]): Contents {
  const text = payload.length <= MAX_PAYLOAD_BYTES && isUtf8(payload) ? payload.toString().trim() : undefined;
  const json = text !== undefined && points.some(({ path }) => path) ? parseJson(text) : UNREADABLE;
  const contents: Contents = { values: {}, bad: {} };
  for (const point of points) {
    const found = point.path ? follow(json, point.path) : bare(text, point);
    if (found === ABSENT) continue;
    const value = typed(found, point);
    if (value !== undefined) contents.values[point.name] = value;
    else contents.bad[point.name] = found === UNREADABLE ? 'garbled' : 'invalid';
  }
  return contents;
}

/** The payload that asks for a value; undefined where the point cannot take it. */
export function commandPayload(value: Value, point: PointSettings): string | undefined {
  const raw = typeof value === 'number' ? unscaled(value, point) : value;
  if (typeof raw !== point.type || (typeof raw === 'number' && !Number.isFinite(raw))) return undefined;
  const payload = point.command_path
    ? JSON.stringify(point.command_path.reduceRight<unknown>((inner, key) => ({ [key]: inner }), raw))
    : String(raw);
  return Buffer.byteLength(payload) <= MAX_PAYLOAD_BYTES ? payload : undefined;
}

/** What a point reads once the device repeats a command for `value`. */
export function nearest(value: number, point: PointSettings): number | undefined {
  return scaled(unscaled(value, point), point);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return UNREADABLE;
  }
}

function follow(json: unknown, path: string[]): unknown {
  let node = json;
  for (const key of path) {
    if (node === UNREADABLE) return node;
    if (typeof node !== 'object' || node === null || (Array.isArray(node) && !/^\d+$/.test(key))) return null;
    if (!Object.hasOwn(node, key)) return ABSENT;
    node = Reflect.get(node, key);
  }
  return node;
}

function bare(text: string | undefined, { type }: PointSettings): unknown {
  if (text === undefined) return UNREADABLE;
  if (text === '' || text === 'null') return null;
  return type === 'number' && DECIMAL.test(text) ? Number(text) : text;
}

function typed(found: unknown, point: PointSettings): Value | undefined {
  if (point.type === 'number') return typeof found === 'number' ? scaled(found, point) : undefined;
  if (point.type === 'string') return typeof found === 'string' ? found : undefined;
  return typeof found === 'object' ? undefined : FLAGS.get(String(found).toLowerCase());
}

function scaled(raw: number, { scale }: PointSettings): number | undefined {
  const value = scale === undefined ? raw : withoutNoise(raw * scale);
  return Number.isFinite(value) ? value : undefined;
}

function unscaled(value: number, { scale }: PointSettings): number {
  return scale === undefined ? value : withoutNoise(value / scale);
}

function withoutNoise(value: number): number {
  return Number(value.toPrecision(15));
}
