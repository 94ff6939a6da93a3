import type { AgentStore } from '../../core/agent-store.ts';
import { type Clock, type Instant, isoTime } from '../../core/clock.ts';
import { formatDuration, SECOND } from '../../core/duration.ts';
import { Failure, messageOf } from '../../core/errors.ts';
import type { Decision, Events } from '../../core/events.ts';
import type { Log } from '../../core/log.ts';
import type { Model } from '../../core/model.ts';
import type { PointId } from '../../core/point.ts';
import type { AuditRecord, Latitude, Submission, Write } from '../../core/proposal.ts';
import type { Snapshot } from '../../core/sample.ts';
import type { Agent } from './agent.ts';
import { AgentMemory } from './memory.ts';
import type { Services } from './services.ts';

/** After a start, an agent waits this long for all of its inputs, and then works with those that it has. */
const INPUT_WAIT_MS = 30 * SECOND;

/** A run that is due waits this long for writes to its points, and then goes on without those points. */
const WRITE_WAIT_MS = 5 * SECOND;

/** The narrow view of control that agents get. */
export type Plant = {
  freeze(now: Instant, points: readonly PointId[]): Snapshot;
  isBusy(point: PointId): boolean;
  latitude(point: PointId): Latitude | undefined;
  dryRun(submission: Submission): AuditRecord;
  submit(submission: Submission): Promise<AuditRecord>;
};

export type AgentEntry = { id: string; type: string; everyMs: number; agent: Agent };

export type RunnerParts = {
  plant: Plant;
  store: AgentStore;
  clock: Clock;
  log: Log;
  events: Events;
  services: Services;
  newId(): string;
  model(name: string | undefined): (Model & { timeoutMs: number }) | undefined;
};

/** Runs one agent on its period, one run at a time. Its state and proposals count only where the run succeeds. */
export class AgentRunner {
  entry: AgentEntry;
  readonly memory: AgentMemory;
  status: 'initializing' | 'ready' | 'running' | 'error' = 'initializing';
  problem: string | undefined;
  readonly #parts: RunnerParts;
  #due = 0;
  /** Inputs that the last periodic run lacked. It runs again, early, once they are all good. */
  #awaited: PointId[] = [];
  #waitingSince: number | undefined;
  #lastLogged = '';

  constructor(entry: AgentEntry, parts: RunnerParts) {
    this.entry = entry;
    this.#parts = parts;
    this.memory = new AgentMemory(entry.id, entry.agent.stateSchema, parts.store);
    this.adopt(entry);
  }

  /** Takes new settings, and runs with them as soon as its inputs are good. */
  adopt(entry: AgentEntry): void {
    this.entry = entry;
    this.#due = this.#parts.clock.now().mono + Math.min(entry.everyMs, INPUT_WAIT_MS);
    this.#awaited = entry.agent.inputs;
  }

  /** Starts a run where one is due. The promise never rejects. */
  step(now: Instant): Promise<void> | undefined {
    const { plant } = this.#parts;
    const { agent, everyMs } = this.entry;
    const isDue = now.mono >= this.#due;
    if (this.status === 'running' || (!isDue && this.#awaited.length === 0)) return undefined;
    const snapshot = plant.freeze(now, agent.inputs);
    const isMissing = (point: PointId): boolean => snapshot.sample(point).quality !== 'good';
    if (!isDue && this.#awaited.some(isMissing)) return undefined;
    // A decision made during a write, such as the fallback after a restart, would start from the wrong value.
    this.#waitingSince ??= now.mono;
    if (now.mono - this.#waitingSince < WRITE_WAIT_MS && agent.outputs.some(plant.isBusy)) return undefined;
    this.#waitingSince = undefined;

    this.#awaited = isDue ? agent.inputs.filter(isMissing) : [];
    this.#due = (isDue && now.mono - this.#due < everyMs ? this.#due : now.mono) + everyMs;
    this.status = 'running';
    return this.#run(snapshot).then(
      (problem) => this.#finish('ready', problem),
      (error) => this.#finish('error', `its run failed: ${messageOf(error)}`),
    );
  }

  /** It restores the agent's state, and undoes no write. */
  async rollback(checkpoint: string): Promise<void> {
    const { status } = this;
    if (status === 'running') throw new Failure(`${this.entry.id} is in the middle of a run; try again in a moment`);
    this.status = 'running';
    try {
      await this.memory.rollback(checkpoint, this.#parts.clock.now().wall);
    } finally {
      this.status = status;
    }
  }

  async #run(snapshot: Snapshot): Promise<string | undefined> {
    const { plant, clock } = this.#parts;
    const model = this.#parts.model(this.entry.agent.model);
    const { saved } = this.memory;
    const staged: Submission[] = [];
    const result = await this.entry.agent.run({
      snapshot,
      model,
      services: this.#parts.services,
      state: structuredClone(saved.state),
      latitude: plant.latitude,
      objections: (writes) => {
        const { verdict, findings } = plant.dryRun(this.#submission(snapshot, writes, ''));
        return verdict === 'rejected' ? findings : [];
      },
      propose: (writes, reason) => staged.push(this.#submission(snapshot, writes, reason)),
    });

    const decision = result.decision && { agent: this.entry.id, time: isoTime(clock.now().wall), ...result.decision };
    const next = { runs: saved.runs + 1, last_decision: decision ?? saved.last_decision, state: result.state };
    // The store reports its own trouble, and the gate refuses what it cannot record.
    await this.memory.save(next, clock.now().wall).catch(() => undefined);
    if (decision) this.#announce(decision);
    for (const submission of staged) void plant.submit(submission);
    return result.problem;
  }

  #submission({ now }: Snapshot, writes: Write[], reason: string): Submission {
    const { plant, model, newId } = this.#parts;
    const { id, everyMs, agent } = this.entry;
    // A hold is two periods, and longer only where a slow model could otherwise let it lapse between two runs.
    const thinkingMs = Math.max(everyMs, 2 * (model(agent.model)?.timeoutMs ?? 0));
    const maxHolds = writes.map(({ point }) => plant.latitude(point)?.maxHoldMs ?? Infinity);
    const holdMs = Math.min(everyMs + thinkingMs, ...maxHolds);
    return { id: newId(), writer: `agent:${id}`, writes, reason, holdMs, staleAt: now.mono + thinkingMs };
  }

  #announce(decision: Decision): void {
    const { agent, choice, by, model_problem, latency_ms = 0, reason } = decision;
    const how =
      by === 'model'
        ? `picked by the model in ${formatDuration(latency_ms)}`
        : `the best-scored candidate${model_problem ? `, used without the model: ${model_problem}` : ''}`;
    const gist = `${choice} ${by} ${model_problem}`;
    const level = gist === this.#lastLogged ? 'debug' : model_problem ? 'warn' : 'info';
    this.#lastLogged = gist;
    this.#parts.log[level](`agent:${agent} chose "${choice}" (${how}): ${reason}`, { decision });
    this.#parts.events.emit('decision', decision);
  }

  #finish(status: 'ready' | 'error', problem: string | undefined): void {
    const name = `agent:${this.entry.id}`;
    if (problem && problem !== this.problem)
      this.#parts.log[status === 'error' ? 'error' : 'warn'](`${name}: ${problem}`);
    if (!problem && this.problem) this.#parts.log.info(`${name}: working fully again`);
    this.status = status;
    this.problem = problem;
  }
}
