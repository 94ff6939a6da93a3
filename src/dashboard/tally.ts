// What has gone wrong in a span of time, counted from the audit trail and the agents' decisions.
import type { Operations } from '../api/operations.ts';
import type { AgentLogLine } from '../core/events.ts';
import type { AuditRecord } from '../core/proposal.ts';
import type { Page } from '../store/page.ts';
import type { Span } from './traces.ts';

const MAX_PAGES = 50;
const NEWEST_KEPT = 20;
/** How the model's process and a model server both say that time ran out. */
const TIMEOUT = /^no answer .*within /;

type AgentTally = Record<'decisions' | 'without_model' | 'model_timeouts', number> & {
  id: string;
  slowest_ms: number | null;
};

export type Tally = Record<'requests' | 'refusals' | 'clamps' | 'fallbacks' | 'unconfirmed', number> & {
  /** False where there was too much to count, and the end of the span is left out. */
  is_complete: boolean;
  rules: Record<string, { refusals: number; clamps: number }>;
  /** The newest of the records that were counted as trouble, newest first. */
  records: AuditRecord[];
  agents: AgentTally[];
  warnings: AgentLogLine[];
};

export async function tally(operations: Operations, { span: { sinceMs: since } }: { span: Span }): Promise<Tally> {
  const counts = { requests: 0, refusals: 0, clamps: 0, fallbacks: 0, unconfirmed: 0 };
  const sum: Tally = { ...counts, is_complete: true, rules: {}, records: [], agents: [], warnings: [] };
  async function* all<Item>(read: (after: string | undefined) => Promise<Page<Item>>): AsyncGenerator<Item> {
    let after: string | null | undefined;
    for (let pages = 0; after !== null && pages < MAX_PAGES; pages++) {
      const { items, next }: Page<Item> = await read(after);
      yield* items;
      after = next;
    }
    sum.is_complete &&= after === null;
  }

  for await (const record of all((after) => operations.audit(undefined, { since, after }))) addRecord(sum, record);
  for (const { entry, logbook } of [...operations.runtime.runners]) {
    const own: AgentTally = { id: entry.id, decisions: 0, without_model: 0, model_timeouts: 0, slowest_ms: null };
    for await (const { model_problem, run_ms } of all((after) => operations.bareDecisions(own.id, { since, after }))) {
      own.decisions++;
      if (model_problem !== undefined) own.without_model++;
      if (TIMEOUT.test(model_problem ?? '')) own.model_timeouts++;
      own.slowest_ms = Math.max(own.slowest_ms ?? 0, run_ms);
    }
    sum.agents.push(own);
    sum.warnings.push(...(await logbook.read('warn', NEWEST_KEPT)));
  }
  sum.warnings = sum.warnings
    .filter(({ time }) => Date.parse(time) >= operations.now() - since)
    .sort((a, b) => b.time.localeCompare(a.time))
    .slice(0, NEWEST_KEPT);
  return sum;
}

function addRecord(sum: Tally, record: AuditRecord): void {
  const { cause, verdict, findings, writes } = record;
  const judged = verdict === 'rejected' ? 'refusals' : verdict === 'clamped' ? 'clamps' : undefined;
  const isUnconfirmed = writes.some(({ outcome }) => outcome !== 'confirmed' && outcome !== 'not_sent');
  if (cause === 'request') sum.requests++;
  if (cause === 'fallback') sum.fallbacks++;
  if (isUnconfirmed) sum.unconfirmed++;
  if (judged) {
    sum[judged]++;
    for (const rule of new Set(findings.map((finding) => finding.rule))) {
      sum.rules[rule] ??= { refusals: 0, clamps: 0 };
      sum.rules[rule][judged]++;
    }
  }
  if (judged || isUnconfirmed || cause === 'fallback') sum.records = [record, ...sum.records.slice(0, NEWEST_KEPT - 1)];
}
