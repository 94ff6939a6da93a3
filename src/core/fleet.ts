// What an orchestrator and a site say to each other. This is a public format.
import { z } from 'zod';
import { durationWithin } from './schema.ts';

const kw = z.number().min(-1e7).max(1e7);
const lease = durationWithin('1s', '1h');

/** A `report` renews the cap in force where `keep_kw` names it. It never places or changes one. */
export const fleetRequestSchema = z.discriminatedUnion('action', [
  z.strictObject({ action: z.literal('report'), keep_kw: kw.optional(), for: lease }),
  z.strictObject({ action: z.literal('cap'), kw: kw.positive(), for: lease }),
  z.strictObject({ action: z.literal('release') }),
]);
export type FleetRequest = z.input<typeof fleetRequestSchema>;

/** `shed_kw` is given up already, and `flexible_kw` is on offer besides. */
export const offerSchema = z.object({
  shed_kw: kw.nonnegative(),
  flexible_kw: kw.nonnegative(),
  cost_per_kwh: z.number().nonnegative(),
});

/** The answer to every request. The powers are null with no fresh reading, and `cap_kw` where there is no cap. */
export const fleetReportSchema = offerSchema.extend({
  demand_kw: kw.nullable(),
  shed_kw: offerSchema.shape.shed_kw.nullable(),
  flexible_kw: offerSchema.shape.flexible_kw.nullable(),
  cap_kw: kw.nullable(),
});
export type FleetReport = z.output<typeof fleetReportSchema>;
