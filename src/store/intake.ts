import { randomInt } from 'node:crypto';
import type { Clock, Instant } from '../core/clock.ts';
import type { CounterState } from '../core/counter.ts';
import type { PointId } from '../core/point.ts';
import type { Reading } from '../core/sample.ts';
import type { Report } from '../core/telemetry.ts';
import type { Batch, ClockStep, Flush } from './batches.ts';

/** Slewing moves both clocks alike, so only a step parts them. A smaller one is not worth a flag. */
const MIN_STEP_MS = 2000;

type Era = { id: number; offset: number; batches: Map<string, Batch> };

/** Gathers readings between flushes, and keeps those from before a step of the wall clock apart from those after. */
export class Intake {
  readings = 0;
  samples = 0;
  readonly #clock: Clock;
  readonly #onStep: (stepMs: number) => void;
  #era: Era;
  #eraBefore: Era | undefined;
  #batches: Batch[] = [];
  #counters = new Map<PointId, CounterState>();
  #steps: ClockStep[] = [];
  #takenAt: number;

  constructor(clock: Clock, onStep: (stepMs: number) => void) {
    this.#clock = clock;
    this.#onStep = onStep;
    this.#era = newEra(clock.now());
    this.#takenAt = clock.now().mono;
  }

  add(device: string, { at, values, bad, stale }: Reading, report?: Report): void {
    this.#noticeStep();
    // A poll that was under way at the step still has the old time.
    const era = this.#eraBefore && belongs(at, this.#eraBefore) ? this.#eraBefore : this.#era;
    const batch = era.batches.get(device) ?? { device, era: era.id, count: 0, readings: [] };
    if (batch.readings.push({ at: Math.round(at.wall), values, bad, stale, report }) === 1) {
      era.batches.set(device, batch);
      this.#batches.push(batch);
    }
    const count = sizeOf(values) + sizeOf(bad) + sizeOf(stale);
    batch.count += count;
    this.samples += count;
    this.readings++;
  }

  keepCounter(point: PointId, state: CounterState): void {
    this.#counters.set(point, state);
  }

  take(): Flush {
    this.#noticeStep();
    const { mono } = this.#clock.now();
    const flush = {
      batches: this.#batches,
      counters: this.#counters,
      steps: this.#steps,
      elapsedMs: mono - this.#takenAt,
    };
    // Running time is stored with batches, so it keeps adding up until there is one.
    if (this.readings > 0) this.#takenAt = mono;
    this.#batches = [];
    this.#counters = new Map();
    this.#steps = [];
    this.#era.batches.clear();
    this.#eraBefore?.batches.clear();
    this.readings = 0;
    this.samples = 0;
    return flush;
  }

  /** Keeps the counters and steps of a flush that had to be dropped. */
  keepRestOf({ counters, steps }: Flush): void {
    this.#counters = new Map([...counters, ...this.#counters]);
    this.#steps.push(...steps);
  }

  #noticeStep(): void {
    const now = this.#clock.now();
    if (belongs(now, this.#era)) return;
    const step_ms = Math.round(now.wall - now.mono - this.#era.offset);
    this.#steps.push({ era: this.#era.id, at: Math.round(now.wall), step_ms });
    this.#eraBefore = this.#era;
    this.#era = newEra(now);
    this.#onStep(step_ms);
  }
}

/** The id is random because the disk, which could count eras, may not answer. */
function newEra({ wall, mono }: Instant): Era {
  return { id: randomInt(2 ** 47), offset: wall - mono, batches: new Map() };
}

function belongs({ wall, mono }: Instant, { offset }: Era): boolean {
  return Math.abs(wall - mono - offset) < MIN_STEP_MS;
}

function sizeOf(table: object | undefined): number {
  return table ? Object.keys(table).length : 0;
}
