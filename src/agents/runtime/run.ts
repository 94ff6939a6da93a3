import { untilAborted } from '../../core/abort.ts';
import { isoTime } from '../../core/clock.ts';
import type { RunToolCall } from '../../core/decision.ts';
import { MINUTE } from '../../core/duration.ts';
import { Failure, messageOf } from '../../core/errors.ts';
import type { RunEvent } from '../../core/events.ts';
import { excerpt, parseExactly } from '../../core/parse.ts';
import type { AuditRecord, Submission, Write } from '../../core/proposal.ts';
import { goodValue, type Snapshot } from '../../core/sample.ts';
import { name } from '../../core/schema.ts';
import type { AgentEntry, RunContext, RunReport, RunRequest } from './agent.ts';
import type { AgentLog } from './agent-log.ts';
import { bounded, grantedTeam, grantedTools } from './grants.ts';
import { CutShort } from './jobs.ts';
import type { AgentMemory } from './memory.ts';
import { type Cause, describeVerdict, MESSAGES } from './messages.ts';
import type { RunnerParts } from './parts.ts';
import { recollection } from './recollection.ts';

const MAX_PER_RUN = { proposals: 1000, memories: 100, events: 10_000 };
const MAX_EVENT_CHARACTERS = 16_000;
const RECORDED = { toolCalls: 20, characters: 300 };

export type Owner = { entry: AgentEntry; memory: AgentMemory; logbook: AgentLog };

/** `records` settle later: the agent is free to run again meanwhile. */
export type Success = { problem?: string; answer: string; result: unknown; records: Promise<AuditRecord[]> };

/** Long enough for two turns of its model. */
export function deadlineOf({ deadlineMs, agent }: AgentEntry, { model }: RunnerParts): number {
  return deadlineMs ?? MINUTE + 2 * (model(agent.model)?.timeoutMs ?? 0);
}

/** One run of one agent. Its state and its proposals count only where it succeeds. */
export class Run {
  readonly id: string;
  readonly #owner: Owner;
  readonly #parts: RunnerParts;
  readonly #request: RunRequest;
  readonly #snapshot: Snapshot;
  readonly #staged: Submission[] = [];
  /** The verdicts of the runs that it handed over to. */
  readonly #handed: RunEvent[] = [];
  readonly #toolCalls: RunToolCall[] = [];
  readonly #spent = { proposals: 0, memories: 0, events: 0 };
  #checkpoint: string | undefined;

  constructor({ entry, memory, logbook }: Owner, parts: RunnerParts, request: RunRequest) {
    this.id = parts.newId();
    this.#owner = { entry, memory, logbook };
    this.#parts = parts;
    this.#request = request;
    this.#snapshot = parts.plant.freeze(parts.clock.now(), entry.readable);
  }

  async perform(cause: Cause, signal: AbortSignal): Promise<Success> {
    const say = MESSAGES[this.#parts.shared.language];
    this.#emit('agent_new_run', say.began(cause), { cause: cause.kind, input: this.#request.input });
    try {
      return await this.#attempt(signal);
    } catch (error) {
      this.#emit('error', say.failed(messageOf(error)));
      this.#passOnVerdicts();
      throw error;
    }
  }

  /** How it ended, once its writes have settled. The agent hears that too. */
  async report(running: Promise<Success>): Promise<RunReport> {
    const run_id = this.id;
    const report = await running
      .then(async ({ answer, result, records }) => ({
        run_id,
        status: 'succeeded' as const,
        answer,
        result,
        records: await records,
      }))
      .catch((error) => ({ run_id, status: 'failed' as const, error: messageOf(error) }));
    this.#owner.entry.agent.onReport?.(report);
    return report;
  }

  async #attempt(signal: AbortSignal): Promise<Success> {
    const { entry, memory, logbook } = this.#owner;
    const { clock, plant, shared } = this.#parts;
    if (entry.tools.length > 0) await untilAborted(signal, () => shared.tools.discover(entry.tools));
    const began = this.#parts.host.now().mono;
    const ran = await untilAborted(signal, () => entry.agent.run(this.#context(signal)));
    const run_ms = Math.round(this.#parts.host.now().mono - began);
    const staged = [...this.#staged];
    const { wall } = clock.now();
    const decision = ran.decision && { agent: entry.id, time: isoTime(wall), ...ran.decision };
    const say = MESSAGES[shared.language];
    const told = decision ? say.chose(decision.choice, decision.reason) : say.finished;
    const answer = excerpt(ran.answer ?? ran.result ?? told, MAX_EVENT_CHARACTERS);

    const isDone = ran.done === true || entry.trigger === 'once';
    const { runs, last_decision } = memory.saved;
    const saved = { runs: runs + 1, last_decision: decision ?? last_decision, state: ran.state };
    // The store reports its own trouble, and the gate refuses what it cannot record.
    await memory.keep(saved, wall, decision !== undefined, isDone).catch(() => undefined);
    if (this.#checkpoint) {
      await memory.checkpoint(this.#checkpoint, wall).catch((error) => logbook.log.warn(messageOf(error)));
    }
    // A slow disk is not the agent's lateness, but a pause that came meanwhile must still keep its writes back.
    const isHeld = memory.held === 'paused' || memory.held === 'stopped';
    if (isHeld || signal.reason instanceof CutShort) signal.throwIfAborted();
    if (decision) {
      const readings = Object.fromEntries(entry.agent.inputs.map((id) => [id, goodValue(this.#snapshot, id) ?? null]));
      const calls = this.#toolCalls.length > 0 && { tool_calls: [...this.#toolCalls] };
      logbook.decision(decision, { readings, run_ms, proposals: staged.map(({ id }) => id), ...calls });
    }
    this.#emit('final_answer', answer, ran.result);
    const handed = this.#passOnVerdicts();
    const records = staged.map(async (submission) => {
      const record = await plant.submit(bounded(submission, this.#request.above, plant));
      this.#emit('verdict', describeVerdict(record, shared.language), record);
      return record;
    });
    return { problem: ran.problem, answer, result: ran.result ?? null, records: Promise.all([...handed, ...records]) };
  }

  /** Whoever asked for this run hears its members' progress too, but one answer, and all verdicts after that. */
  #hearMember(event: RunEvent): void {
    if (event.type === 'verdict') this.#handed.push(event);
    else if (event.type !== 'final_answer') this.#request.onEvent?.(event);
  }

  #passOnVerdicts(): AuditRecord[] {
    for (const event of this.#handed) this.#request.onEvent?.(event);
    return this.#handed.map(({ data }) => data as AuditRecord);
  }

  #context(signal: AbortSignal): RunContext<unknown> {
    const { entry, memory, logbook } = this.#owner;
    const { plant, clock, shared } = this.#parts;
    const { remember, recall } = recollection(entry.writer, this.#parts.store, () => clock.now().wall);
    const spend = (what: keyof typeof MAX_PER_RUN): void => {
      signal.throwIfAborted();
      if (++this.#spent[what] > MAX_PER_RUN[what]) throw new Failure(`over ${MAX_PER_RUN[what]} ${what} in one run`);
    };
    const emit: RunContext<unknown>['emit'] = (type, content, data) => {
      if (!signal.aborted && ++this.#spent.events <= MAX_PER_RUN.events) this.#emit(type, content, fitting(data));
    };
    return {
      snapshot: this.#snapshot,
      points: entry.readable,
      state: memory.copyOfState(),
      input: this.#request.input,
      handOver: this.#request.handOver,
      language: shared.language,
      model: this.#parts.model(entry.agent.model),
      services: shared.services,
      tools: this.#recording(grantedTools(entry, shared, signal, emit)),
      team: grantedTeam(entry, shared, signal, this.#request.above ?? [], (event) => this.#hearMember(event)),
      log: logbook.log,
      signal,
      emit,
      async remember(item) {
        spend('memories');
        await remember(item);
      },
      recall,
      checkpoint: (text) => {
        this.#checkpoint = parseExactly(name, text, 'cannot name a checkpoint so: ');
      },
      unitOf: (point) => shared.site?.points().find(({ id }) => id === point)?.unit ?? undefined,
      latitude: (point) => (entry.readable.includes(point) ? plant.latitude(point) : undefined),
      objections: (writes, holdMs) => {
        const { verdict, findings } = plant.dryRun(
          bounded(this.#submission(writes, '', holdMs), this.#request.above, plant),
        );
        return verdict === 'rejected' ? findings : [];
      },
      propose: (writes, reason, holdMs) => {
        spend('proposals');
        this.#staged.push(this.#submission(writes, reason, holdMs));
      },
    };
  }

  /** The same tools, whose calls go into the run's decision. */
  #recording(tools: RunContext<unknown>['tools']): RunContext<unknown>['tools'] {
    const { host } = this.#parts;
    const short = (value: unknown): string => excerpt(value, RECORDED.characters);
    const call: typeof tools.call = async (tool, input = {}) => {
      const began = host.now().mono;
      const record = (end: { output: string } | { error: string }): void => {
        const duration_ms = Math.round(host.now().mono - began);
        if (this.#toolCalls.length < RECORDED.toolCalls)
          this.#toolCalls.push({ tool: short(tool), input: short(input), duration_ms, ...end });
      };
      try {
        const output = await tools.call(tool, input);
        record({ output: short(output) });
        return output;
      } catch (error) {
        record({ error: short(messageOf(error)) });
        throw error;
      }
    };
    return { ...tools, call };
  }

  #submission(writes: Write[], reason: string, askedMs: number | undefined): Submission {
    const { plant, model, newId } = this.#parts;
    const { entry } = this.#owner;
    const { writer, everyMs, agent } = entry;
    // A hold is two periods, and longer only where a slow model could otherwise let it lapse between two runs.
    const thinkingMs = Math.max(everyMs ?? deadlineOf(entry, this.#parts), 2 * (model(agent.model)?.timeoutMs ?? 0));
    const maxHolds = writes.map(({ point }) => plant.latitude(point)?.maxHoldMs ?? Infinity);
    const holdMs = askedMs ?? (everyMs && Math.min(everyMs + thinkingMs, ...maxHolds));
    return { id: newId(), writer, writes, reason, holdMs, staleAt: this.#snapshot.now.mono + thinkingMs };
  }

  #emit(type: RunEvent['type'], content: string, data?: unknown): void {
    const { entry, logbook } = this.#owner;
    const event: RunEvent = {
      type,
      content: excerpt(content, MAX_EVENT_CHARACTERS),
      agent_name: entry.id,
      run_id: this.id,
      time: isoTime(this.#parts.clock.now().wall),
      data: type === 'final_answer' ? fitting(data) : data,
    };
    logbook.event(event);
    this.#request.onEvent?.(event);
  }
}

/** An event goes to a broker too, so it carries only data of a modest size. */
function fitting(data: unknown): unknown {
  return (JSON.stringify(data)?.length ?? 0) <= MAX_EVENT_CHARACTERS ? data : undefined;
}
