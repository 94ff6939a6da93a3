import { z } from 'zod';
import type { AgentStore, Checkpoint, SavedState } from '../../core/agent-store.ts';
import { isoTime } from '../../core/clock.ts';
import type { Decision } from '../../core/decision.ts';
import { DAY, MINUTE } from '../../core/duration.ts';
import { Failure } from '../../core/errors.ts';
import type { Log } from '../../core/log.ts';
import { jsonIn } from '../../core/parse.ts';
import { suggestion } from '../../core/suggest.ts';

const MAX_NAMED_CHECKPOINTS = 100;
const MAX_STATE_BYTES = 4 * 2 ** 20;

const heldSchema = z.enum(['paused', 'stopped', 'completed']);
/** The states in which an agent stays until it is resumed. */
export type Held = z.output<typeof heldSchema>;

/** This is a stored format. `state` is the agent's own. */
export type Saved = { runs: number; last_decision?: Decision; state?: unknown };

/** What one agent keeps across restarts: its state, checkpoints of it, and whether it is held. */
export class AgentMemory {
  saved: Saved = { runs: 0 };
  held: Held | undefined;
  schema: z.ZodType;
  readonly #id: string;
  readonly #store: AgentStore;
  #checkpointedDay: string | undefined;
  /** The state that was last turned into JSON, which is most of the cost of a run with a large one. */
  #encoded: { state: unknown; json: string | undefined } = { state: undefined, json: undefined };
  #written = { wall: -Infinity, runs: 0 };

  constructor(id: string, stateSchema: z.ZodType, store: AgentStore) {
    this.#id = id;
    this.schema = stateSchema;
    this.#store = store;
  }

  /** A state that does not fit the agent gives way to the newest checkpoint that does, and is kept as one itself. */
  async load(log: Log): Promise<void> {
    const [latest, checkpoints] = [await this.#store.readAgent(this.#id), await this.checkpoints()];
    this.#checkpointedDay = checkpoints.find(({ automatic }) => automatic)?.name;
    if (!latest) return;
    this.held = heldSchema.safeParse(parseJson(latest)?.held).data;
    const saved = this.#parse(latest);
    if (saved) {
      this.saved = saved;
      this.#written.runs = saved.runs;
      log.info(`${this.#id} carries on from run ${saved.runs}, saved at ${isoTime(latest.saved_at)}`);
      return;
    }
    const usable = checkpoints.find((checkpoint) => this.#parse(checkpoint));
    this.saved = (usable && this.#parse(usable)) ?? this.saved;
    await this.#store.saveCheckpoint(this.#id, { ...latest, name: `unusable-${latest.saved_at}`, automatic: false });
    log.warn(
      `${this.#id} cannot use its saved state, and starts ${usable ? `from checkpoint ${usable.name}` : 'anew'}`,
    );
  }

  /**
   * Takes what a run left. It throws where that cannot be stored, and the promise rejects where the disk fails. A
   * deferred store gets only each day's first state, and the last when the agent retires.
   */
  keep(saved: Saved, wall: number, isNews: boolean, isDone: boolean): Promise<void> {
    if (this.#store.isDeferred && !isDone && Math.floor(wall / DAY) === Math.floor(this.#written.wall / DAY)) {
      this.saved = saved;
      return Promise.resolve();
    }
    const json: string | undefined = JSON.stringify(saved.state);
    if (Buffer.byteLength(json ?? '') > MAX_STATE_BYTES)
      throw new Failure(`its state is over the limit of ${MAX_STATE_BYTES / 2 ** 20} MiB`);
    const isSame = !isNews && !isDone && json === this.#stateJson();
    this.saved = saved;
    this.#encoded = { state: saved.state, json };
    if (isDone) this.held ??= 'completed';
    // To spare the flash, a run that changed only the count of runs is written with a later one.
    return isSame && Math.abs(wall - this.#written.wall) < 15 * MINUTE ? Promise.resolve() : this.save(wall);
  }

  /** For a run to change as it likes. */
  copyOfState(): unknown {
    return copy(this.saved.state);
  }

  get isBehind(): boolean {
    return this.#written.runs !== this.saved.runs;
  }

  /** The first save of each day, in UTC, is also kept as a checkpoint. */
  async save(wall: number): Promise<void> {
    const { saved, held } = this;
    const [rest, json] = [JSON.stringify({ ...saved, held, state: undefined }), this.#stateJson()];
    const row = { saved_at: Math.round(wall), state: json ? `${rest.slice(0, -1)},"state":${json}}` : rest };
    this.#written.wall = -Infinity;
    await this.#store.saveAgent(this.#id, row);
    this.#written = { wall, runs: saved.runs };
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
    this.saved = saved;
    await this.save(wall);
  }

  #stateJson(): string | undefined {
    const { state } = this.saved;
    return state === this.#encoded.state ? this.#encoded.json : JSON.stringify(state);
  }

  #parse(row: SavedState): Saved | undefined {
    const { held: _, ...saved } = parseJson(row) ?? { runs: Number.NaN };
    const state = this.schema.optional().safeParse(saved.state);
    return state.success && Number.isInteger(saved.runs) ? { ...saved, state: state.data } : undefined;
  }
}

/** As `structuredClone`, in a fraction of its time. A state has no cycle, or it could not have been kept. */
function copy(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.some((item) => typeof item === 'object') ? value.map(copy) : value.slice();
  if (Object.getPrototypeOf(value) !== Object.prototype) return structuredClone(value);
  const own: Record<string, unknown> = { ...value };
  for (const key in own) if (typeof own[key] === 'object') own[key] = copy(own[key]);
  return own;
}

function parseJson({ state }: SavedState): (Saved & { held?: unknown }) | undefined {
  return jsonIn(state) as Saved | undefined;
}
