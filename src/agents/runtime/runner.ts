import { untilAborted } from '../../core/abort.ts';
import type { Instant } from '../../core/clock.ts';
import { SECOND } from '../../core/duration.ts';
import { Failure, messageOf } from '../../core/errors.ts';
import { excerpt, parseExactly } from '../../core/parse.ts';
import type { InstanceHealth } from '../../core/pool.ts';
import { type Caller, callerName } from '../../core/proposal.ts';
import type { Agent, AgentEntry, Hook, RunReport, RunRequest } from './agent.ts';
import { AgentLog } from './agent-log.ts';
import { Instances } from './instances.ts';
import { Jobs } from './jobs.ts';
import { AgentMemory, type Held } from './memory.ts';
import { type Cause, MESSAGES } from './messages.ts';
import type { RunnerParts } from './parts.ts';
import { deadlineOf, Run, type Success } from './run.ts';
import { type Phase, Standing } from './standing.ts';
import { Timing } from './timing.ts';

/** An operator, or systemd, is waiting for these. */
const LEAVING_HOOK_MS = 2 * SECOND;

export type AgentStatus = Phase | Held;

/** One agent's life: its states, its hooks, and its runs, of which there is one at a time. */
export class AgentRunner {
  entry: AgentEntry;
  /** The wall time of its last start. */
  startedAt: number;
  readonly memory: AgentMemory;
  readonly logbook: AgentLog;
  readonly #parts: RunnerParts;
  readonly #jobs: Jobs;
  readonly #standing: Standing;
  #timing: Timing;
  /** The instance whose `init` has succeeded, and whose `stop` is still to come. */
  #started: Agent | undefined;
  readonly #isInstance: boolean;
  #instances: Instances | undefined;
  #isRetired = false;

  /** An instance of a pool has the memory and the log of its `owner`. */
  constructor(entry: AgentEntry, parts: RunnerParts, owner?: AgentRunner) {
    this.#isInstance = owner !== undefined;
    this.entry = entry;
    this.#parts = parts;
    this.#jobs = new Jobs(parts.host);
    this.memory = owner?.memory ?? new AgentMemory(entry.writer, entry.agent.stateSchema, parts.store);
    this.logbook = owner?.logbook ?? new AgentLog(entry, parts);
    this.#standing = new Standing(this.logbook.log, parts.clock);
    this.#timing = new Timing(entry, parts.plant, parts.clock.now());
    this.startedAt = parts.clock.now().wall;
  }

  get status(): AgentStatus {
    return this.memory.held ?? (this.instances.some(({ in_use }) => in_use > 0) ? 'running' : this.#standing.phase);
  }

  get problem(): string | undefined {
    return this.#standing.problem;
  }

  get fault(): string | undefined {
    return this.#standing.fault;
  }

  get instances(): InstanceHealth[] {
    return this.#instances?.health() ?? [];
  }

  /** Takes new settings, and runs with them as soon as its inputs are good. */
  adopt(entry: AgentEntry): void {
    this.entry = entry;
    this.memory.schema = entry.agent.stateSchema;
    this.#afresh();
    void this.#closePool();
  }

  /** Starts what is due. The promise never rejects. */
  step(now: Instant): Promise<unknown> | undefined {
    this.#openPool();
    if (this.memory.held || !this.#jobs.isIdle || !this.#standing.mayTry(now.mono)) return undefined;
    const starting = this.#start();
    if (starting) return starting;
    const cause = this.#timing.take(now, this.#standing.isFailing);
    if (!cause) return undefined;
    const run = new Run(this, this.#parts, {});
    const running = this.#run(run, cause);
    void run.report(running);
    return running.catch(() => undefined);
  }

  /** A run by hand. It rejects only where it cannot begin, and waits out no back-off. */
  async trigger(caller: Caller, request: RunRequest): Promise<RunReport> {
    const pool = this.#openPool();
    if (pool) return pool.trigger(caller, request);
    const { id, agent } = this.entry;
    const input = agent.inputSchema
      ? parseExactly(agent.inputSchema, request.input, `${id} cannot take this input: `)
      : request.input;
    if (this.#standing.phase !== 'running') await this.#jobs.finished();
    if (!this.memory.held && this.#jobs.isIdle) await this.#start();
    if (this.memory.held) throw new Failure(`${id} is ${this.memory.held}; "agent resume ${id}" starts it again`);
    this.#refuseWhileBusy();
    if (this.#started !== agent || this.#isRetired)
      throw new Failure(`${id} cannot run: ${this.problem ?? 'it has changed'}`);
    request.signal?.throwIfAborted();

    const by = callerName(caller);
    const isOrder = agent.takesOrders && request.input !== undefined;
    const above = request.above ?? (isOrder ? [caller] : []);
    const run = new Run(this, this.#parts, { ...request, input, above });
    const leave = (): void => this.#jobs.cut(this.#say.cutShort.left);
    request.signal?.addEventListener('abort', leave);
    const running = this.#run(run, { kind: 'hand', detail: by });
    const report = await run.report(running.finally(() => request.signal?.removeEventListener('abort', leave)));
    if (report.status === 'succeeded') this.logbook.log.info(`ran for ${by}: ${excerpt(report.answer, 200)}`);
    return report;
  }

  /** Either ends the run under way. A paused agent's leases run out, and a stopped one's end at once. */
  async hold(held: 'paused' | 'stopped', by: string): Promise<void> {
    const { id, writer } = this.entry;
    const before = this.memory.held;
    if (held === 'paused' && before && before !== held) throw new Failure(`${id} is ${before}, so it cannot be paused`);
    this.memory.held = held;
    this.#standing.clear();
    if (before !== held) {
      this.#jobs.cut(this.#say.cutShort[held]);
      void this.#closePool();
      this.logbook.log.info(`${held} by ${by}`);
      if (held === 'stopped') this.#parts.plant.dismiss(writer, `${writer} was stopped`);
      void this.#tell(held === 'stopped' ? 'stop' : 'pause');
    }
    await this.#saveHeld(held);
  }

  async resume(by: string): Promise<void> {
    const before = this.memory.held;
    this.memory.held = undefined;
    if (before || this.#standing.phase === 'error') this.#afresh();
    if (before) this.logbook.log.info(`resumed by ${by}`);
    if (before) void this.#tell('resume');
    await this.#saveHeld('resumed');
  }

  /** It leaves the runtime, and is found as it was when it comes back. */
  async retire(): Promise<void> {
    this.#isRetired = true;
    this.#jobs.cut(this.#say.cutShort.stopped);
    await Promise.all([this.#closePool(), this.#tell('stop')]);
    if (!this.#isInstance && this.memory.isBehind)
      await this.memory.save(this.#parts.clock.now().wall).catch(() => undefined);
  }

  /** It restores the agent's state, and undoes no write. */
  async rollback(checkpoint: string): Promise<void> {
    this.#refuseWhileBusy();
    await this.#jobs.add(this.#deadline(), () => this.memory.rollback(checkpoint, this.#parts.clock.now().wall));
    this.logbook.log.info(`rolled back to "${checkpoint}"`);
  }

  get #say(): (typeof MESSAGES)['en'] {
    return MESSAGES[this.#parts.shared.language];
  }

  #deadline(most = Infinity): { ms: number; missed: string } {
    const ms = Math.min(most, deadlineOf(this.entry, this.#parts));
    return { ms, missed: this.#say.late(ms) };
  }

  #openPool(): Instances | undefined {
    const { id, agent } = this.entry;
    if (!agent.pool || this.#isInstance || this.#isRetired || this.memory.held) return undefined;
    this.#instances ??= new Instances(
      id,
      () => new AgentRunner(this.entry, this.#parts, this),
      agent.pool,
      this.#parts.host,
    );
    return this.#instances;
  }

  async #closePool(): Promise<void> {
    const pool = this.#instances;
    this.#instances = undefined;
    await pool?.close();
  }

  #refuseWhileBusy(): void {
    if (!this.#jobs.isIdle) throw new Failure(`${this.entry.id} is in the middle of a run; try again in a moment`);
  }

  #afresh(): void {
    this.#timing = new Timing(this.entry, this.#parts.plant, this.#parts.clock.now());
    this.#standing.forgive();
  }

  async #saveHeld(how: string): Promise<void> {
    await this.memory.save(this.#parts.clock.now().wall).catch((error) => {
      throw new Failure(`${this.entry.id} is ${how}, but only until a restart: ${messageOf(error)}`);
    });
    if (this.memory.held) await this.#jobs.finished();
  }

  /** Brings the entry's instance into service. There is a promise only where a hook must be waited for. */
  #start(): Promise<unknown> | undefined {
    const { agent } = this.entry;
    if (this.#started === agent || this.#isRetired) return undefined;
    if (this.#started?.stop)
      return this.#tell('stop').then(() => this.#jobs.isIdle && !this.memory.held && this.#start());
    const begin = (): void => {
      this.#started = agent;
      this.#standing.phase = 'ready';
      this.#standing.clear();
      this.startedAt = this.#parts.clock.now().wall;
      if (!this.#isInstance) this.logbook.log.info('started');
    };
    if (!agent.init) return void begin();
    this.#standing.phase = 'initializing';
    return this.#jobs.add(this.#deadline(), (signal) =>
      this.#hook(agent, 'init', signal).then(begin, (error) => this.#standing.fail('it could not start', error)),
    );
  }

  #hook(agent: Agent | undefined, hook: Hook, signal: AbortSignal): Promise<unknown> {
    return untilAborted(signal, () => agent?.[hook]?.({ log: this.logbook.log, signal }));
  }

  /** The change of state has happened, whatever its hook does. */
  #tell(hook: Exclude<Hook, 'init'>): Promise<unknown> {
    return this.#jobs.add(this.#deadline(hook === 'resume' ? Infinity : LEAVING_HOOK_MS), (signal) => {
      const agent = this.#started;
      if (hook === 'stop') this.#started = undefined;
      return this.#hook(agent, hook, signal).catch((error) => {
        this.logbook.log.warn(`its ${hook} hook failed: ${messageOf(error)}`);
      });
    });
  }

  #run(run: Run, cause: Cause): Promise<Success> {
    return this.#jobs.add(this.#deadline(), async (signal) => {
      this.#standing.phase = 'running';
      try {
        const success = await run.perform(cause, signal);
        this.#standing.succeed(success.problem);
        if (this.memory.held === 'completed') {
          this.logbook.log.info('completed');
          void this.#tell('stop');
        }
        return success;
      } catch (error) {
        this.#standing.fail('its run failed', error, cause.kind === 'hand');
        throw error;
      }
    });
  }
}
