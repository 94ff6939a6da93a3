import picomatch from 'picomatch';
import { NotFound } from './errors.ts';
import type { Point, PointId } from './point.ts';
import { suggestion } from './suggest.ts';

/** A device's name stands for all of its points. A glob that matches nothing is an error. */
export function matchPoints(points: ReadonlyMap<PointId, Point>, glob: string | undefined): Point[] {
  const isMatch = picomatch(glob || '*');
  const matches = [...points.values()].filter(({ id, device }) => isMatch(id) || device === glob);
  if (glob && matches.length === 0)
    throw new NotFound(`no point matches "${glob}"; ${suggestion(glob, points.keys())}`);
  return matches;
}
