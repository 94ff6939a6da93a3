import { conversion } from '../../src/core/units.ts';
import type { PointSettings } from './settings.ts';

/** Past these, the digits of a double's arithmetic are noise. */
const RELIABLE_DIGITS = 15;
/** Where an offset nearly cancels a value, as 32 °F does, the noise is that of the offset. */
const DECIMALS_AFTER_OFFSET = 11;

export function isScaled({ scale, device_unit }: PointSettings): boolean {
  return scale !== undefined || device_unit !== undefined;
}

/** What a point reads when the device says `raw`. Undefined where that is no finite number. */
export function fromDevice(raw: number, point: PointSettings): number | undefined {
  if (!isScaled(point)) return finite(raw);
  const { scale, offset } = line(point);
  return finite(withoutNoise(raw * scale + offset, offset));
}

export function toDevice(value: number, point: PointSettings): number | undefined {
  if (!isScaled(point)) return finite(value);
  const { scale, offset } = line(point);
  return finite(withoutNoise((value - offset) / scale, offset));
}

/** What a point reads once the device repeats a command for `value`. */
export function nearest(value: number, point: PointSettings): number | undefined {
  const raw = toDevice(value, point);
  return raw === undefined ? undefined : fromDevice(raw, point);
}

export function withoutNoise(value: number, offset = 0): number {
  return Number((offset === 0 ? value : Number(value.toFixed(DECIMALS_AFTER_OFFSET))).toPrecision(RELIABLE_DIGITS));
}

function line({ scale = 1, device_unit, unit }: PointSettings): { scale: number; offset: number } {
  const converted = device_unit && unit ? conversion(device_unit, unit) : undefined;
  return { scale: scale * (converted?.scale ?? 1), offset: converted?.offset ?? 0 };
}

function finite(value: number): number | undefined {
  return Number.isFinite(value) ? value : undefined;
}
