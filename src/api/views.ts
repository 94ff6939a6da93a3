// What the operations return. These shapes are public: `--json` prints them.

import type { AgentStatus } from '../agents/runtime/runner.ts';
import type { Decision } from '../core/decision.ts';
import type { Alarm } from '../core/events.ts';
import type { Value } from '../core/point.ts';
import type { InstanceHealth } from '../core/pool.ts';
import type { AuditRecord, Mode } from '../core/proposal.ts';
import type { ReadFault, Sample } from '../core/sample.ts';
import type { RequestView } from '../demand/request.ts';
import type { AliasView } from '../inference/models.ts';

export type PointView = {
  id: string;
  value: Value | null;
  unit: string | null;
  quality: Sample['quality'];
  reason?: ReadFault;
  /** Null for a point that has not been heard from. */
  time: string | null;
};

export type Health = { status: 'ok' } | { status: 'degraded' | 'failing'; problems: string[] };

export type DeviceView = {
  id: string;
  driver: string;
  state: 'waiting' | 'up' | 'down';
  problem: string | null;
  points: number;
  good_points: number;
  last_good: string | null;
  /** Failed requests or unreadable messages since it was opened. */
  errors: number | null;
  latency_ms: number | null;
};

export type LeaseView = {
  point: string;
  value: Value;
  unit: string | null;
  writer: string;
  /** False while a stronger writer holds the point. */
  in_force: boolean;
  expires: string;
  reason: string;
};

export type OwedView = { point: string; value: Value | null; reason: string; obstacle: string | null };

export type AgentView = {
  agent_id: string;
  type: string;
  status: AgentStatus;
  started_at: string;
  writer: string;
  description: string;
  capabilities: string[];
  tags: string[];
  problem: string | null;
  runs: number;
  last_decision: Decision | null;
};

export type AgentDetail = AgentView & {
  version: string | null;
  tools: string[];
  points: string[];
  state: unknown;
  checkpoints: { name: string; time: string }[];
  instances: InstanceHealth[];
};

export type Status = {
  site: string;
  mode: Mode;
  halted: boolean;
  simulated: boolean;
  time: string;
  uptime_s: number;
  pid: number;
  health: Health;
  devices: DeviceView[];
  buses: { name: string; load_percent: number }[];
  /** Messages that wait to be sent to SCADA. */
  backlog: number;
  /** The caps and events in force. */
  demand: RequestView[];
  leases: LeaseView[];
  owed: OwedView[];
  pending: AuditRecord[];
  alarms: Alarm[];
  agents: AgentView[];
  models: AliasView[];
};

export type Reloaded = {
  mode: Mode;
  devices: Record<'added' | 'changed' | 'removed', string[]>;
  summary: string;
  warnings: string[];
};

/** `unsaved` says why a restart would end the halt. */
export type Halted = { halted: boolean; unsaved: string | null; owed: OwedView[] };

export type Explanation = PointView & {
  now: string;
  mode: Mode;
  halted: boolean;
  /** As it stands now. `narrowed` names the cases that have narrowed it. */
  limit: {
    kind: string;
    min: number | null;
    max: number | null;
    max_step: number | null;
    values: Value[] | null;
    narrowed: string | null;
    writers: string[];
  } | null;
  leases: LeaseView[];
  fallback: Value | null;
  restores_to: Value | null;
  owed: OwedView | null;
  agents_kept_off_until: string | null;
  pending: AuditRecord[];
  last_write: AuditRecord | null;
  last_refusal: AuditRecord | null;
};
