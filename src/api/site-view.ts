import type { SiteFacts } from '../agents/runtime/agent.ts';
import type { Clock } from '../core/clock.ts';
import { InvalidInput } from '../core/errors.ts';
import { itemsOf } from '../core/paging.ts';
import { isPeriod, PERIOD_HINT } from '../store/calendar.ts';
import type { Aggregate, HistorySample } from '../store/history.ts';
import type { Page } from '../store/page.ts';
import type { SiteView } from '../tools/site-view.ts';
import type { Operations } from './operations.ts';

const MAX_ITEMS = 100_000;

/** Those of the operations that only look, for tools. */
export function siteView(operations: Operations, facts: () => SiteFacts, clock: Clock): SiteView {
  return {
    facts,
    now: () => clock.now(),
    points: (glob) => operations.points(glob),
    history: (point, since) =>
      whole((after) => operations.history(point, { since, after })) as Promise<HistorySample[]>,
    async aggregates(point, since, every) {
      if (!isPeriod(every)) throw new InvalidInput(`every: ${PERIOD_HINT}`);
      return (await whole((after) => operations.history(point, { since, every, after }))) as Aggregate[];
    },
    audit: (point, since) => whole((after) => operations.audit(point, { since, after })),
    status: () => operations.status(),
    explain: (point) => operations.explain(point),
  };
}

export async function whole<Item>(read: (after: string | undefined) => Promise<Page<Item>>): Promise<Item[]> {
  const all: Item[] = [];
  for await (const item of itemsOf(read)) {
    all.push(item);
    if (all.length > MAX_ITEMS) throw new InvalidInput('that is over 100,000 items; ask for a shorter time');
  }
  return all;
}
