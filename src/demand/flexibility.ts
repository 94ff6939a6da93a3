import { z } from 'zod';
import { hundredths, mean } from '../core/arithmetic.ts';
import { MINUTE } from '../core/duration.ts';
import { type Delivered, figureOf } from './delivered.ts';

/** Of the power that could be shed, the share that one kelvin is taken to shed until an event has shown better. */
const SHARE_PER_K = { hvac: 0.15, site: 0.05 };

const zoneSchema = z.object({
  id: z.string(),
  side: z.enum(['heating', 'cooling']).nullable().describe('null where a reading is missing'),
  in_use: z.boolean(),
  room_k: z.number().describe('how far its setpoint can still give way'),
});
export type ZoneRoom = z.output<typeof zoneSchema>;

export const flexibilitySchema = z.object({
  kw: z.number().nullable().describe('the mean reduction to expect of an event that starts now'),
  basis: z.enum(['past_events', 'assumed', 'none']),
  why: z.string(),
  duration_minutes: z.number(),
  max_shift_k: z.number().describe('how far outside its comfort band a zone may be let go'),
  discomfort_kh_per_hour: z.number().describe('at the most, summed over the zones in use'),
  power_kw: z.number().nullable(),
  hvac_kw: z.number().nullable(),
  zones: z.array(zoneSchema).describe('in the order of shedding'),
});
export type Flexibility = z.output<typeof flexibilitySchema>;

export type Standing = {
  maxShiftK: number;
  maxEventMs: number;
  powerKw: number | undefined;
  hvacKw: number | undefined;
  zones: ZoneRoom[];
  /** What keeps the site from shedding anything more just now. */
  obstacle: string | undefined;
  events: Delivered[];
};

export function flexibility(standing: Standing): Flexibility {
  const { maxShiftK, powerKw, hvacKw, zones } = standing;
  const { kw, basis, why, ms } = estimate(standing);
  return {
    kw: figureOf(kw && Math.max(0, Math.min(kw, hvacKw ?? Infinity))),
    basis,
    why,
    duration_minutes: Math.round(ms / MINUTE),
    max_shift_k: maxShiftK,
    discomfort_kh_per_hour:
      kw === 0 ? 0 : hundredths(zones.reduce((sum, zone) => sum + (zone.in_use ? zone.room_k : 0), 0)),
    power_kw: figureOf(powerKw),
    hvac_kw: figureOf(hvacKw),
    zones,
  };
}

function estimate(standing: Standing): Pick<Flexibility, 'basis' | 'why'> & { kw: number | undefined; ms: number } {
  const { maxShiftK, maxEventMs, powerKw, hvacKw, zones, obstacle, events } = standing;
  const roomK = zones.reduce((sum, { room_k }) => sum + room_k / zones.length, 0);
  if (obstacle || roomK === 0)
    return { kw: 0, basis: 'none', why: obstacle ?? 'no setpoint has room to give way', ms: 0 };
  const shares = events.flatMap(({ reduction_percent }) => reduction_percent ?? []);
  if (powerKw !== undefined && shares.length > 0) {
    const percent = mean(shares);
    return {
      kw: ((powerKw * percent) / 100) * (roomK / maxShiftK),
      basis: 'past_events',
      why: `earlier events (${shares.length}) cut the site's power by ${hundredths(percent)} % on average`,
      ms: Math.min(maxEventMs, Math.max(...events.map(({ from, to }) => Date.parse(to) - Date.parse(from)))),
    };
  }
  const [kw, share, whose] =
    hvacKw === undefined ? [powerKw, SHARE_PER_K.site, "site's"] : [hvacKw, SHARE_PER_K.hvac, 'HVAC'];
  if (kw === undefined)
    return { kw, basis: 'none', why: 'no meter under "demand" has a fresh reading', ms: maxEventMs };
  const why = `no event has been measured, so each kelvin is assumed to shed ${100 * share} % of the ${whose} power`;
  return { kw: kw * share * roomK, basis: 'assumed', why, ms: Math.min(maxEventMs, 120 * MINUTE) };
}
