import type { Operations } from '../api/operations.ts';
import { DAY, HOUR, MINUTE } from '../core/duration.ts';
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
  const isWanted = ({ time }: DecisionRecord): boolean => before === undefined || time < before;
  let found: DecisionRecord[] = [];
  for (const reach of REACHES) {
    const since = reach + (end === undefined ? 0 : operations.now() - Date.parse(end));
    found = [];
    for (let after: string | null | undefined; after !== null; ) {
      const { items, next } = await operations.decisions(id, { since, after });
      found = [...found, ...items.filter(isWanted)].slice(-PER_PAGE - 1);
      after = items.every(isWanted) ? next : null;
    }
    if (found.length > PER_PAGE) break;
  }
  return { decisions: found.slice(-PER_PAGE).reverse(), has_older: found.length > PER_PAGE };
}
