import type { Point, PointId } from '../../core/point.ts';
import { goodNumber, goodValue, type Snapshot } from '../../core/sample.ts';
import { type Problem, suggestion } from '../../core/suggest.ts';
import { conversion } from '../../core/units.ts';
import type { SiteNetwork } from '../../grid/network/live.ts';
import type { SiteFacts } from './agent.ts';

/** A point whose value, times `scale` and plus `offset`, is in the unit that was asked for. */
export type Tie = { point: PointId; scale: number; offset?: number };

type Path = Problem['path'];

/** Ties the names in an agent's config to the site, and collects what does not fit. */
export class Ties {
  readonly problems: Problem[] = [];
  readonly #site: SiteFacts;

  constructor(site: SiteFacts) {
    this.#site = site;
  }

  fault(path: Path, message: string): undefined {
    this.problems.push({ path, message });
    return undefined;
  }

  /** With no `unit`, the value is taken as it is. */
  number(id: string | undefined, path: Path, unit?: string): Tie | undefined {
    const found = this.#find(id, path);
    if (!found) return undefined;
    if (found.type !== 'number') return this.fault(path, `${id} is not a number`);
    const factors = unit === undefined ? { scale: 1 } : conversion(found.unit ?? '', unit);
    if (factors) return { point: found.id, ...factors };
    return this.fault(
      path,
      `${id} has ${found.unit ? `the unit ${found.unit}` : 'no unit'}; it needs one like ${unit}`,
    );
  }

  flag(id: string | undefined, path: Path): PointId | undefined {
    if (this.#find(id, path)?.type !== 'string') return id;
    return this.fault(path, `${id} is text, and must be true or false, or 1 or 0`);
  }

  network(id: string | undefined): SiteNetwork | undefined {
    const { networks = new Map<string, SiteNetwork>() } = this.#site;
    if (id === undefined) return undefined;
    return (
      networks.get(id) ?? this.fault(['network_id'], `unknown network "${id}"; ${suggestion(id, networks.keys())}`)
    );
  }

  /** `keys` has one entry, or undefined, for each item of the list at `path`. */
  distinct(keys: (string | undefined)[], path: Path): void {
    for (const [index, key] of keys.entries())
      if (key !== undefined && keys.indexOf(key) < index) this.fault([...path, index], `"${key}" is listed twice`);
  }

  #find(id: string | undefined, path: Path): Point | undefined {
    const { points = new Map<PointId, Point>() } = this.#site;
    if (id === undefined) return undefined;
    return points.get(id) ?? this.fault(path, `unknown point "${id}"; ${suggestion(id, points.keys())}`);
  }
}

/** Undefined where there is no such tie, or no good reading. */
export function measure(snapshot: Snapshot, tie: Tie | undefined): number | undefined {
  const value = tie && goodNumber(snapshot, tie.point);
  return tie && value !== undefined ? value * tie.scale + (tie.offset ?? 0) : undefined;
}

export function isOn(snapshot: Snapshot, point: PointId): boolean | undefined {
  const value = goodValue(snapshot, point);
  return [0, 1, false, true].some((known) => known === value) ? Boolean(value) : undefined;
}
