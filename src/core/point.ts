/** `<device>.<point>` */
export type PointId = string;

export type Value = number | boolean | string;

/** What a driver knows of one of its points. */
export type PointSpec = {
  type: 'number' | 'boolean' | 'string';
  unit?: string;
  writable: boolean;
  /** A reading older than this is stale. */
  maxAgeMs: number;
  /**
   * The number that the device would hold, and read back, after a write of this one; undefined where it cannot hold
   * it. Absent where the device takes any number as it is.
   */
  nearest?: (value: number) => number | undefined;
  /** The only texts that it holds, where it is an enumeration. */
  values?: readonly string[];
  /** The URL of the exchange, where it is a market's bid. */
  exchange?: string;
  /** Set for a total that only rises. The driver reports it as the device has it; `modulus` is where that wraps. */
  counter?: { modulus?: number };
};

export type Point = PointSpec & {
  id: PointId;
  device: string;
  name: string;
  /** Where and how it is read, for a counter or a writable point. When this changes, it is another point. */
  source?: string;
};

/** Numbers that differ by less than this differ only by floating-point noise. */
export const EPSILON = 1e-9;

export function sameValue(a: Value | undefined, b: Value | undefined): boolean {
  if (typeof a === 'number' && typeof b === 'number') return Math.abs(a - b) <= EPSILON;
  return a !== undefined && a === b;
}

const DIGITS = 12;
const SYMBOLS = new Map([
  ['degC', '°C'],
  ['degF', '°F'],
]);

/** A value as people read it, such as `21.5 °C`. */
export function formatValue(value: Value, unit?: string | null): string {
  if (typeof value === 'string') return JSON.stringify(value);
  const plain = String(value);
  // `toPrecision` is slow, and most values have no digit for it to drop.
  const shown = plain.length > DIGITS ? String(Number(Number(value).toPrecision(DIGITS))) : plain;
  return unit ? `${shown} ${SYMBOLS.get(unit) ?? unit}` : shown;
}

/** A plain decimal. `Number` would also take an empty text for zero. */
export function parseNumber(text: string): number | undefined {
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text.trim()) ? Number(text) : undefined;
}

export function parseBoolean(text: string): boolean | undefined {
  const word = text.trim().toLowerCase();
  if (['true', 'on', 'yes', '1'].includes(word)) return true;
  return ['false', 'off', 'no', '0'].includes(word) ? false : undefined;
}

/** `off` for a relay, or `"21"` for a number. */
export function asTypedFor({ type }: Pick<Point, 'type'>, value: Value): Value {
  if (type === 'string') return String(value);
  return (type === 'boolean' ? parseBoolean(String(value)) : parseNumber(String(value))) ?? value;
}
