import type { Instant } from '../../../src/core/clock.ts';
import type { DeviceContext } from '../../../src/core/driver.ts';
import { MINUTE, SECOND } from '../../../src/core/duration.ts';
import type { ReadFault, Reading } from '../../../src/core/sample.ts';
import type { Fault } from '../wire/client.ts';
import { widthOf } from './layout.ts';
import { type Answer, learn } from './learn.ts';
import { manualNumberHint } from './manual-numbers.ts';
import { type Block, planReads, type ReadLimits } from './plan.ts';
import type { Point } from './points.ts';
import { isFault, refusesRange } from './replies.ts';
import type { Unit } from './unit-access.ts';

/** A device that is starting up may refuse what it has, so the first retry comes soon. Each then waits twice as long. */
const FIRST_RETRY_MS = 30 * SECOND;
const LONGEST_RETRY_MS = 15 * MINUTE;
const DEVICE_FAILURE = 4;

/** `outage` is set where the device could not be reached, or made no sense. */
export type Polled = { reading: Reading; outage?: Fault };

type Missing = { block: Block<Point>; waitMs: number; retryAt: number };

/** Reads the points of one poll, by a plan that it mends as the device refuses parts of it. */
export class Reader {
  readonly #points: Point[];
  readonly #limits: ReadLimits;
  readonly #unit: Unit;
  readonly #context: DeviceContext;
  #plan: Block<Point>[] = [];
  /** Has a key for each point of the plan. V8 makes a slow hash table of an object that gains many keys one by one. */
  #blank: object = {};
  /** The one that has waited longest comes first. */
  #missing: Missing[] = [];
  /** Why each point was last logged as unreadable. */
  readonly #logged = new Map<string, ReadFault>();

  constructor(points: Point[], limits: ReadLimits, unit: Unit, context: DeviceContext) {
    this.#points = points;
    this.#limits = limits;
    this.#unit = unit;
    this.#context = context;
    this.#follow(planReads(points, limits));
  }

  /** `starting` is called just before the first request for the values leaves. */
  async read(starting: () => void): Promise<Polled> {
    const lost = this.#missing.length > 0 ? await this.#retry() : undefined;
    let at: Instant | undefined;
    const start = (): void => {
      at = this.#context.clock.now();
      starting();
    };
    let answers = lost ? answeredBy(this.#plan, lost) : await this.#unit.readBlocks('poll', this.#plan, start);
    let outage = lost ?? outageIn(answers);
    if (!outage && answers.some(isRefusedRange)) {
      answers = await this.#mend(answers);
      outage = outageIn(answers);
    }
    const reading = decode(answers, at ?? this.#context.clock.now(), { ...this.#blank });
    for (const { block } of this.#missing) markBad(reading, block.points, 'unsupported');
    if (reading.bad || this.#logged.size > 0) this.#logRefusals(answers);
    return { reading, outage };
  }

  #follow(plan: Block<Point>[]): void {
    this.#plan = plan;
    this.#blank = Object.fromEntries(plan.flatMap(({ points }) => points.map(({ name }) => [name, undefined])));
  }

  /** Asks for one missing point, if one is due. With nothing else to ask, only that shows whether the device is there. */
  async #retry(): Promise<Fault | undefined> {
    const now = this.#context.clock.now().mono;
    const due = this.#missing.find(({ retryAt }) => retryAt <= now || this.#plan.length === 0);
    if (due === undefined) return undefined;
    const reply = await this.#unit.reader('poll')(due.block.table, due.block.address, due.block.count);
    if (!isFault(reply)) {
      // The device has changed, so whatever else it refused may have changed too.
      this.#follow(planReads(this.#points, this.#limits));
      this.#missing = [];
      return undefined;
    }
    const waitMs = refusesRange(reply) ? Math.min(2 * due.waitMs, LONGEST_RETRY_MS) : due.waitMs;
    this.#missing = [...this.#missing.filter((other) => other !== due), { ...due, waitMs, retryAt: now + waitMs }];
    return reply.reason === 'refused' ? undefined : reply;
  }

  async #mend(answers: Answer<Point>[]): Promise<Answer<Point>[]> {
    const refused = answers.filter(isRefusedRange);
    const points = refused.flatMap(({ block }) => block.points);
    const { accepted, missing, unsettled, fault } = await learn(points, this.#limits, this.#unit.reader('poll'));
    const retryAt = this.#context.clock.now().mono + FIRST_RETRY_MS;
    for (const { point, fault: refusal } of missing) {
      const cause = `the device has no such register (exception ${refusal.exception})`;
      const hint = manualNumberHint(point.table, point.address);
      for (const block of planReads([point], this.#limits)) {
        this.#missing.push({ block, waitMs: FIRST_RETRY_MS, retryAt });
        this.#log(block, 'unsupported', hint ? `${cause}; ${hint}` : cause);
      }
    }
    const mended = [
      ...answers.filter((answer) => !isRefusedRange(answer)),
      ...accepted,
      ...answeredBy(planReads(unsettled, this.#limits), fault ?? (refused[0]?.reply as Fault)),
    ];
    this.#follow(mended.map(({ block }) => block));
    const reads = this.#plan.map(({ table, address, count }) => `${table} ${address}×${count}`).join(', ');
    this.#context.log.debug(`${this.#context.id}: a read was refused, so the reads are now: ${reads || 'none'}`);
    return mended;
  }

  /** A unit that refuses a read is up, so nothing else would tell why those points are bad. */
  #logRefusals(answers: Answer<Point>[]): void {
    for (const { block, reply } of answers) {
      if (!isFault(reply)) for (const { name } of block.points) this.#logged.delete(name);
      else if (reply.reason === 'refused' && !refusesRange(reply))
        this.#log(block, 'refused', withAdvice(block, reply));
    }
  }

  #log({ table, address, points }: Block<Point>, reason: ReadFault, cause: string): void {
    const names = points.map(({ name }) => name);
    if (names.every((name) => this.#logged.get(name) === reason)) return;
    for (const name of names) this.#logged.set(name, reason);
    this.#context.log.warn(`${this.#context.id}: cannot read ${names.join(', ')} (${table} ${address}): ${cause}`);
  }
}

/** Each of the answers' points gets a value in `blank`, or is taken out of it. */
export function decode(answers: Answer<Point>[], at: Instant, blank: object = {}): Reading {
  const reading: Reading = { at, values: blank as Reading['values'] };
  for (const { block, reply } of answers) {
    if (isFault(reply)) {
      markBad(reading, block.points, reply.reason);
      continue;
    }
    for (const point of block.points) {
      const value = point.codec.decode(reply, point.address - block.address);
      if (value === undefined) markBad(reading, [point], 'invalid');
      else reading.values[point.name] = value;
    }
  }
  return reading;
}

export function markBad(reading: Reading, points: Point[], reason: ReadFault): Reading {
  for (const { name } of points) {
    delete reading.values[name];
    reading.bad ??= {};
    reading.bad[name] = reason;
  }
  return reading;
}

/** Some devices meet a hole with "device failure", which cannot be told from the real thing. */
function withAdvice({ count, points }: Block<Point>, { cause, exception }: Fault): string {
  const spansGap = points.length > 1 && count > points.reduce((sum, point) => sum + widthOf(point), 0);
  return spansGap && exception === DEVICE_FAILURE ? `${cause}; if this lasts, try max_gap: 0` : cause;
}

function answeredBy(blocks: Block<Point>[], reply: Fault): Answer<Point>[] {
  return blocks.map((block) => ({ block, reply }));
}

function isRefusedRange({ reply }: Answer<Point>): boolean {
  return isFault(reply) && refusesRange(reply);
}

function outageIn(answers: Answer<Point>[]): Fault | undefined {
  for (const { reply } of answers) if (isFault(reply) && reply.reason !== 'refused') return reply;
  return undefined;
}
