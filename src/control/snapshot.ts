import type { Instant } from '../core/clock.ts';
import type { Point, PointId, Value } from '../core/point.ts';
import type { ReadFault, Reading, Sample, Snapshot } from '../core/sample.ts';
import type { Situation } from '../safety/situation.ts';

type State = 'good' | 'stale' | ReadFault;

/** What is known of each point, by its index. It is flat so that a poll leaves no object behind for the collector. */
class Columns {
  readonly points: Point[];
  readonly names: string[];
  readonly indexes: Map<PointId, number>;
  /** By device. Its points lie side by side. */
  readonly ranges = new Map<string, { from: number; to: number }>();
  /** Undefined until a point has been heard of. */
  readonly states: (State | undefined)[];
  readonly wall: Float64Array;
  readonly mono: Float64Array;
  /** The last known value, which outlasts a fault. NaN says that it is no number. */
  readonly #numbers: Float64Array;
  readonly #others = new Map<number, Value>();

  constructor(points: Iterable<Point>) {
    const devices = Map.groupBy(points, ({ device }) => device);
    this.points = [...devices.values()].flat();
    this.names = this.points.map(({ name }) => name);
    this.indexes = new Map(this.points.map(({ id }, index) => [id, index]));
    let count = 0;
    for (const [device, { length }] of devices) {
      this.ranges.set(device, { from: count, to: count + length });
      count += length;
    }
    this.states = Array(count).fill(undefined);
    this.wall = new Float64Array(count);
    this.mono = new Float64Array(count);
    this.#numbers = new Float64Array(count).fill(Number.NaN);
  }

  set(index: number, state: State, { wall, mono }: Instant, value: Value | undefined): void {
    this.states[index] = state;
    this.wall[index] = wall;
    this.mono[index] = mono;
    if (value === undefined) return;
    this.#numbers[index] = typeof value === 'number' ? value : Number.NaN;
    if (typeof value !== 'number' || Number.isNaN(value)) this.#others.set(index, value);
  }

  at(index: number): Instant {
    return { wall: this.wall[index] as number, mono: this.mono[index] as number };
  }

  lastKnown(index: number): Value | undefined {
    const number = this.#numbers[index];
    return Number.isNaN(number) ? this.#others.get(index) : number;
  }
}

/** The newest reading of every point. */
export class LatestReadings {
  #columns = new Columns([]);

  /** A point keeps its reading only where `keeps` says that it still means the same. */
  adopt(points: Iterable<Point>, keeps: (point: Point) => boolean): void {
    const before = this.#columns;
    this.#columns = new Columns(points);
    for (const [index, point] of this.#columns.points.entries()) {
      const old = before.indexes.get(point.id);
      const state = old === undefined ? undefined : before.states[old];
      if (old !== undefined && state && keeps(point))
        this.#columns.set(index, state, before.at(old), before.lastKnown(old));
    }
  }

  update(device: string, reading: Reading): void {
    const columns = this.#columns;
    const { from = 0, to = 0 } = columns.ranges.get(device) ?? {};
    let next = from;
    function take(name: string, state: State, value?: Value): void {
      // A poll mostly gives its points in the order of the site file.
      const index = next < to && columns.names[next] === name ? next : columns.indexes.get(`${device}.${name}`);
      if (index === undefined) return;
      next = index + 1;
      if (supersedes(reading, state, value, columns, index)) columns.set(index, state, reading.at, value);
    }
    const { values, bad, stale } = reading;
    for (const name in bad) take(name, bad[name] as ReadFault);
    for (const name in stale) take(name, 'stale', stale[name]);
    for (const name in values) if (values[name] !== undefined) take(name, 'good', values[name]);
  }

  /** A view for use at once: it sees later updates. */
  view(now: Instant): Situation['snapshot'] {
    return { now, sample: (id) => this.#sample(id, now), lastKnown: (id) => this.#lastKnown(id) };
  }

  /** A copy of some points for work that takes time. Any other point reads as never heard from. */
  freeze(now: Instant, points: readonly PointId[]): Snapshot {
    const samples = new Map(points.map((id) => [id, this.#sample(id, now)]));
    return { now, sample: (id) => samples.get(id) ?? unheard(now) };
  }

  #lastKnown(id: PointId): Value | undefined {
    const index = this.#columns.indexes.get(id);
    return index === undefined ? undefined : this.#columns.lastKnown(index);
  }

  #sample(id: PointId, now: Instant): Sample {
    const columns = this.#columns;
    const index = columns.indexes.get(id);
    const state = index === undefined ? undefined : columns.states[index];
    if (index === undefined || state === undefined) return unheard(now);
    const at = columns.at(index);
    if (state !== 'good' && state !== 'stale') return { at, quality: 'bad', reason: state };
    const value = columns.lastKnown(index) as Value;
    const isFresh = state === 'good' && now.mono - at.mono <= (columns.points[index] as Point).maxAgeMs;
    return isFresh ? { at, quality: 'good', value } : { at, quality: 'stale', lastValue: value };
  }
}

/**
 * A slow poll may finish after a read-back that started later. And a retained message, which comes again with every
 * reconnection, is no news beside a live one that said the same.
 */
function supersedes(reading: Reading, state: State, value: Value | undefined, known: Columns, index: number): boolean {
  const old = known.states[index];
  // A fault is no reading, so a value that the device stamped before it is still news.
  if (old === undefined || (old === 'offline' && !reading.readBack && value !== undefined)) return true;
  const isRepeat = state === 'stale' && old === 'good' && value === known.lastKnown(index);
  return reading.at.mono >= (known.mono[index] as number) && !isRepeat;
}

function unheard(now: Instant): Sample {
  return { at: now, quality: 'bad', reason: 'no_data' };
}
