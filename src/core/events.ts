import type { EventEmitter } from 'node:events';
import type { AuditRecord } from './proposal.ts';
import type { Reading } from './sample.ts';

/** What an agent chose in one run, and why. */
export type Decision = {
  agent: string;
  time: string;
  choice: string;
  /** Whether a model picked it, or it had the best score. */
  by: 'model' | 'score';
  /** Why the model did not pick, where one should have. */
  model_problem?: string;
  latency_ms?: number;
  reason: string;
  /** Best first; a lower score is better. */
  candidates: { name: string; score: number }[];
};

export type Events = EventEmitter<{
  reading: [device: string, reading: Reading];
  /** A record in its final state. */
  record: [record: AuditRecord];
  decision: [decision: Decision];
}>;
