import { randomInt } from 'node:crypto';
import type { Clock, Instant } from '../core/clock.ts';
import type { CounterState } from '../core/counter.ts';
import type { PointId } from '../core/point.ts';
import type { Reading } from '../core/sample.ts';
import type { Report } from '../core/telemetry.ts';
import type { Batch, ClockStep, Flush } from './batches.ts';
import { RowWriter } from './rows.ts';

/** Slewing moves both clocks alike, so only a step parts them. A smaller one is not worth a flag. */
const MIN_STEP_MS = 2000;

type Draft = Omit<Batch, 'names' | 'bytes'> & { rows: RowWriter };
type Era = { id: number; offset: number; drafts: Map<string, Draft> };

/** Gathers readings between flushes, and keeps those from before a step of the wall clock apart from those after. */
export class Intake {
  readings = 0;
  samples = 0;
  readonly #clock: Clock;
  readonly #onStep: (stepMs: number) => void;
  #era: Era;
  #eraBefore: Era | undefined;
  /** Those that hold a reading. */
  #drafts: Draft[] = [];
  #counters = new Map<PointId, CounterState>();
  #steps: ClockStep[] = [];
  #takenAt: number;

  constructor(clock: Clock, onStep: (stepMs: number) => void) {
    this.#clock = clock;
    this.#onStep = onStep;
    this.#era = newEra(clock.now());
    this.#takenAt = clock.now().mono;
  }

  add(device: string, reading: Reading, report?: Report): void {
    this.#noticeStep();
    // A poll that was under way at the step still has the old time.
    const era = this.#eraBefore && belongs(reading.at, this.#eraBefore) ? this.#eraBefore : this.#era;
    const draft = era.drafts.get(device) ?? newDraft(device, era);
    const at = Math.round(reading.at.wall);
    if (draft.polls++ === 0) {
      this.#drafts.push(draft);
      [draft.first_at, draft.last_at] = [at, at];
    }
    draft.first_at = Math.min(draft.first_at, at);
    draft.last_at = Math.max(draft.last_at, at);
    const count = draft.rows.add(at, reading, report);
    draft.count += count;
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
      ...this.#takeBatches(),
      counters: this.#counters,
      steps: this.#steps,
      elapsedMs: mono - this.#takenAt,
    };
    // Running time is stored with batches, so it keeps adding up until there is one.
    if (this.readings > 0) this.#takenAt = mono;
    this.#counters = new Map();
    this.#steps = [];
    this.readings = 0;
    this.samples = 0;
    return flush;
  }

  /** Keeps the counters and steps of a flush that had to be dropped. */
  keepRestOf({ counters, steps }: Flush): void {
    this.#counters = new Map([...counters, ...this.#counters]);
    this.#steps.push(...steps);
  }

  #takeBatches(): Pick<Flush, 'batches' | 'readings'> {
    // A device that goes on keeps its draft, which knows its points and has room for them.
    for (const era of [this.#era, this.#eraBefore]) {
      for (const [device, { polls }] of era?.drafts ?? []) if (polls === 0) era?.drafts.delete(device);
    }
    const readings = Buffer.allocUnsafeSlow(this.#drafts.reduce((sum, { rows }) => sum + rows.size, 0));
    let at = 0;
    const batches = this.#drafts.splice(0).map((draft): Batch => {
      const { device, era, first_at, last_at, polls, count, rows } = draft;
      const batch = { device, era, first_at, last_at, polls, count, names: rows.names, bytes: rows.size };
      rows.moveTo(readings, at);
      at += batch.bytes;
      [draft.polls, draft.count] = [0, 0];
      return batch;
    });
    return { batches, readings };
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
  return { id: randomInt(2 ** 47), offset: wall - mono, drafts: new Map() };
}

function newDraft(device: string, { id, drafts }: Era): Draft {
  const draft = { device, era: id, first_at: 0, last_at: 0, polls: 0, count: 0, rows: new RowWriter() };
  drafts.set(device, draft);
  return draft;
}

function belongs({ wall, mono }: Instant, { offset }: Era): boolean {
  return Math.abs(wall - mono - offset) < MIN_STEP_MS;
}
