import { z } from 'zod';
import { MINUTE } from '../core/duration.ts';
import type { Point, PointId, Value } from '../core/point.ts';
import type { Mode } from '../core/proposal.ts';
import type { Schedule } from '../core/schedule.ts';
import { durationWithin } from '../core/schema.ts';
import type { Wiring } from '../core/wiring.ts';
import { conditionKeys, pointTestKeys, valueSchema } from './conditions.ts';

const hold = durationWithin('1s', '366d');
const wait = durationWithin('0s', '1d');
const bounds = {
  min: z.number().optional().describe('the lowest value allowed; a number needs `min` and `max`, or `values`'),
  max: z.number().optional().describe('the highest value allowed'),
  max_step: z.number().positive().optional().describe('the largest change in one write'),
};

export const limitSchema = z
  .strictObject({
    kind: z
      .enum(['setpoint', 'switch', 'action'])
      .default('setpoint')
      .describe('a switch or an action has no lease and no fallback; an action is sent even where it changes nothing'),
    mode: z.enum(['shadow']).optional().describe('keeps this one point in shadow mode on a live site'),
    ...bounds,
    values: z.array(valueSchema).min(1).optional().describe('the only values allowed'),
    when: z
      .array(z.strictObject({ ...conditionKeys, ...bounds }))
      .default([])
      .describe('cases that narrow the limit while their condition holds'),
    clamp: z.boolean().default(false).describe('cuts a number to range and step, rather than refuse it'),
    min_interval: wait.optional().describe('the least time between two writes'),
    min_on: wait.optional().describe('how long it stays on before anything may switch it; a number is off at 0'),
    min_off: wait.optional().describe('how long it stays off'),
    max_writes_per_day: z.int().min(1).max(10_000).optional().describe('the most writes in any 24 hours'),
    max_hold: hold.optional().describe('the longest lease'),
    default_hold: hold
      .optional()
      .describe('the lease of a request that names no time; by default 30m, or `max_hold` if that is less'),
    manual_hold: durationWithin('0s', '366d')
      .prefault('2h')
      .describe('how long agents keep off after a change at the device; 0s suits a point with a programme of its own'),
    requires: z.array(z.string()).default([]).describe('points that must be fresh and good'),
    writers: z
      .array(z.string())
      .min(1)
      .default(['operator'])
      .describe('strongest first, of `operator`, `scada`, `api`, `mcp`, `agent:<id>` and `api:<id>`'),
    exempt: z.array(z.string()).default([]).describe('writers that are spared step, interval, budget and `requires`'),
    needs_approval: z.array(z.string()).default([]).describe('writers whose requests wait for `approve` or `deny`'),
    approve_within: hold.prefault('15m').describe('how long such a request waits'),
    fallback: z
      .union([z.number(), z.boolean(), z.string()], 'expected a value, "restore" or "hold"')
      .optional()
      .describe(
        'required for a setpoint, and written when its last lease ends: a value, `restore` (what it held before) or `hold` (nothing)',
      ),
    fallback_ramp: durationWithin('1s', '1d')
      .optional()
      .describe(
        'the fallback goes in steps of `max_step`, this far apart; a stop goes straight there, as does a step too small for the register',
      ),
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
    z.strictObject({
      type: z.literal('gap').describe('`high` stays at least `min` above `low`'),
      low: z.string().describe('the lower point, such as a heating setpoint'),
      high: z.string().describe('the higher point'),
      min: z.number().nonnegative().describe('the least difference'),
    }),
    z.strictObject({
      type: z.literal('sum').describe('the points add up to at most `max`'),
      points: z.array(z.string()).min(2).describe('one that is on counts as 1'),
      max: z.number().describe('the highest sum'),
    }),
    z.strictObject({
      type: z.literal('forbid').describe('`point` is not written while a condition may hold'),
      point: z.string().describe('the point that is guarded'),
      to: valueSchema.optional().describe('forbids only this value'),
      while: z
        .strictObject(pointTestKeys)
        .describe('the condition, which may hold unless a fresh reading shows otherwise'),
    }),
  ],
  'expected a "type" of gap, sum or forbid',
);
export type Interlock = z.output<typeof interlockSchema>;

export const protectionSchema = z.strictObject({
  ...pointTestKeys,
  hysteresis: z
    .number()
    .nonnegative()
    .default(1)
    .describe('it ends once the reading is this far back from the threshold'),
  write: z.record(z.string(), valueSchema).describe('the setpoints that it holds, each with its value'),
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

const indexes = new WeakMap<readonly Interlock[], Map<PointId, Interlock[]>>();

/** The interlocks that name a point. Every write asks this many times, so each list is indexed once. */
export function touching(interlocks: readonly Interlock[], point: PointId): readonly Interlock[] {
  let index = indexes.get(interlocks);
  if (!index) {
    index = new Map();
    for (const interlock of interlocks) {
      for (const id of new Set(pointsOf(interlock))) index.set(id, [...(index.get(id) ?? []), interlock]);
    }
    indexes.set(interlocks, index);
  }
  return index.get(point) ?? [];
}
