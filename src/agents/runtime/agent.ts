import type { z } from 'zod';
import type { Zone } from '../../building/zone.ts';
import type { Decision } from '../../core/events.ts';
import type { Model } from '../../core/model.ts';
import type { PointId } from '../../core/point.ts';
import type { Finding, Latitude, Write } from '../../core/proposal.ts';
import type { Snapshot } from '../../core/sample.ts';
import type { Schedule } from '../../core/schedule.ts';
import type { Problem } from '../../core/suggest.ts';
import type { Tariff } from '../../core/tariff.ts';
import type { Services } from './services.ts';

/** What an agent may know of the site file. */
export type SiteFacts = {
  timezone: string;
  zones: ReadonlyMap<string, Zone>;
  schedules: ReadonlyMap<string, Schedule>;
  interlocks: readonly { low: PointId; high: PointId; min: number }[];
  tariff?: Tariff | undefined;
  models: ReadonlyMap<string, unknown>;
};

export type RunContext<State> = {
  /** The agent's inputs as they stood when the run began. */
  snapshot: Snapshot;
  /** Undefined on the first run ever. */
  state: State | undefined;
  model: Model | undefined;
  services: Services;
  latitude(point: PointId): Latitude | undefined;
  /** Why the envelope would refuse these writes now; nothing where it would not. */
  objections(writes: Write[]): Finding[];
  /** Stages writes, which are submitted together once the run has succeeded. */
  propose(writes: Write[], reason: string): void;
};

export type RunResult<State> = {
  state: State;
  decision?: Omit<Decision, 'agent' | 'time'>;
  /** What kept it from doing all of its job. */
  problem?: string;
};

/** One configured agent. It acts only by proposing. */
export type Agent<State = unknown> = {
  inputs: PointId[];
  outputs: PointId[];
  /** The name of the model that it asks. */
  model?: string;
  stateSchema: z.ZodType<State>;
  run(context: RunContext<State>): Promise<RunResult<State>>;
};

export type AgentType<Config = unknown> = {
  configSchema: z.ZodType<Config>;
  /** Paths start inside `config`. `create` is called only where there are none. */
  problems(config: Config, site: SiteFacts): Problem[];
  create(config: Config, site: SiteFacts): Agent;
};
