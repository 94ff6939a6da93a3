import type { Instant } from '../../core/clock.ts';
import { SECOND } from '../../core/duration.ts';
import type { PointId, Value } from '../../core/point.ts';
import { goodValue, type Snapshot } from '../../core/sample.ts';
import type { AgentEntry } from './agent.ts';
import type { Cause } from './messages.ts';
import type { Plant } from './parts.ts';

/** After a start, an agent waits this long for all of its inputs, and then works with those that it has. */
const INPUT_WAIT_MS = 30 * SECOND;
/** A run that is due waits this long for writes to its points, and then goes on without those points. */
const WRITE_WAIT_MS = 5 * SECOND;
/** Changes that come faster than this share a run. */
const CHANGE_GAP_MS = SECOND;

/** Says when an agent's next run is due. The first is as soon as its inputs are good. */
export class Timing {
  readonly #entry: AgentEntry;
  readonly #plant: Plant;
  #due: number;
  /** Inputs that the last run lacked when it was due. It runs again, early, once they are all good. */
  #awaited: PointId[] | undefined;
  #waitingSince: number | undefined;
  #last: { mono: number; values: (Value | undefined)[] } | undefined;

  constructor(entry: AgentEntry, plant: Plant, now: Instant) {
    this.#entry = entry;
    this.#plant = plant;
    this.#due = now.mono + Math.min(entry.everyMs ?? Infinity, INPUT_WAIT_MS);
    this.#awaited = [...entry.agent.inputs, ...entry.onChange];
  }

  /** Why a run must begin now, if one must. An agent with a period has its next try then, and any other at once. */
  take(now: Instant, hasFailed: boolean): Cause | undefined {
    const { agent, everyMs, onChange, trigger } = this.#entry;
    if (trigger === 'manual') return undefined;
    const isDue = now.mono >= this.#due;
    const cause = this.#cause(now, isDue, hasFailed && everyMs === undefined);
    if (!cause) return undefined;
    // A decision made during a write, such as the fallback after a restart, would start from the wrong value.
    this.#waitingSince ??= now.mono;
    if (now.mono - this.#waitingSince < WRITE_WAIT_MS && agent.outputs.some(this.#plant.isBusy)) return undefined;
    this.#waitingSince = undefined;

    const snapshot = this.#plant.freeze(now, [...agent.inputs, ...onChange]);
    this.#last = { mono: now.mono, values: onChange.map((point) => goodValue(snapshot, point)) };
    if (cause.kind === 'change' && !isDue) return cause;
    const missing = isDue ? agent.inputs.filter((point) => isMissing(snapshot, point)) : [];
    this.#awaited = missing.length > 0 ? missing : undefined;
    const period = everyMs ?? Infinity;
    this.#due = (isDue && now.mono - this.#due < period ? this.#due : now.mono) + period;
    return cause;
  }

  #cause(now: Instant, isDue: boolean, isRetry: boolean): Cause | undefined {
    const last = this.#last;
    if (isDue || this.#hasAwaited(now)) return { kind: last ? 'period' : 'start' };
    if (isRetry && last) return { kind: 'retry' };
    const { onChange } = this.#entry;
    if (!last || onChange.length === 0 || now.mono - last.mono < CHANGE_GAP_MS) return undefined;
    const snapshot = this.#plant.freeze(now, onChange);
    const changed = onChange.find((point, index) => goodValue(snapshot, point) !== last.values[index]);
    return changed === undefined ? undefined : { kind: 'change', detail: changed };
  }

  #hasAwaited(now: Instant): boolean {
    if (!this.#awaited) return false;
    const snapshot = this.#plant.freeze(now, this.#awaited);
    return !this.#awaited.some((point) => isMissing(snapshot, point));
  }
}

function isMissing(snapshot: Snapshot, point: PointId): boolean {
  return snapshot.sample(point).quality !== 'good';
}
