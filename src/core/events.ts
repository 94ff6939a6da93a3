import type { EventEmitter } from 'node:events';
import type { Decision, RunFacts } from './decision.ts';
import type { LogLevel } from './log.ts';
import type { AuditRecord } from './proposal.ts';
import type { Reading } from './sample.ts';

export const RUN_EVENT_TYPES = [
  'agent_new_run',
  'step_count',
  'model_output_thinking',
  'parse',
  'execution_logs',
  'verdict',
  'final_answer',
  'error',
] as const;

/** One thing that happened in a run. `content` is for people, and `data` says the same to programs. */
export type RunEvent = {
  type: (typeof RUN_EVENT_TYPES)[number];
  content: string;
  agent_name: string;
  run_id: string;
  time: string;
  data?: unknown;
};

export type AgentLogLine = { time: string; level: LogLevel; agent_id: string; message: string };

export const LANGUAGES = ['en', 'zh'] as const;
export type Language = (typeof LANGUAGES)[number];

/** It is listed until it has both ended and been acknowledged. This is a stored format, and a public one. */
export type Alarm = { id: string; message: string; since: string; active: boolean; acknowledged_by: string | null };

export type Events = EventEmitter<{
  reading: [device: string, reading: Reading];
  /** A record in its final state. */
  record: [record: AuditRecord];
  decision: [decision: Decision, facts: RunFacts];
  /** One that has been raised, ended or acknowledged. */
  alarm: [alarm: Alarm];
  run: [event: RunEvent];
  agent_log: [line: AgentLogLine];
}>;
