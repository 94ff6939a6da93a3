// Meets caps and events by moving comfort bands. One number, the depth, says how far down the ranking shedding has got.

import { z } from 'zod';
import { clamp } from '../core/arithmetic.ts';
import { MINUTE } from '../core/duration.ts';
import type { Goal } from './goals.ts';
import type { Side, Zone } from './zone.ts';

/** From one wall time up to another. With no `capKw` it is an event, which sheds all that may be shed. */
export type DemandWindow = { from: number; to: number; capKw?: number; isLeased?: boolean };

export type DemandRules = {
  /** The zones that may be shed, first to go first. */
  ranked: readonly string[];
  maxShiftK: number;
  preconditionK: number;
  preconditionMs: number;
  recoveryMs: number;
};

/** This is a stored format. `depth` is from 0 to 1, and the return slows down above `ceiling_kw`. */
export const sheddingSchema = z.object({
  at: z.number(),
  depth: z.number().min(0).max(1),
  deepest_since: z.number().optional(),
  kw: z.number().optional(),
  cap_kw: z.number().optional(),
  ceiling_kw: z.number().optional(),
  gain: z.number().optional(),
  excess: z.number().optional(),
});
export type Shedding = z.output<typeof sheddingSchema>;

/** The power is held this far under a cap, since the next reading comes too late to prevent an excess. */
export const HEADROOM = 0.04;
/** The depth that is added for an excess as large as the cap. */
const GAIN = 4;
/** The time that plant takes to show a change on the meter. Runs that come sooner share one correction. */
const RESPONSE_MS = 10 * MINUTE;
/** The share of its pace that the return keeps above its ceiling, and under a cap, which catching up would break. */
const SLOW_RETURN = 1 / 3;
/** For an orchestrator's cap. The first correction has no time behind it, and counts for `firstMs`. */
const TRACKING = { leastGain: 0.5, mostGain: 8, firstMs: 2 * MINUTE };
const PRECONDITION_STEPS = 4;
/** A planner aims at the band of the end of its step, so a goal must reach that far to count now. */
const LOOK_AHEAD_MS = 30 * MINUTE;

/** Shedding starts this long before a request does, since setpoints move in steps and plant takes time to follow. */
const LEAD_MS = 15 * MINUTE;

/** The requests to shed for now. */
export function inForce(windows: readonly DemandWindow[], wall: number): DemandWindow[] {
  return windows.filter(({ from, to }) => from - LEAD_MS <= wall && wall < to);
}

/**
 * An orchestrator's cap is a share of a sum. An excess at one site harms nothing while it is made up for, and shedding
 * too much wastes comfort, so such a cap is followed from both sides and not only stayed under.
 */
export function isTracking(active: readonly DemandWindow[]): boolean {
  return active.length > 0 && active.every(({ isLeased }) => isLeased);
}

function lowestCap(windows: readonly DemandWindow[]): number | undefined {
  const caps = windows.flatMap(({ capKw }) => capKw ?? []);
  return caps.length > 0 ? Math.min(...caps) : undefined;
}

/** `kw` is the meter's recent mean, where it is fresh. Undefined once there is nothing in force and nothing to return. */
export function nextShedding(
  rules: DemandRules,
  active: readonly DemandWindow[],
  now: { at: number; kw: number | undefined },
  before: Shedding | undefined,
): Shedding | undefined {
  const { at, kw } = now;
  const elapsed = Math.max(0, at - (before?.at ?? at));
  const returnable = elapsed / rules.recoveryMs;
  const depth = before?.depth ?? 0;
  const cap = lowestCap(active);
  const ceiling = (isTracking(active) ? undefined : cap) ?? before?.ceiling_kw ?? kw;
  const withDepth = (next: number): Shedding => ({
    ...now,
    depth: clamp(next, 0, 1),
    deepest_since: next >= 1 ? (before?.deepest_since ?? at) : undefined,
    cap_kw: cap,
    ceiling_kw: ceiling,
  });

  if (active.some(({ capKw }) => capKw === undefined)) return withDepth(1);
  if (cap === undefined) {
    const left = depth - returnable * ((kw ?? -Infinity) > (ceiling ?? Infinity) ? SLOW_RETURN : 1);
    return left > 1e-6 ? withDepth(left) : undefined;
  }
  if (kw === undefined) return withDepth(depth);
  if (isTracking(active)) {
    const excess = kw / cap - (1 - HEADROOM);
    const gain = nextGain(excess, before);
    const share = Math.min(1, (before ? elapsed : TRACKING.firstMs) / RESPONSE_MS);
    return { ...withDepth(depth + gain * share * excess), gain, excess };
  }
  const expected = kw + Math.max(0, kw - (before?.kw ?? kw));
  const share = before?.cap_kw === cap ? Math.min(1, elapsed / RESPONSE_MS) : 1;
  return withDepth(depth + Math.max(-returnable * SLOW_RETURN, GAIN * share * (expected / cap - (1 - HEADROOM))));
}

/** Halved when a correction overshoots, and raised while corrections fall short. */
function nextGain(excess: number, before: Shedding | undefined): number {
  const { gain = GAIN, excess: last = 0, depth = 0 } = before ?? {};
  if (excess * last < 0) return Math.max(TRACKING.leastGain, gain / 2);
  return last !== 0 && depth > 0 && depth < 1 ? Math.min(TRACKING.mostGain, 1.5 * gain) : gain;
}

/** Kelvins by which each zone's band is widened. A zone gives all that it may before the next gives any. */
export function shiftsAt({ ranked, maxShiftK }: DemandRules, depth: number): Map<string, number> {
  const shifts = ranked.map((zone, rank): [string, number] => [
    zone,
    Math.round(100 * maxShiftK * clamp(depth * ranked.length - rank, 0, 1)) / 100,
  ]);
  return new Map(shifts.filter(([, shift]) => shift > 0));
}

/** Each lasts until its zone's turn to return, so that no planner starts to recover while a request is in force. */
export function shedGoals(rules: DemandRules, active: readonly DemandWindow[], { at, depth }: Shedding): Goal[] {
  const end = Math.max(at, ...active.map(({ to }) => to));
  return [...shiftsAt(rules, depth)].map(([zone, shift], rank) => ({
    zones: [zone],
    from: at,
    to: end + LOOK_AHEAD_MS + (depth - rank / rules.ranked.length) * rules.recoveryMs,
    shift: [-shift, shift],
  }));
}

/** The side whose setpoint the air is nearer to. Undefined where a reading is missing. */
export function workingSide(zone: Zone, read: (point: string) => number | undefined): Side | undefined {
  if (zone.heating === undefined || zone.cooling === undefined) return zone.heating ? 'heating' : 'cooling';
  const [air, heating, cooling] = [zone.temperature, zone.heating, zone.cooling].map(read);
  if (air === undefined || heating === undefined || cooling === undefined) return undefined;
  return air < (heating + cooling) / 2 ? 'heating' : 'cooling';
}

/** `side` is the one that works. `opens` says that the zone's schedule has it in use during the request. */
export type Preparable = { zone: string; side: Side; bandK: number; opens: boolean };

/** Stores heat or cold within the comfort band, in small steps, so that this makes no peak of its own. */
export function preconditionGoals(rules: DemandRules, { from }: DemandWindow, zones: readonly Preparable[]): Goal[] {
  const { preconditionK, preconditionMs } = rules;
  if (preconditionK === 0 || preconditionMs <= LEAD_MS) return [];
  return zones.flatMap(({ zone, side, bandK, opens }) => {
    const step = Math.min(preconditionK, bandK / 2) / PRECONDITION_STEPS;
    return Array.from(
      { length: PRECONDITION_STEPS },
      (_, index): Goal => ({
        zones: [zone],
        from: from - preconditionMs + ((preconditionMs - LEAD_MS) * index) / PRECONDITION_STEPS,
        to: from + LOOK_AHEAD_MS,
        shift: side === 'heating' ? [step, 0] : [0, -step],
        ...(opens && { inUse: true }),
      }),
    );
  });
}

/** What the daemon holds of demand response, for agents and tools. */
export type Demand = {
  rules: DemandRules & { maxEventMs: number };
  /** `kwPerUnit` turns a reading into kW. */
  meter?: Meter;
  hvacMeter?: Meter;
  /** Those of the last weeks too, oldest first. */
  windows: readonly (DemandWindow & { id: string })[];
  /** Those that are on a whole fleet's demand, and not on this site's. */
  fleetWindows: readonly DemandWindow[];
  /** What shedding costs this site, as an orchestrator compares it with others. */
  costPerKwh: number;
  /** The meter's mean over the last minutes, up to 15. Undefined unless it is good now. */
  meanKw(overMs: number): number | undefined;
  /** The setpoints of zones that may be shed, which an energy agent controls. */
  driven(): string[];
  /** What keeps the site from shedding anything just now. */
  obstacle(): string | undefined;
};

export type Meter = { point: string; kwPerUnit: number };
