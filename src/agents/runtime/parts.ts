import type { AgentStore } from '../../core/agent-store.ts';
import type { Clock, Instant } from '../../core/clock.ts';
import type { Events, Language } from '../../core/events.ts';
import type { Log } from '../../core/log.ts';
import type { Model } from '../../core/model.ts';
import type { PointId } from '../../core/point.ts';
import type { AuditRecord, Caller, Latitude, Submission } from '../../core/proposal.ts';
import type { Snapshot } from '../../core/sample.ts';
import type { ToolRegistry } from '../../tools/registry.ts';
import type { SiteView } from '../../tools/site-view.ts';
import type { AgentCard, RunReport, RunRequest } from './agent.ts';
import type { Journal } from './journal.ts';
import type { Services } from './services.ts';

/** The narrow view of control that agents get. */
export type Plant = {
  freeze(now: Instant, points: readonly PointId[]): Snapshot;
  isBusy(point: PointId): boolean;
  latitude(point: PointId): Latitude | undefined;
  dryRun(submission: Submission): AuditRecord;
  submit(submission: Submission): Promise<AuditRecord>;
  /** Ends all of a writer's leases, and its requests that wait for approval. */
  dismiss(writer: string, why: string): void;
};

/** The host's own time. Deadlines go by it, since a model is no faster where the site's clock is. */
export type HostTime = Clock & { after(ms: number, act: () => void): () => void };

export type RuntimeParts = {
  plant: Plant;
  store: AgentStore;
  clock: Clock;
  host: HostTime;
  log: Log;
  events: Events;
  newId(): string;
  model(name: string | undefined): (Model & { timeoutMs: number; warm(): void }) | undefined;
};

/** What the runtime shares among its agents. */
export type Shared = {
  tools: ToolRegistry;
  journal: Journal;
  site: SiteView | undefined;
  services: Services;
  language: Language;
  others(): {
    entry: AgentCard & { writer: string };
    trigger(caller: Caller, request: RunRequest): Promise<RunReport>;
  }[];
};

export type RunnerParts = RuntimeParts & { shared: Shared };
