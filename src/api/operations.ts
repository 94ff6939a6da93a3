import { z } from 'zod';
import type { Runtime } from '../agents/runtime/runtime.ts';
import type { AskDesk } from '../ask/desk.ts';
import type { Site } from '../config/site.ts';
import { isoTime } from '../core/clock.ts';
import type { Decision, RunFacts } from '../core/decision.ts';
import { HOUR } from '../core/duration.ts';
import { NotFound } from '../core/errors.ts';
import { matchPoints } from '../core/match-points.ts';
import { asTypedFor, type Point, type PointId } from '../core/point.ts';
import type { AuditRecord, Caller, Submission } from '../core/proposal.ts';
import { duration, durationWithin } from '../core/schema.ts';
import { suggestion } from '../core/suggest.ts';
import type { DemandDesk } from '../demand/desk.ts';
import type { AliasView } from '../inference/models.ts';
import type { FaultWatch } from '../lifecycle/faults.ts';
import type { Probes } from '../lifecycle/fieldbus.ts';
import type { Notebook } from '../notes/notebook.ts';
import { buildReport } from '../report/report.ts';
import type { Report } from '../report/shape.ts';
import { isPeriod, PERIOD_HINT } from '../store/calendar.ts';
import type { DecisionRecord } from '../store/decisions.ts';
import type { Aggregate, HistorySample } from '../store/history.ts';
import type { Page, Range } from '../store/page.ts';
import type { Store } from '../store/store.ts';
import { explain } from './explain.ts';
import { agentView, health, pointView, status } from './status.ts';
import { Supervision, type SupervisionParts } from './supervision.ts';
import type { AgentDetail, AgentView, Explanation, Health, PointView, Reloaded, Status } from './views.ts';

export const commandSchema = z.strictObject({
  id: z.string().min(1).max(100).optional(),
  writes: z
    .array(
      z.strictObject({
        point: z.string().max(200),
        value: z.union(
          [z.number(), z.boolean(), z.string().max(1000), z.null()],
          'expected a number, true, false or text',
        ),
      }),
    )
    .min(1)
    .max(100),
  for: durationWithin('1s', '366d').optional(),
  reason: z.string().max(500).default(''),
  ramp: z.boolean().optional(),
  dry_run: z.boolean().default(false),
});

export const rangeSchema = z.object({
  since: duration.default(HOUR),
  after: z
    .string()
    .regex(/^-?\d+:\d+$/)
    .optional(),
});
export const historySchema = rangeSchema.extend({ every: duration.refine(isPeriod, PERIOD_HINT).optional() });
type RangeQuery = z.output<typeof rangeSchema>;

export type OperationParts = SupervisionParts & {
  store: Pick<
    Store,
    | 'flush'
    | 'readAggregates'
    | 'readHistory'
    | 'readAudit'
    | 'readRecord'
    | 'readLastRecords'
    | 'readDecisions'
    | 'readBareDecisions'
  >;
  reload(caller: Caller): Promise<Reloaded>;
  notes: Notebook;
  openAsk(operations: Operations): AskDesk;
  demand: DemandDesk;
  faults: FaultWatch;
  runtime: Runtime;
  step(): void;
  newId(): string;
  dryRun(submission: Submission): AuditRecord;
  release(point: PointId, caller: Caller): Promise<AuditRecord>;
};

/** All that can be asked of a running daemon. Every interface is a thin layer on these. */
export class Operations {
  readonly probes: Probes;
  readonly runtime: Runtime;
  readonly notes: Notebook;
  readonly ask: AskDesk;
  readonly demand: DemandDesk;
  readonly faults: FaultWatch;
  readonly supervision: Supervision;
  readonly #daemon: OperationParts;
  readonly #underWay = new Map<string, Promise<AuditRecord>>();

  constructor(daemon: OperationParts) {
    this.#daemon = daemon;
    this.supervision = new Supervision(daemon);
    this.notes = daemon.notes;
    this.ask = daemon.openAsk(this);
    this.demand = daemon.demand;
    this.faults = daemon.faults;
    this.probes = daemon.fieldbus;
    this.runtime = daemon.runtime;
  }

  models(): AliasView[] {
    return this.#daemon.models();
  }

  site(): Site {
    return this.#daemon.site();
  }

  /** The wall time, by the daemon's clock. */
  now(): number {
    return this.#daemon.situation().snapshot.now.wall;
  }

  health(): Health {
    return health(this.#daemon);
  }

  status(): Status {
    return status(this.#daemon);
  }

  points(glob?: string): PointView[] {
    const { policy, snapshot } = this.#daemon.situation();
    return matchPoints(policy.points, glob).map((point) => pointView(point, snapshot));
  }

  point(id: PointId): PointView {
    return pointView(this.#point(id), this.#daemon.situation().snapshot);
  }

  /** The points whose limits list a writer. */
  writable(writer: string): PointId[] {
    const { limits } = this.#daemon.situation().policy;
    return [...limits].flatMap(([point, { writers }]) => (writers.includes(writer) ? point : []));
  }

  async history(point: PointId, query: z.output<typeof historySchema>): Promise<Page<HistorySample | Aggregate>> {
    const { store, site } = this.#daemon;
    const range = this.#range(query);
    const page = query.every
      ? await store.readAggregates(point, range, { everyMs: query.every, timezone: site().timezone })
      : await store.readHistory(point, range);
    return this.#about<HistorySample | Aggregate>(point, query, page);
  }

  flush(): Promise<void> {
    return this.#daemon.store.flush();
  }

  async audit(point: PointId | undefined, query: RangeQuery): Promise<Page<AuditRecord>> {
    const page = await this.#daemon.store.readAudit(point, this.#range(query));
    return point === undefined ? page : this.#about(point, query, page);
  }

  /** It is wanted most when things are broken, so it does without the audit trail where it must. */
  async explain(id: PointId): Promise<Explanation> {
    const point = this.#point(id);
    return explain(this.#daemon, point, await this.#daemon.store.readLastRecords(id).catch(() => ({})));
  }

  /** A repeated id gets the first result, and writes nothing. Nothing of it is sent after the wall time `expires`. */
  async command(command: z.output<typeof commandSchema>, caller: Caller, expires?: number): Promise<AuditRecord> {
    const { store, submit, dryRun, newId, situation } = this.#daemon;
    const { policy, snapshot } = situation();
    const { points } = policy;
    const { id = newId(), reason } = command;
    const expiresAt = expires === undefined ? undefined : expires - snapshot.now.wall + snapshot.now.mono;
    const writes = command.writes.map(({ point, value }) => ({ point, value: asTyped(points.get(point), value) }));
    const submission = { ...caller, id, writes, reason, holdMs: command.for, isRamp: command.ramp, expiresAt };
    if (command.dry_run) return dryRun(submission);
    if (command.id === undefined) return submit(submission);
    const result = this.#underWay.get(id) ?? store.readRecord(id).then((earlier) => earlier ?? submit(submission));
    this.#underWay.set(id, result);
    return result.finally(() => this.#underWay.delete(id));
  }

  release(point: PointId, caller: Caller): Promise<AuditRecord> {
    return this.#daemon.release(this.#point(point).id, caller);
  }

  reload(caller: Caller): Promise<Reloaded> {
    return this.#daemon.reload(caller);
  }

  /** Starts what is due, without waiting for the next tick. */
  step(): void {
    this.#daemon.step();
  }

  agents(): AgentView[] {
    return this.#daemon.agents().map(agentView);
  }

  async agent(id: string): Promise<AgentDetail> {
    const runner = this.runtime.get(id);
    const checkpoints = (await runner.memory.checkpoints()).map(({ name, saved_at }) => ({
      name,
      time: isoTime(saved_at),
    }));
    const { version = null, tools, readable: points } = runner.entry;
    const { memory, instances } = runner;
    return { ...agentView(runner), version, tools, points, state: memory.saved.state ?? null, checkpoints, instances };
  }

  /** An agent that is gone still has its past. */
  async decisions(id: string, query: RangeQuery): Promise<Page<DecisionRecord>> {
    const page = await this.#daemon.store.readDecisions(id, this.#range(query));
    if (page.items.length === 0 && query.after === undefined) this.runtime.get(id);
    return page;
  }

  /** Without their verdicts, and so cheaper. */
  bareDecisions(id: string, query: RangeQuery): Promise<Page<Decision & RunFacts>> {
    return this.#daemon.store.readBareDecisions(id, this.#range(query));
  }

  async report(sinceMs: number): Promise<Report> {
    const { store, site, simulated } = this.#daemon;
    return { ...(await buildReport(store, site(), this.now(), sinceMs)), simulated };
  }

  async checkpoint(id: string, name: string): Promise<AgentDetail> {
    await this.runtime.get(id).memory.checkpoint(name, this.now());
    return this.agent(id);
  }

  async rollback(id: string, name: string): Promise<AgentDetail> {
    await this.runtime.get(id).rollback(name);
    return this.agent(id);
  }

  /** A point that has left the site file still has its past, so its name is checked only where nothing was found. */
  #about<Item>(point: PointId, { after }: RangeQuery, page: Page<Item>): Page<Item> {
    if (page.items.length === 0 && page.next === null && after === undefined) this.#point(point);
    return page;
  }

  #range({ since, after }: RangeQuery): Range {
    return { from: this.now() - since, after };
  }

  #point(id: PointId): Point {
    const { points } = this.#daemon.situation().policy;
    const point = points.get(id);
    if (!point) throw new NotFound(`unknown point "${id}"; ${suggestion(id, points.keys())}`);
    return point;
  }
}

/** A command line has only text. What does not read as the point's type stays text, for the envelope to refuse. */
function asTyped(point: Point | undefined, value: unknown): unknown {
  return point && typeof value === 'string' ? asTypedFor(point, value) : value;
}
