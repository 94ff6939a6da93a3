import type { Decision } from '../core/decision.ts';
import type { Events } from '../core/events.ts';
import type { AuditRecord } from '../core/proposal.ts';

export type Activity = {
  /** Runs of the agent that ended in a choice. */
  decisions: number;
  /** Those that the model made. It is not asked where there is only one candidate. */
  model_decisions: number;
  /** Those that the model was asked for and did not make. */
  model_failures: number;
  clamped: number;
  rejected: number;
  fallbacks: number;
};

const NO_ACTIVITY: Readonly<Activity> = {
  decisions: 0,
  model_decisions: 0,
  model_failures: 0,
  clamped: 0,
  rejected: 0,
  fallbacks: 0,
};

/** The lists hold the last few, oldest first. The store has them all. */
export type Watch = {
  counts: Activity;
  decisions: Pick<Decision, 'time' | 'choice' | 'by' | 'reason' | 'model_problem'>[];
  /** Clamps, refusals and fallbacks. */
  interventions: AuditRecord[];
  lastModelProblem?: string;
};

const LAST_FEW = 20;

export function newWatch(): Watch {
  return { counts: { ...NO_ACTIVITY }, decisions: [], interventions: [] };
}

function append<Item>(list: Item[], item: Item): void {
  if (list.push(item) > LAST_FEW) list.shift();
}

function kindOf({ cause, verdict }: AuditRecord): keyof Activity | undefined {
  if (cause === 'fallback') return 'fallbacks';
  return cause === 'request' && (verdict === 'clamped' || verdict === 'rejected') ? verdict : undefined;
}

/** Notes what the daemon does, as it happens. */
export function watchActivity(events: Events, watch: Watch): void {
  const { counts } = watch;
  events.on('decision', ({ time, choice, by, reason, model_problem }) => {
    counts.decisions++;
    append(watch.decisions, { time, choice, by, reason, model_problem });
    if (by === 'model') counts.model_decisions++;
    if (model_problem === undefined) return;
    counts.model_failures++;
    watch.lastModelProblem = model_problem;
  });
  events.on('record', (record) => {
    const kind = kindOf(record);
    if (!kind) return;
    counts[kind]++;
    append(watch.interventions, record);
  });
}
