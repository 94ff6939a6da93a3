import type { z } from 'zod';
import type { Zone } from '../../building/zone.ts';
import type { Memory, NewMemory, Recall } from '../../core/agent-store.ts';
import type { Decision } from '../../core/decision.ts';
import type { Language, RunEvent } from '../../core/events.ts';
import type { Log } from '../../core/log.ts';
import type { Model } from '../../core/model.ts';
import type { Point, PointId } from '../../core/point.ts';
import type { PoolSettings } from '../../core/pool.ts';
import type { AuditRecord, Caller, Finding, Latitude, Write } from '../../core/proposal.ts';
import type { Snapshot } from '../../core/sample.ts';
import type { Schedule } from '../../core/schedule.ts';
import type { Problem } from '../../core/suggest.ts';
import type { Tariff } from '../../core/tariff.ts';
import type { SiteNetwork } from '../../grid/network/live.ts';
import type { ToolDescription } from '../../tools/registry.ts';
import type { Tool } from '../../tools/tool.ts';
import type { Budget } from './budget.ts';
import type { Services } from './services.ts';

/** What an agent may know of the site file. */
export type SiteFacts = {
  timezone: string;
  zones: ReadonlyMap<string, Zone>;
  schedules: ReadonlyMap<string, Schedule>;
  interlocks: readonly { low: PointId; high: PointId; min: number }[];
  tariff?: Tariff | undefined;
  models: ReadonlyMap<string, unknown>;
  networks?: ReadonlyMap<string, SiteNetwork>;
  points?: ReadonlyMap<PointId, Point>;
};

/** What an agent says of itself, for people and for routers. */
export type AgentCard = { id: string; type: string; description: string; capabilities: string[]; tags: string[] };

/** How a run ended. `records` are the verdicts and outcomes of its proposals. */
export type RunReport = { run_id: string } & (
  | { status: 'succeeded'; answer: string; result: unknown; records: AuditRecord[] }
  | { status: 'failed'; error: string }
);

/** What a run shares with the one that it hands over to. */
type HandOver = { budget?: Budget; conversation?: string };

export type RunRequest = {
  input?: unknown;
  signal?: AbortSignal;
  onEvent?(event: RunEvent): void;
  handOver?: HandOver;
  /** Those whose rights bound this run, the outermost first. The runtime alone sets it. */
  above?: Caller[];
};

/** The runtime alone tells of a run's start, its verdicts and its answer. */
export const AGENT_EVENT_TYPES = ['step_count', 'model_output_thinking', 'parse', 'execution_logs', 'error'] as const;
type AgentEventType = (typeof AGENT_EVENT_TYPES)[number];

export type HookContext = {
  /** Its lines go to the daemon's log, under the agent's name, and to `agent logs`. */
  log: Log;
  /** Aborts at the deadline, and when the agent is paused or stopped. */
  signal: AbortSignal;
};

/** It is of no use once its run has ended. */
export type RunContext<State> = HookContext & {
  /** The points granted to the agent, as they stood when the run began. */
  snapshot: Snapshot;
  points: readonly PointId[];
  /** Undefined on the first run ever. */
  state: State | undefined;
  /** What a run by hand was given, after `inputSchema`. Undefined in any other run. */
  input: unknown;
  handOver: HandOver | undefined;
  /** The language for the `content` of events. */
  language: Language;
  model: Model | undefined;
  services: Services;
  /** Only those that are granted. A call emits `parse` and `execution_logs`, and rejects where the tool fails. */
  tools: { list(): ToolDescription[]; call(name: string, input: unknown): Promise<unknown> };
  /** Only its `members`. Each ends when this run does, and writes only what both it and this agent may. */
  team: { list(): AgentCard[]; run(id: string, request: RunRequest): Promise<RunReport> };
  emit(type: AgentEventType, content: string, data?: unknown): void;
  /** It is kept at once, whether or not the run succeeds. */
  remember(memory: NewMemory): Promise<void>;
  recall(query?: Recall): Promise<Memory[]>;
  /** Once the run has succeeded, its state is also kept under this name. */
  checkpoint(name: string): void;
  unitOf(point: PointId): string | undefined;
  latitude(point: PointId): Latitude | undefined;
  /** Why the envelope would refuse these writes now; nothing where it would not. */
  objections(writes: Write[], holdMs?: number): Finding[];
  /** Stages writes, which are submitted together once the run has succeeded. */
  propose(writes: Write[], reason: string, holdMs?: number): void;
};

export type RunResult<State> = {
  state: State;
  decision?: Omit<Decision, 'agent' | 'time'>;
  /** What kept it from doing all of its job. */
  problem?: string;
  /** JSON, for whoever waits for the run. */
  result?: unknown;
  /** The `final_answer` in words. Without it, the result or the decision is shown. */
  answer?: string;
  /** Its job is over: the agent is `completed`. */
  done?: boolean;
};

export const HOOKS = ['init', 'pause', 'resume', 'stop'] as const;
export type Hook = (typeof HOOKS)[number];

/** One configured agent. It acts only by proposing. */
export type Agent<State = unknown> = Partial<Record<Hook, (context: HookContext) => unknown>> & {
  /** A first run waits for these to be good. */
  inputs: PointId[];
  outputs: PointId[];
  /** The name of the model that it asks. */
  model?: string;
  /** Tools that its config names. They are granted beside those of its entry. */
  tools?: string[];
  /** Tools that it brings, and that no other agent sees. */
  ownTools?: Tool[];
  /** The ids of the agents that it may run. `*` stands for all. */
  members?: string[];
  /** Runs by hand go to a pool of instances, which share its state: the last to finish wins. */
  pool?: PoolSettings;
  /** Its input can dictate a write, which then needs the caller's rights too. */
  takesOrders?: boolean;
  /** These four hold where its entry says nothing else. */
  everyMs?: number;
  onChange?: PointId[];
  trigger?: 'once' | 'manual';
  deadlineMs?: number;
  stateSchema: z.ZodType<State>;
  inputSchema?: z.ZodType;
  run(context: RunContext<State>): Promise<RunResult<State>>;
  /** The site alarms that its saved state calls for: a message for each name. Each step asks, so it must be quick. */
  alarms?(state: State): Iterable<[name: string, message: string]>;
  /** Hears how each run ended, once its writes have settled. It must not throw. */
  onReport?(report: RunReport): void;
};

export type AgentType<Config = unknown> = {
  description?: string;
  version?: string;
  capabilities?: string[];
  configSchema: z.ZodType<Config>;
  /** Paths start inside `config`. `create` is called only where there are none. */
  problems(config: Config, site: SiteFacts): Problem[];
  create(config: Config, site: SiteFacts): Agent;
};

/** An agent with its settings and its grants. */
export type AgentEntry = AgentCard & {
  version?: string;
  /** `agent:<id>` from the site file, and `api:<id>` from anywhere else. */
  writer: string;
  everyMs?: number;
  onChange: PointId[];
  trigger?: 'once' | 'manual';
  deadlineMs?: number;
  tools: string[];
  readable: PointId[];
  agent: Agent;
};
