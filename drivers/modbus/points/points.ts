import { type Conversion, conversion } from '../../../src/core/units.ts';
import type { MapSettings } from '../settings.ts';
import { type Codec, codecFor } from './codec.ts';
import { scaled, withoutNoise } from './decimal.ts';
import { factorAddress, isInteger, type Layout } from './layout.ts';
import type { PointSettings } from './point-settings.ts';
import { widestSunspecPoints } from './sunspec-models.ts';

/** A point whose scale and offset lead from the raw number all the way to its unit. */
export type Point = PointSettings & Layout & { name: string; every: number; codec: Codec };

const SAME_UNIT: Conversion = { scale: 1, offset: 0 };
/** For a number with no fixed step. A float32 of a few hundred degrees holds no more. */
const STEPLESS_DECIMALS = 3;

/** By table of points, and then by the other keys that count. A site may have a thousand devices of one profile. */
const declared = new WeakMap<object, Map<string, readonly Point[]>>();

/** Every point that the site knows of. A SunSpec device's are not yet at their own addresses. */
export function declaredPoints(settings: MapSettings): readonly Point[] {
  const { points, every, ct_ratio, reverse, sunspec } = settings;
  const key = [every, ct_ratio, reverse, sunspec].join();
  const known = declared.get(points) ?? new Map<string, readonly Point[]>();
  const found = known.get(key) ?? pointsOf(settings, { ...(sunspec && widestSunspecPoints(sunspec)), ...points });
  declared.set(points, known.set(key, found));
  return found;
}

/** Folds the device's CT ratio and direction, and each point's change of unit, into the points. */
export function pointsOf({ every, ct_ratio: ratio = 1, reverse }: MapSettings, typed: MapSettings['points']): Point[] {
  return Object.entries(typed).map(([typedName, point]) => {
    const { scale = 1, offset = 0, device_unit: from, unit, directional, counter } = point;
    const gain = (point.ct ? ratio : 1) * (reverse && directional && !counter ? -1 : 1);
    const change = (from !== undefined && unit !== undefined && conversion(from, unit)) || SAME_UNIT;
    const layout = { ...point, ...converted(point, { scale: scale * gain, offset: offset * gain }, change) };
    const name = reverse === 'ct' && directional && counter ? oppositeName(typedName) : typedName;
    return { ...layout, name, every: point.every ?? every, codec: codecFor(layout) };
  });
}

/** Behind a backwards CT, the meter books imports as exports. */
export function oppositeName(name: string): string {
  return name.replace(/import|export/, (word) => (word === 'import' ? 'export' : 'import'));
}

function converted(
  point: PointSettings,
  own: Conversion,
  change: Conversion,
): Pick<Layout, 'scale' | 'offset' | 'decimals'> {
  if (change.scale === 1 && change.offset === 0 && own.scale === point.scale) return own;
  const scale = withoutNoise(own.scale * change.scale);
  const offset = scaled(own.offset, change.scale, change.offset);
  const ends = withoutNoise(change.scale) === Number(change.scale.toPrecision(6));
  if (ends) return { scale, offset };
  // Ninths of a degree never end, so these keep just the places that tell one step from the next: 70 °F is 21.1 °C.
  const hasStep = isInteger(point.type) && factorAddress(point) === undefined;
  const decimals = hasStep ? Math.max(1, Math.ceil(-Math.log10(Math.abs(scale) / 2))) : STEPLESS_DECIMALS;
  return { scale, offset, decimals };
}
