import { z } from 'zod';
import { HOUR, MINUTE } from '../core/duration.ts';
import type { Point, PointId, Value } from '../core/point.ts';
import type { Mode } from '../core/proposal.ts';
import type { Schedule } from '../core/schedule.ts';
import { durationWithin } from '../core/schema.ts';
import type { Wiring } from '../core/wiring.ts';
import { conditionKeys, pointTestKeys, valueSchema } from './conditions.ts';

const hold = durationWithin('1s', '366d');
const wait = durationWithin('0s', '1d');
const bounds = { min: z.number().optional(), max: z.number().optional(), max_step: z.number().positive().optional() };

export const limitSchema = z
  .strictObject({
    kind: z.enum(['setpoint', 'switch', 'action']).default('setpoint'),
    mode: z.enum(['shadow']).optional(),
    ...bounds,
    values: z.array(valueSchema).min(1).optional(),
    when: z.array(z.strictObject({ ...conditionKeys, ...bounds })).default([]),
    clamp: z.boolean().default(false),
    min_interval: wait.optional(),
    min_on: wait.optional(),
    min_off: wait.optional(),
    max_writes_per_day: z.int().min(1).max(10_000).optional(),
    max_hold: hold.optional(),
    default_hold: hold.optional(),
    manual_hold: durationWithin('0s', '366d').default(2 * HOUR),
    requires: z.array(z.string()).default([]),
    writers: z.array(z.string()).min(1).default(['operator']),
    exempt: z.array(z.string()).default([]),
    needs_approval: z.array(z.string()).default([]),
    approve_within: hold.default(15 * MINUTE),
    fallback: z.union([z.number(), z.boolean(), z.string()], 'expected a value, "restore" or "hold"').optional(),
    fallback_ramp: durationWithin('1s', '1d').optional(),
  })
  .transform(({ default_hold, fallback, ...limit }) => {
    const word = typeof fallback === 'string' ? fallback.toLowerCase() : undefined;
    return {
      ...limit,
      default_hold: default_hold ?? Math.min(30 * MINUTE, limit.max_hold ?? Number.POSITIVE_INFINITY),
      fallback: (word === 'restore' || word === 'hold' ? word : fallback) as Value | undefined,
    };
  });
export type Limit = z.output<typeof limitSchema>;

export const interlockSchema = z.discriminatedUnion(
  'type',
  [
    /** `high` stays at least `min` above `low`. */
    z.strictObject({ type: z.literal('gap'), low: z.string(), high: z.string(), min: z.number().nonnegative() }),
    /** The points add up to at most `max`. A point that is on counts as 1. */
    z.strictObject({ type: z.literal('sum'), points: z.array(z.string()).min(2), max: z.number() }),
    /** `point` is not written, or not with the value `to`, while another point may be in some state. */
    z.strictObject({
      type: z.literal('forbid'),
      point: z.string(),
      to: valueSchema.optional(),
      while: z.strictObject(pointTestKeys),
    }),
  ],
  'expected a "type" of gap, sum or forbid',
);
export type Interlock = z.output<typeof interlockSchema>;

export const protectionSchema = z.strictObject({
  ...pointTestKeys,
  hysteresis: z.number().nonnegative().default(1),
  write: z.record(z.string(), valueSchema),
});
export type Protection = z.output<typeof protectionSchema>;

/** All that the site file says of what may be written. */
export type Policy = {
  mode: Mode;
  timezone: string;
  points: ReadonlyMap<PointId, Point>;
  limits: ReadonlyMap<PointId, Limit>;
  interlocks: readonly Interlock[];
  networks?: ReadonlyMap<string, Wiring>;
  protections: ReadonlyMap<string, Protection>;
  schedules: ReadonlyMap<string, Schedule>;
};

export function modeOf({ mode, limits }: Policy, point: PointId): Mode {
  return limits.get(point)?.mode ?? mode;
}

/** An agent of the site file, one that came through the API, or a client of `gridwarden mcp`. */
export function isAgent(writer: string): boolean {
  return writer.startsWith('agent:') || writer.startsWith('api:') || writer === 'mcp';
}

/** No entry point gives a writer such a name: only the site file's protections have one. */
export function isProtection(writer: string): boolean {
  return writer.startsWith('protection:');
}

export function mayWrite(limit: Limit, writer: string): boolean {
  return isProtection(writer) || limit.writers.includes(writer);
}

/** From step, interval, budget and `requires`; never from range or interlocks. */
export function isExempt(limit: Limit, writer: string): boolean {
  return isProtection(writer) || limit.exempt.includes(writer);
}

/** Lower is stronger. A writer that the limit does not list is the weakest of all. */
export function rank(limit: Limit, writer: string): number {
  if (isProtection(writer)) return -1;
  const index = limit.writers.indexOf(writer);
  return index < 0 ? limit.writers.length : index;
}

export function intoRange({ min = -Infinity, max = Infinity }: Limit, value: number): number {
  return Math.min(max, Math.max(min, value));
}

export function pointsOf(interlock: Interlock): PointId[] {
  if (interlock.type === 'gap') return [interlock.low, interlock.high];
  return interlock.type === 'sum' ? interlock.points : [interlock.point, interlock.while.point];
}
