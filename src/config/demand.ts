import { z } from 'zod';
import type { Demand, Meter } from '../building/demand.ts';
import { durationWithin } from '../core/schema.ts';
import { type Problem, suggestion } from '../core/suggest.ts';
import { conversion } from '../core/units.ts';
import { faultsAt, type Points, unknownPoint } from './conditions.ts';

export const demandSchema = z.strictObject({
  meter: z.string().optional().describe("the point of the site's power, in W, kW or MW; caps and baselines need it"),
  hvac_meter: z
    .string()
    .optional()
    .describe("the point of the HVAC's power, for a better estimate of what can be shed"),
  shed_first: z
    .array(z.string())
    .default([])
    .describe("zones in the order of shedding; the rest follow in the file's order"),
  exempt: z.array(z.string()).default([]).describe('zones that are never shed'),
  max_shift_k: z.number().min(0.1).max(6).default(2).describe('how far a comfort band may widen on each side'),
  max_event: durationWithin('15m', '1d').prefault('6h').describe('the longest event'),
  precondition_k: z
    .number()
    .min(0)
    .max(3)
    .default(0.5)
    .describe('how far zones are warmed or cooled beforehand, up to half their band; 0 turns it off'),
  precondition: durationWithin('0s', '12h').prefault('3h').describe('how early that starts'),
  recovery: durationWithin('15m', '12h').prefault('2h').describe('the time from full shedding to none'),
  cost_per_kwh: z
    .number()
    .min(0)
    .default(1)
    .describe('what shedding costs this site; a fleet takes the cheapest first'),
});

export type DemandSettings = Pick<Demand, 'rules' | 'meter' | 'hvacMeter' | 'costPerKwh'>;

type Document = { demand: z.output<typeof demandSchema>; zones: Record<string, unknown> };

export function readDemand({ demand, zones }: Document, points: Points, problems: Problem[]): DemandSettings {
  const fault = faultsAt(['demand'], problems);
  const names = Object.keys(zones);
  const listed = new Set<string>();
  for (const key of ['shed_first', 'exempt'] as const) {
    for (const [index, zone] of demand[key].entries()) {
      if (!names.includes(zone)) fault([key, index], `unknown zone "${zone}"; ${suggestion(zone, names)}`);
      else if (listed.has(zone)) fault([key, index], `"${zone}" is listed twice in "shed_first" and "exempt"`);
      listed.add(zone);
    }
  }

  function meterAt(key: 'meter' | 'hvac_meter'): Meter | undefined {
    const id = demand[key];
    if (id === undefined) return undefined;
    const point = points.get(id);
    const kwPerUnit = point?.type === 'number' ? conversion(point.unit ?? '', 'kW')?.scale : undefined;
    if (kwPerUnit !== undefined) return { point: id, kwPerUnit };
    const found = point?.unit ? `is in ${point.unit}` : 'has no unit';
    fault([key], point ? `${id} ${found}; expected a power, in W, kW or MW` : unknownPoint(id, points));
    return undefined;
  }

  return {
    meter: meterAt('meter'),
    hvacMeter: meterAt('hvac_meter'),
    costPerKwh: demand.cost_per_kwh,
    rules: {
      ranked: [...demand.shed_first, ...names.filter((zone) => !listed.has(zone))],
      maxShiftK: demand.max_shift_k,
      maxEventMs: demand.max_event,
      preconditionK: demand.precondition_k,
      preconditionMs: demand.precondition,
      recoveryMs: demand.recovery,
    },
  };
}
