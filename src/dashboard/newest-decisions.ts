import type { Operations } from '../api/operations.ts';
import { DAY, HOUR, MINUTE } from '../core/duration.ts';
import { itemsOf } from '../core/paging.ts';
import type { DecisionRecord } from '../store/decisions.ts';

const PER_PAGE = 20;
const REACHES = [MINUTE, 30 * MINUTE, 6 * HOUR, 2 * DAY, 30 * DAY, 3650 * DAY];

export type DecisionPage = { decisions: DecisionRecord[]; has_older: boolean };

/** Newest first. The store reads only forwards, so this reaches ever further back until it has a page. */
export async function newestDecisions(
  operations: Operations,
  { id, before }: { id: string; before?: string },
): Promise<DecisionPage> {
  const end = before ?? operations.runtime.get(id).memory.saved.last_decision?.time;
  let found: DecisionRecord[] = [];
  for (const reach of REACHES) {
    const since = reach + (end === undefined ? 0 : operations.now() - Date.parse(end));
    found = [];
    for await (const decision of itemsOf((after) => operations.decisions(id, { since, after }))) {
      if (before !== undefined && decision.time >= before) break;
      found = [...found.slice(-PER_PAGE), decision];
    }
    if (found.length > PER_PAGE) break;
  }
  return { decisions: found.slice(-PER_PAGE).reverse(), has_older: found.length > PER_PAGE };
}
