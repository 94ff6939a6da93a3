import { z } from 'zod';
import type { Site } from '../config/site.ts';
import { hundredths } from '../core/arithmetic.ts';
import { QUARTER_MS, quarterMeans } from '../report/sources.ts';
import type { Store } from '../store/store.ts';
import { ORCHESTRATOR } from './lease.ts';
import type { Kept } from './request.ts';

/** Of the clock's quarter hours that lie wholly within a request, and are over. */
export const outcomeSchema = z.object({
  peak_kw: z.number().nullable().describe('the highest mean of a quarter hour'),
  minutes_over: z.number().nullable().describe('in quarter hours whose mean was above the cap'),
  minutes_unmeasured: z.number(),
});
export type Outcome = z.output<typeof outcomeSchema>;

/** What the meter showed during requests that began at `since` or later. */
export async function outcomes(
  store: Pick<Store, 'readAggregates'>,
  site: Site,
  since: number,
  wall: number,
): Promise<(request: Kept) => Outcome> {
  const { meter } = site.demand;
  const means = meter ? await quarterMeans(store, site, meter.point, since) : new Map<number, number>();
  return ({ from, to, capKw, fleet, writer }) => {
    if (fleet) return { peak_kw: null, minutes_over: null, minutes_unmeasured: 0 };
    // Of an orchestrator's cap, only the last value is kept.
    const isFixed = capKw !== undefined && writer !== ORCHESTRATOR.writer;
    const first = Math.ceil(from / QUARTER_MS);
    const length = Math.max(0, Math.floor(Math.min(to, wall) / QUARTER_MS) - first);
    const known = Array.from({ length }, (_, index) => means.get((first + index) * QUARTER_MS) ?? [])
      .flat()
      .map((value) => value * (meter?.kwPerUnit ?? 1));
    const isMeasured = known.length > 0;
    return {
      peak_kw: isMeasured ? hundredths(Math.max(...known)) : null,
      minutes_over: isMeasured && isFixed ? 15 * known.filter((kw) => kw > capKw).length : null,
      minutes_unmeasured: 15 * (length - known.length),
    };
  };
}
