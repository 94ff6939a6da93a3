import { z } from 'zod';
import { DAY, MINUTE } from './duration.ts';
import { localTime, weekdayOf } from './local-time.ts';
import { scheduleSchema } from './schedule.ts';

const MINUTES_A_DAY = DAY / MINUTE;
const MINUTES_A_WEEK = 7 * MINUTES_A_DAY;
const MAX_PERIODS = 100;

const amount = z.number().nonnegative();

/** Checked as a schedule's hours are, and kept as typed, so that a tariff stays plain data. */
const weekly = z.record(z.string(), z.array(z.string())).superRefine((hours, context) => {
  for (const { path, message } of scheduleSchema.safeParse({ weekly: hours }).error?.issues ?? []) {
    context.addIssue({ code: 'custom', path: path.slice(1), message });
  }
});

const period = z
  .strictObject({
    price_per_kwh: z.number().describe('the price in this period'),
    weekly: weekly.optional().describe('its hours, as in a schedule'),
    months: z
      .array(z.int().min(1).max(12))
      .min(1)
      .optional()
      .describe('its months; a period needs these, `weekly` or both'),
  })
  .refine(({ weekly, months }) => weekly ?? months, 'a period needs "weekly" hours, "months" or both');

/** Prices are in any one currency. "Fuel" is whatever is not electricity, by the kWh of it that is bought. */
export const tariffSchema = z.strictObject({
  price_per_kwh: amount.describe('the price of electricity outside every period'),
  periods: z
    .array(period)
    .max(MAX_PERIODS)
    .default([])
    .describe('other prices; the first that holds applies, on holidays too'),
  demand_per_kw: amount.default(0).describe("the charge for each kW of a calendar month's highest 15-minute mean"),
  fuel_price_per_kwh: amount.optional().describe('the price of gas, other fuels, and district heating and cooling'),
  carbon_kg_per_kwh: amount.optional().describe('the emissions of electricity'),
  fuel_carbon_kg_per_kwh: amount.optional().describe('the emissions of other fuels'),
  carbon_price_per_kg: amount
    .default(0)
    .describe('what a planner may pay to avoid a kilogram; no part of a reported cost'),
});

export type Tariff = z.output<typeof tariffSchema>;
type Period = Tariff['periods'][number];

const openMinutes = new WeakMap<Period, Uint8Array>();

/** A flag for each minute of the week, from Monday's midnight. A planner asks for hundreds of prices in each run. */
function minutesOf(period: Period): Uint8Array {
  let flags = openMinutes.get(period);
  if (flags) return flags;
  flags = new Uint8Array(MINUTES_A_WEEK).fill(period.weekly ? 0 : 1);
  for (const [day, spans] of scheduleSchema.parse({ weekly: period.weekly ?? {} }).week.entries()) {
    for (const { start, end } of spans) {
      for (let minute = start; minute < end; minute++) flags[(day * MINUTES_A_DAY + minute) % MINUTES_A_WEEK] = 1;
    }
  }
  openMinutes.set(period, flags);
  return flags;
}

/** The price of a kWh of electricity at a moment, by the clock on the site's wall. It holds no carbon price. */
export function priceAt({ price_per_kwh, periods }: Tariff, timezone: string, wall: number): number {
  if (periods.length === 0) return price_per_kwh;
  const local = new Date(localTime(timezone, wall));
  const month = local.getUTCMonth() + 1;
  const minute = weekdayOf(local.getTime()) * MINUTES_A_DAY + local.getUTCHours() * 60 + local.getUTCMinutes();
  const holding = periods.find((entry) => (entry.months?.includes(month) ?? true) && minutesOf(entry)[minute]);
  return holding?.price_per_kwh ?? price_per_kwh;
}
