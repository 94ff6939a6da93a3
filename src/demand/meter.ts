import type { Meter } from '../building/demand.ts';
import { mean } from '../core/arithmetic.ts';
import { MINUTE } from '../core/duration.ts';
import type { Reading } from '../core/sample.ts';

const KEPT_MS = 15 * MINUTE;

/** A meter's readings of the last quarter of an hour, summed by the minute. */
export class RecentPower {
  readonly meter: Meter;
  #minutes: { last: number; sum: number; count: number }[] = [];

  constructor(meter: Meter) {
    this.meter = meter;
  }

  add(device: string, { at, values }: Reading): void {
    const { point, kwPerUnit } = this.meter;
    const value = point.startsWith(`${device}.`) && values[point.slice(device.length + 1)];
    if (typeof value !== 'number') return;
    let minute = this.#minutes.at(-1);
    if (!minute || Math.floor(at.mono / MINUTE) > Math.floor(minute.last / MINUTE)) {
      minute = { last: at.mono, sum: 0, count: 0 };
      this.#minutes = [...this.#minutes.filter(({ last }) => last > at.mono - KEPT_MS), minute];
    }
    minute.last = Math.max(minute.last, at.mono);
    minute.sum += value * kwPerUnit;
    minute.count++;
  }

  /** Minutes weigh the same, since a meter that reports on change speaks most while its load swings. */
  meanKw(mono: number, overMs: number): number | undefined {
    const minutes = this.#minutes.filter(({ last }) => last > mono - Math.min(overMs, KEPT_MS));
    if (minutes.length === 0) return undefined;
    return mean(minutes.map(({ sum, count }) => sum / count));
  }
}
