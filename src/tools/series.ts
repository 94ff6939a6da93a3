// Where a tool's series comes from: the file of --series, or a point's history.
import { IANAZone } from 'luxon';
import { z } from 'zod';
import { InvalidInput } from '../core/errors.ts';
import type { SiteView } from './site-view.ts';
import { NeedsSite, type ToolContext } from './tool.ts';

export const pointInput = z.string().max(200).optional();

export const timezoneInput = z
  .string()
  .refine((zone) => IANAZone.isValidZone(zone), 'expected a time zone such as "Europe/Berlin"')
  .optional();

/** The file, or else the site and the point in it. */
export function sourceOf(
  point: string | undefined,
  { data, site }: ToolContext,
): { file: NonNullable<ToolContext['data']['series']> } | { site: SiteView; point: string } {
  if (data.series && point !== undefined) throw new InvalidInput('give either --series or "point", not both');
  if (data.series) return { file: data.series };
  if (point === undefined) throw new InvalidInput('give --series FILE, or the "point" of a running site');
  if (!site) throw new NeedsSite();
  return { site, point };
}

/** The mean of each period that has ended and has a good sample, by its start. */
export async function meansOf(
  site: SiteView,
  point: string,
  sinceMs: number,
  stepMs: number,
): Promise<Map<number, number>> {
  const { wall } = site.now();
  const means = new Map<number, number>();
  for (const { time, mean } of await site.aggregates(point, sinceMs, stepMs)) {
    const at = Date.parse(time);
    if (mean !== null && at + stepMs <= wall) means.set(at, mean);
  }
  return means;
}

export function unitOf(site: SiteView, point: string): string | null {
  return site.points(point).find(({ id }) => id === point)?.unit ?? null;
}
