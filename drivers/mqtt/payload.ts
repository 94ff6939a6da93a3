import { isUtf8 } from 'node:buffer';
import { jsonIn } from '../../src/core/parse.ts';
import { parseBoolean, parseNumber, type Value } from '../../src/core/point.ts';
import type { ReadFault } from '../../src/core/sample.ts';
import { fromDevice, toDevice, withoutNoise } from './scaling.ts';
import type { PointSettings } from './settings.ts';

export const MAX_PAYLOAD_BYTES = 64 * 1024;

export type NamedPoint = PointSettings & { name: string };

export type Contents = {
  /** A point that a message does not mention is in neither table. */
  values: Record<string, Value>;
  bad: Record<string, ReadFault>;
  /** Whatever stands at the timestamp's path. */
  timestamp?: unknown;
};

const ABSENT = Symbol('absent');
const UNREADABLE = Symbol('unreadable');

/** What one message says of the points on its topic. */
export function parsePayload(payload: Buffer, points: NamedPoint[], timestampPath?: string[]): Contents {
  const text = textOf(payload);
  const json = jsonIn(text) ?? (text === 'null' ? null : UNREADABLE);
  const contents: Contents = { values: {}, bad: {} };
  for (const point of points) {
    const found = point.path ? follow(json, point.path) : bare(text, json, point);
    if (found === ABSENT) continue;
    const value = typed(found, point);
    if (value !== undefined) contents.values[point.name] = value;
    else contents.bad[point.name] = found === UNREADABLE ? 'garbled' : 'invalid';
  }
  const timestamp = timestampPath && isTable(json) ? follow(json, timestampPath) : ABSENT;
  return timestamp === ABSENT ? contents : { ...contents, timestamp };
}

/** The payload that asks for a value; undefined where the point cannot take it. */
export function commandPayload(value: Value, point: PointSettings): string | undefined {
  if (typeof value !== point.type) return undefined;
  const raw = inDeviceTerms(value, point);
  if (raw === undefined) return undefined;
  const payload = point.command_path
    ? JSON.stringify(point.command_path.reduceRight<unknown>((inner, key) => ({ [key]: inner }), raw))
    : String(raw);
  return Buffer.byteLength(payload) <= MAX_PAYLOAD_BYTES ? payload : undefined;
}

/** Undefined for a payload that is too large or not UTF-8. */
export function textOf(payload: Buffer, maxBytes = MAX_PAYLOAD_BYTES): string | undefined {
  return payload.length <= maxBytes && isUtf8(payload) ? payload.toString().trim() : undefined;
}

export function isTable(json: unknown): json is Record<string, unknown> {
  return typeof json === 'object' && json !== null && !Array.isArray(json);
}

function inDeviceTerms(value: Value, point: PointSettings): Value | undefined {
  if (typeof value === 'number') return toDevice(value, point);
  return point.words ? point.words[value ? 'true' : 'false'] : value;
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

function bare(text: string | undefined, json: unknown, { type }: PointSettings): unknown {
  if (text === undefined) return UNREADABLE;
  if (text === '' || text === 'null') return null;
  if (type !== 'number') return text;
  return Array.isArray(json) ? json : parseNumber(text);
}

function typed(found: unknown, point: PointSettings): Value | undefined {
  if (point.type === 'string') return typeof found === 'string' ? found : undefined;
  if (point.type === 'boolean') return typeof found === 'object' ? undefined : flag(String(found), point);
  const raw = point.sum && Array.isArray(found) ? sumOf(found) : found;
  return typeof raw === 'number' ? fromDevice(raw, point) : undefined;
}

function flag(text: string, { words }: PointSettings): boolean | undefined {
  if (!words) return parseBoolean(text);
  const is = (word: string | number): boolean => String(word).toLowerCase() === text.toLowerCase();
  return is(words.true) || (is(words.false) ? false : undefined);
}

/** The sum of some of the channels is not the sum. */
function sumOf(channels: unknown[]): number | undefined {
  if (channels.length === 0 || !channels.every((channel) => typeof channel === 'number')) return undefined;
  return withoutNoise(channels.reduce((sum, channel) => sum + channel, 0));
}
