import { z } from 'zod';
import { isoTime } from '../core/clock.ts';
import type { Alarm, Events } from '../core/events.ts';
import type { Log } from '../core/log.ts';
import { formatValue, type PointId } from '../core/point.ts';
import type { AuditRecord } from '../core/proposal.ts';
import { goodValue } from '../core/sample.ts';
import { durationWithin } from '../core/schema.ts';
import { listSome } from '../core/text.ts';
import { describeCondition, passes, pointTestKeys } from '../safety/conditions.ts';
import { isAgent } from '../safety/limits.ts';
import type { Situation } from '../safety/situation.ts';

export const alarmSchema = z.strictObject({
  ...pointTestKeys,
  point: pointTestKeys.point.optional(),
  stale: z
    .string()
    .optional()
    .describe('in place of `point`: a point or a glob; holds while one that it matches is not good'),
  hysteresis: z
    .number()
    .nonnegative()
    .default(0)
    .describe('it ends once the reading is this far back from the threshold'),
  delay: durationWithin('0s', '7d').prefault('0s').describe('how long the condition must hold first'),
});

/** `stalePoints` are those that the glob in `stale` matches. */
export type AlarmRule = z.output<typeof alarmSchema> & { stalePoints: PointId[] };

/** A cause that is there, or with no `message` one that nothing is known of. */
type Cause = { message?: string; delay: number };

type Parts = { log: Log; events: Events; saved: Alarm[]; save(alarms: Alarm[]): void };

export class Alarms {
  rules: ReadonlyMap<string, AlarmRule> = new Map();
  /** The causes that agents have found, by id. While there is no word of them, none of theirs ends. */
  ofAgents: () => [id: string, message: string][] | undefined = () => [];
  readonly #alarms: Map<string, Alarm>;
  readonly #parts: Parts;
  /** When each cause that waits out its delay began. */
  readonly #began = new Map<string, number>();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#alarms = new Map(parts.saved.map((alarm) => [alarm.id, alarm]));
  }

  get listed(): Alarm[] {
    return [...this.#alarms.values()];
  }

  step(situation: Situation, protections: ReadonlyMap<string, { reason: string }>): void {
    const { now } = situation.snapshot;
    const causes = new Map(this.#causes(situation, protections));
    for (const id of this.#began.keys()) if (causes.get(id)?.message === undefined) this.#began.delete(id);
    for (const [id, { message, delay }] of causes) {
      if (message === undefined || this.#alarms.get(id)?.active) continue;
      const began = this.#began.get(id) ?? now.mono;
      this.#began.set(id, began);
      if (now.mono - began >= delay)
        this.#raise({ id, message, since: isoTime(now.wall), active: true, acknowledged_by: null });
    }
    for (const alarm of this.#alarms.values()) {
      if (!alarm.active || causes.has(alarm.id)) continue;
      this.#parts.log.info(`alarm ${alarm.id} has ended`, { alarm: alarm.id });
      this.#keep({ ...alarm, active: false });
    }
  }

  /** A failed write is over as soon as it has happened, so it only waits to be acknowledged. */
  note({ cause, mode, time, writer, writes, verdict }: AuditRecord): void {
    if (cause !== 'request' || mode === 'shadow' || verdict === 'rejected' || verdict === 'pending') return;
    const failed = writes.find(({ outcome }) => outcome !== 'confirmed');
    if (!failed || this.#alarms.has(`write:${failed.point}`)) return;
    const message = `a write by ${writer} ended as ${failed.outcome}: ${failed.detail}`;
    this.#raise({ id: `write:${failed.point}`, message, since: time, active: false, acknowledged_by: null });
  }

  acknowledge(id: string, by: string): Alarm | undefined {
    const alarm = this.#alarms.get(id);
    if (!alarm) return undefined;
    const acknowledged = { ...alarm, acknowledged_by: alarm.acknowledged_by ?? by };
    this.#parts.log.info(`alarm ${id} acknowledged by ${by}`, { alarm: id });
    this.#keep(acknowledged);
    return acknowledged;
  }

  *#causes(
    { snapshot, states }: Situation,
    protections: ReadonlyMap<string, { reason: string }>,
  ): Generator<[string, Cause]> {
    for (const [id, rule] of this.rules) {
      const { point, stalePoints, hysteresis, delay } = rule;
      if (point === undefined) {
        const silent = stalePoints.filter((watched) => goodValue(snapshot, watched) === undefined);
        if (silent.length > 0) yield [id, { delay, message: `no fresh reading of ${listSome(silent)}` }];
        continue;
      }
      const value = goodValue(snapshot, point);
      // A sensor that dies ends no alarm.
      if (value === undefined) yield [id, { delay }];
      else if (passes(rule, value, this.#alarms.get(id)?.active ? hysteresis : 0)) {
        yield [id, { delay, message: `${describeCondition(rule)}, at ${formatValue(value)}` }];
      }
    }
    for (const [point, { owed }] of states) {
      const isStuck = owed && (owed.tries > 0 || owed.isBlocked);
      if (owed)
        yield [`owed:${point}`, { delay: 0, message: isStuck ? `its fallback is owed: ${owed.obstacle}` : undefined }];
    }
    for (const [name, { reason }] of protections) yield [`protection:${name}`, { delay: 0, message: reason }];
    const found = this.ofAgents();
    for (const [id, message] of found ?? []) yield [id, { delay: 0, message }];
    if (!found) for (const id of this.#alarms.keys()) if (isAgent(id)) yield [id, { delay: 0 }];
  }

  #raise(alarm: Alarm): void {
    this.#parts.log.warn(`ALARM ${alarm.id}: ${alarm.message}`, { alarm: alarm.id });
    this.#keep(alarm);
  }

  #keep(alarm: Alarm): void {
    if (alarm.active || alarm.acknowledged_by === null) this.#alarms.set(alarm.id, alarm);
    else this.#alarms.delete(alarm.id);
    this.#parts.save(this.listed);
    this.#parts.events.emit('alarm', alarm);
  }
}
