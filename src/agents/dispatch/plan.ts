import { z } from 'zod';
import { clamp, rounded, sum } from '../../core/arithmetic.ts';
import { isoTime } from '../../core/clock.ts';
import { HOUR, MINUTE } from '../../core/duration.ts';
import { messageOf } from '../../core/errors.ts';
import type { Unit } from '../../grid/dispatch/merit-order.ts';
import { forecastOutput } from '../../tools/forecast/request.ts';
import { dispatchJob } from '../../tools/grid/economic-dispatch.ts';
import type { RunContext } from '../runtime/agent.ts';
import type { Tie } from '../runtime/ties.ts';

const HOURS = 24;

export const planSchema = z.object({
  made: z.string(),
  generators: z.array(z.string()),
  /** With no hours, why there are none. */
  note: z.string().optional(),
  total_cost: z.number().optional(),
  hours: z.array(
    z.object({
      time: z.string(),
      load_mw: z.number(),
      unmet_mw: z.number().optional(),
      outputs_mw: z.array(z.number()),
    }),
  ),
});
export type Plan = z.output<typeof planSchema>;

/** A plan is made anew each hour, and when a generator comes or goes. One that failed is tried again sooner. */
export function isCurrent({ made, generators, hours }: Plan, units: Unit[], wall: number): boolean {
  const age = wall - Date.parse(made);
  const isSame = String(generators) === String(units.map(({ name }) => name));
  return isSame && age >= 0 && age < (hours.length > 0 ? HOUR : 5 * MINUTE);
}

/** It never rejects, so that the want of a plan holds up no setpoint. */
export async function dayAhead(loads: Tie[], units: Unit[], context: RunContext<unknown>): Promise<Plan> {
  const { snapshot, services, signal } = context;
  const heading = { made: isoTime(snapshot.now.wall), generators: units.map(({ name }) => name) };
  try {
    const forecast = [...(await forecastOf(loads, context))];
    const [least, most] = [sum(units.map(({ pMinMw }) => pMinMw)), sum(units.map(({ pMaxMw }) => pMaxMw))];
    const loadsMw = forecast.map(([, mw]) => clamp(mw, least, most));
    const result = await services.compute(dispatchJob, [{ units, loadsMw, stepMinutes: 60 }], { signal });
    if (!result.feasible) return { ...heading, note: result.why, hours: [] };
    const hours = forecast.map(([time, mw], hour) => ({
      time,
      load_mw: rounded(mw),
      unmet_mw: rounded(mw - (loadsMw[hour] ?? mw)) || undefined,
      outputs_mw: result.periods[hour]?.outputsMw.map((own) => rounded(own)) ?? [],
    }));
    return { ...heading, total_cost: rounded(result.totalCost, 2), hours };
  } catch (error) {
    return { ...heading, note: messageOf(error), hours: [] };
  }
}

async function forecastOf(loads: Tie[], { tools }: RunContext<unknown>): Promise<Map<string, number>> {
  const totals = new Map<string, number>();
  for (const { point, scale } of loads) {
    const answer = await tools.call('load_forecast', { point, horizon_minutes: 60 * HOURS, step_minutes: 60 });
    for (const { time, value } of z.object(forecastOutput).parse(answer).forecast)
      totals.set(time, (totals.get(time) ?? 0) + value * scale);
  }
  return totals;
}

export function describePlan({ note, total_cost, hours }: Plan): string {
  if (hours.length === 0) return `no day-ahead plan yet: ${note}`;
  const peak = hours.reduce((most, hour) => (hour.load_mw > most.load_mw ? hour : most));
  const unmet = hours.filter(({ unmet_mw }) => unmet_mw).length;
  const gap = unmet > 0 ? `, and the generators cannot match ${unmet} h of it` : '';
  return `the day ahead peaks at ${peak.load_mw} MW and costs ${total_cost}${gap}`;
}
