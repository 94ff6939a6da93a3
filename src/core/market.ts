// The protocol between the market driver and an exchange. The driver's points carry the same JSON, as text.
import { z } from 'zod';

/** Two days of five minutes. */
const MAX_PERIODS = 576;
export const MAX_BID_PERIODS = 96;

const time = z.iso.datetime({ offset: true }).transform((text) => new Date(text).toISOString());
const price = z.number().min(-1e9).max(1e9);

/** With no price it takes any. */
const orderSchema = z.strictObject({ quantity_mw: z.number().positive(), price_per_mwh: price.optional() });
export type Order = z.output<typeof orderSchema>;
const orders = z.array(orderSchema).max(1000).default([]);

/** `offers` sell and `bids` buy. */
export const bidSchema = z.strictObject({
  periods: z
    .array(z.strictObject({ start: time, offers: orders, bids: orders }))
    .min(1)
    .max(MAX_BID_PERIODS)
    .refine((all) => new Set(all.map(({ start }) => start)).size === all.length, 'a period is listed twice'),
});
export type Bid = z.output<typeof bidSchema>;

/** `sold_mw` is negative for what was bought. */
const periodSchema = z.object({
  start: time,
  end: time,
  closes: time,
  has_bid: z.boolean(),
  award: z.object({ sold_mw: z.number(), price_per_mwh: price.nullable() }).nullish(),
});
export type Period = z.output<typeof periodSchema>;

export const bookSchema = z.object({ periods: z.array(periodSchema).max(MAX_PERIODS) });

export function periodAt(periods: Period[], wall: number): Period | undefined {
  return periods.find(({ start, end }) => Date.parse(start) <= wall && wall < Date.parse(end));
}

/** Undefined where a bid still waits for its result. */
export function soldMw({ has_bid, award }: Period): number | undefined {
  return award?.sold_mw ?? (has_bid ? undefined : 0);
}

export function totalMw(side: Order[]): number {
  return side.reduce((total, { quantity_mw }) => total + quantity_mw, 0);
}
