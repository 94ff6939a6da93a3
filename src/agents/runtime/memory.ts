import type { z } from 'zod';
import type { AgentStore, Checkpoint, SavedState } from '../../core/agent-store.ts';
import { isoTime } from '../../core/clock.ts';
import { Failure } from '../../core/errors.ts';
import type { Decision } from '../../core/events.ts';
import type { Log } from '../../core/log.ts';
import { suggestion } from '../../core/suggest.ts';

const MAX_NAMED_CHECKPOINTS = 100;

/** This is a stored format. `state` is the agent's own. */
export type Saved = { runs: number; last_decision?: Decision; state?: unknown };

/** What one agent keeps across restarts: its state, and checkpoints of it. */
export class AgentMemory {
  saved: Saved = { runs: 0 };
  readonly #id: string;
  readonly #schema: z.ZodType;
  readonly #store: AgentStore;
  #checkpointedDay: string | undefined;

  constructor(id: string, stateSchema: z.ZodType, store: AgentStore) {
    this.#id = id;
    this.#schema = stateSchema;
    this.#store = store;
  }

  /** A state that does not fit the agent gives way to the newest checkpoint that does, and is kept as one itself. */
  async load(log: Log): Promise<void> {
    const [latest, checkpoints] = [await this.#store.readAgent(this.#id), await this.checkpoints()];
    this.#checkpointedDay = checkpoints.find(({ automatic }) => automatic)?.name;
    if (!latest) return;
    const saved = this.#parse(latest);
    if (saved) {
      this.saved = saved;
      log.info(`agent:${this.#id} carries on from run ${saved.runs}, saved at ${isoTime(latest.saved_at)}`);
      return;
    }
    const usable = checkpoints.find((checkpoint) => this.#parse(checkpoint));
    this.saved = (usable && this.#parse(usable)) ?? this.saved;
    await this.#store.saveCheckpoint(this.#id, { ...latest, name: `unusable-${latest.saved_at}`, automatic: false });
    log.warn(
      `agent:${this.#id} cannot use its saved state, and starts ${usable ? `from checkpoint ${usable.name}` : 'anew'}`,
    );
  }

  /** The first save of each day, in UTC, is also kept as a checkpoint. */
  async save(saved: Saved, wall: number): Promise<void> {
    this.saved = saved;
    const row = { saved_at: Math.round(wall), state: JSON.stringify(saved) };
    await this.#store.saveAgent(this.#id, row);
    const name = `daily-${isoTime(wall).slice(0, 10)}`;
    if (name === this.#checkpointedDay) return;
    await this.#store.saveCheckpoint(this.#id, { ...row, name, automatic: true });
    this.#checkpointedDay = name;
  }

  checkpoints(): Promise<Checkpoint[]> {
    return this.#store.readCheckpoints(this.#id);
  }

  async checkpoint(name: string, wall: number): Promise<void> {
    const others = (await this.checkpoints()).filter((other) => !other.automatic && other.name !== name);
    if (others.length >= MAX_NAMED_CHECKPOINTS) {
      throw new Failure(`${this.#id} has ${MAX_NAMED_CHECKPOINTS} named checkpoints, which is the limit; reuse a name`);
    }
    const state = JSON.stringify(this.saved);
    await this.#store.saveCheckpoint(this.#id, { name, automatic: false, saved_at: Math.round(wall), state });
  }

  async rollback(name: string, wall: number): Promise<void> {
    const checkpoints = await this.checkpoints();
    const found = checkpoints.find((checkpoint) => checkpoint.name === name);
    const names = checkpoints.map((checkpoint) => checkpoint.name);
    if (!found) throw new Failure(`${this.#id} has no checkpoint "${name}"; ${suggestion(name, names)}`);
    const saved = this.#parse(found);
    if (!saved) throw new Failure(`checkpoint "${name}" does not fit this agent`);
    await this.save(saved, wall);
  }

  #parse({ state }: SavedState): Saved | undefined {
    try {
      const saved = JSON.parse(state) as Saved;
      return Number.isInteger(saved.runs) ? { ...saved, state: this.#schema.optional().parse(saved.state) } : undefined;
    } catch {
      return undefined;
    }
  }
}
