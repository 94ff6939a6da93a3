import { SECOND } from '../../../src/core/duration.ts';
import { Failure } from '../../../src/core/errors.ts';
import { isAnswer, type Reply } from '../wire/client.ts';
import type { ProbeSeat } from './seat.ts';

/** Long enough for a gateway to report a timeout of its own. */
export const PATIENT_MS = 2 * SECOND;
/** Nobody is likely to have given two devices these ids. */
const UNLIKELY_UNITS = [246, 213] as const;
const MAX_SECOND_TRIES = 16;

export type Sighting = { unit: number; answersAnyId: boolean };

/** Finds out which unit ids answer on one bus. */
export class Sweep {
  readonly #seat: ProbeSeat;
  readonly #signal: AbortSignal;
  /** Units that gave a late or a garbled reply. */
  readonly #doubtful = new Set<number>();
  readonly #silent = new Set<number>();
  #timeoutMs: number;
  /** How a device that answers for every id does so, and the first id of the sweep for which it did. */
  #catchAll: { signature: string; unit?: number } | undefined;
  #hasSighted = false;

  constructor(seat: ProbeSeat, signal: AbortSignal, timeoutMs: number) {
    this.#seat = seat;
    this.#signal = signal;
    this.#timeoutMs = timeoutMs;
  }

  /** Learns what an id that nobody has gives: silence, a gateway's exception, or an answer all the same. */
  async calibrate(timeoutMs: number): Promise<void> {
    const [one, other] = UNLIKELY_UNITS;
    const reply = await this.#ask(one, timeoutMs);
    if (!Buffer.isBuffer(reply) && reply.exception === undefined) return;
    // Something answers every request, so patience costs nothing, and haste would only fill a gateway's queue.
    this.#timeoutMs = Math.max(this.#timeoutMs, timeoutMs);
    if (!isAnswer(reply)) return;
    const second = await this.#ask(other, timeoutMs);
    if (isAnswer(second)) this.#catchAll = { signature: await this.#signature(other, second) };
  }

  heardLate(unit: number): void {
    this.#doubtful.add(unit);
  }

  async try(unit: number, timeoutMs = this.#timeoutMs): Promise<Sighting | undefined> {
    const reply = await this.#ask(unit, timeoutMs);
    if (!Buffer.isBuffer(reply) && !isAnswer(reply)) {
      if (reply.exception === undefined) this.#silent.add(unit);
      if (reply.reason === 'garbled') this.#doubtful.add(unit);
      return undefined;
    }
    if (this.#catchAll && this.#catchAll.signature === (await this.#signature(unit, reply))) {
      this.#catchAll.unit ??= unit;
      return undefined;
    }
    this.#hasSighted = true;
    return { unit, answersAnyId: false };
  }

  /** Asks the doubtful units again, with more patience. */
  async *secondTries(): AsyncGenerator<Sighting> {
    const units = [...this.#doubtful].filter((unit) => this.#silent.has(unit)).slice(0, MAX_SECOND_TRIES);
    for (const unit of units) {
      this.#silent.delete(unit);
      const sighting = await this.try(unit, Math.max(this.#timeoutMs, SECOND));
      this.#doubtful.delete(unit);
      if (sighting) yield sighting;
    }
  }

  /** One device for all the ids that answered alike, unless that is only how a gateway says "no such unit". */
  catchAll(): Sighting | undefined {
    const { signature = '', unit } = this.#catchAll ?? {};
    if (unit === undefined || (this.#hasSighted && !signature.includes('data'))) return undefined;
    return { unit, answersAnyId: true };
  }

  async #signature(unit: number, holding: Reply): Promise<string> {
    const input = await this.#seat.read({ unit, table: 'input', address: 0, count: 2 }, this.#timeoutMs);
    return [holding, input]
      .map((reply) => (Buffer.isBuffer(reply) ? 'data' : (reply.exception ?? reply.reason)))
      .join();
  }

  /** Two registers, since some meters ignore a request for an odd number. */
  async #ask(unit: number, timeoutMs: number): Promise<Reply> {
    const reply = await this.#seat.read({ unit, table: 'holding', address: 0, count: 2 }, timeoutMs);
    this.#signal.throwIfAborted();
    if (!Buffer.isBuffer(reply) && reply.outcome === 'not_sent') throw new Failure(reply.cause);
    return reply;
  }
}
