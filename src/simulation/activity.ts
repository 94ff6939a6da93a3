import type { Events } from '../core/events.ts';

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

export const NO_ACTIVITY: Readonly<Activity> = {
  decisions: 0,
  model_decisions: 0,
  model_failures: 0,
  clamped: 0,
  rejected: 0,
  fallbacks: 0,
};

export type Watch = { counts: Activity; lastModelProblem?: string };

/** Counts what the daemon does, as it happens. */
export function watchActivity(events: Events): Watch {
  const counts = { ...NO_ACTIVITY };
  const watch: Watch = { counts };
  events.on('decision', ({ by, model_problem }) => {
    counts.decisions++;
    if (by === 'model') counts.model_decisions++;
    if (model_problem === undefined) return;
    counts.model_failures++;
    watch.lastModelProblem = model_problem;
  });
  events.on('record', ({ cause, verdict }) => {
    if (cause === 'fallback') counts.fallbacks++;
    if (cause === 'request' && (verdict === 'clamped' || verdict === 'rejected')) counts[verdict]++;
  });
  return watch;
}
