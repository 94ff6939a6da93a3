import type { Delivery } from '../../src/core/driver.ts';
import { formatDuration, SECOND } from '../../src/core/duration.ts';
import { formatValue, sameValue, type Value } from '../../src/core/point.ts';
import type { Reading } from '../../src/core/sample.ts';
import type { NamedPoint } from './payload.ts';
import type { Spoke } from './reader.ts';
import { isBefore } from './timestamp.ts';

const DEFAULT_CONFIRM_MS = 10 * SECOND;

/** A write that has left, and the other value that the device last reported since. */
type Awaited = { point: NamedPoint; value: Value; other?: Value; echoed?: true; settle(delivery: Delivery): void };

/** One device's writes, between their leaving and the device's word on them. */
export class Confirmations {
  readonly #awaited = new Set<Awaited>();
  /** When each point was written, until the device next speaks. It outlasts the wait, as a bridge's cache does. */
  readonly #unanswered = new Map<string, number>();

  /** Another value does not end the wait: a report that was already on its way says nothing of the write. */
  expect(point: NamedPoint, value: Value, wall: number): Promise<Delivery> {
    const withinMs = point.confirm_within ?? DEFAULT_CONFIRM_MS;
    this.#unanswered.set(point.name, wall);
    return new Promise((resolve) => {
      const write: Awaited = {
        point,
        value,
        settle: (delivery) => {
          clearTimeout(deadline);
          this.#awaited.delete(write);
          resolve(delivery);
        },
      };
      const deadline = setTimeout(() => write.settle(unconfirmed(write, withinMs)), withinMs);
      this.#awaited.add(write);
    });
  }

  /** Leaves out what a bridge says of a written point when it has not heard from the device since. */
  withoutEchoes(reading: Reading, spoke: Spoke | undefined): Reading {
    if (!spoke || this.#unanswered.size === 0) return reading;
    const values = { ...reading.values };
    const stale = { ...reading.stale };
    for (const [name, value] of Object.entries({ ...values, ...stale })) {
      const writtenAt = this.#unanswered.get(name);
      if (writtenAt === undefined) continue;
      if (spoke.isNews && !isBefore(spoke.wall, writtenAt)) {
        this.#unanswered.delete(name);
        continue;
      }
      delete values[name];
      delete stale[name];
      for (const write of this.#awaited) {
        if (write.point.name === name && sameValue(value, write.value)) write.echoed = true;
      }
    }
    return { ...reading, values, stale: Object.keys(stale).length > 0 ? stale : undefined };
  }

  /** Takes the good values of a live message. */
  heard(values: Record<string, Value>): void {
    for (const write of this.#awaited) {
      const { name } = write.point;
      if (!Object.hasOwn(values, name)) continue;
      if (sameValue(values[name], write.value)) write.settle({ outcome: 'confirmed' });
      else write.other = values[name];
    }
  }

  abandon(cause: string): void {
    for (const write of this.#awaited) write.settle({ outcome: 'unknown', detail: `published, but then ${cause}` });
  }
}

function unconfirmed({ point, other, echoed }: Awaited, withinMs: number): Delivery {
  if (other !== undefined) {
    return { outcome: 'mismatch', detail: `the device reports ${formatValue(other, point.unit)}` };
  }
  const heard = echoed ? 'only an echo, and no newer word from the device,' : 'no value';
  return { outcome: 'unknown', detail: `${heard} on ${point.topic} within ${formatDuration(withinMs)}` };
}
