import { z } from 'zod';
import { SIDES, type Side, type Zone } from '../../building/zone.ts';
import { isoTime } from '../../core/clock.ts';
import { HOUR } from '../../core/duration.ts';
import { NotFound } from '../../core/errors.ts';
import { isOpen } from '../../core/schedule.ts';
import { suggestion } from '../../core/suggest.ts';
import type { SiteView } from '../site-view.ts';
import { defineTool, siteOf } from '../tool.ts';
import { controlOf, controlSchema } from './control.ts';
import { figureSchema, measureAll, pointFinder, present } from './measure.ts';

/** A thermostat's own dead band is about this wide. */
const NEAR_SETPOINT_K = 0.5;

const comfortSchema = z.object({
  zone: z.string(),
  temperature: figureSchema,
  comfort_c: z.tuple([z.number(), z.number()]),
  state: z.enum(['cold', 'comfortable', 'warm', 'unknown']),
  outside_by_k: z.number().describe('how far it is from the comfort band'),
  scheduled: z.boolean().nullable().describe('whether its schedule is open; null where it has none'),
});
export type Comfort = z.output<typeof comfortSchema>;

const cause = z.enum(['no_reading', 'no_control', 'setpoint_unknown', 'not_reaching', 'setpoint', 'none']);

function comfortOf(site: SiteView, name: string, zone: Zone, temperature: Comfort['temperature']): Comfort {
  const { schedules, timezone } = site.facts();
  const schedule = schedules.get(zone.occupied ?? '');
  const [low, high] = zone.comfort_c;
  const { value } = temperature;
  const isKnown = typeof value === 'number';
  return {
    zone: name,
    temperature,
    comfort_c: [low, high],
    state: !isKnown ? 'unknown' : value < low ? 'cold' : value > high ? 'warm' : 'comfortable',
    outside_by_k: isKnown ? Math.max(0, low - value, value - high) : 0,
    scheduled: schedule ? isOpen(schedule, timezone, site.now().wall) : null,
  };
}

export const checkComfort = defineTool({
  name: 'check_comfort',
  description: 'Lists the zones that are outside their comfort band or have no reading, the worst first.',
  input: z.strictObject({}),
  output: z.object({ zones: z.int(), outside: z.array(comfortSchema) }),
  run(_, context) {
    const site = siteOf(context);
    const [find, visible] = [pointFinder(site), new Set(site.points().map(({ id }) => id))];
    const zones = [...site.facts().zones]
      .filter(([, zone]) => visible.has(zone.temperature))
      .map(([name, zone]) => comfortOf(site, name, zone, present(find(zone.temperature))));
    const outside = zones.filter(({ state }) => state !== 'comfortable');
    return { zones: zones.length, outside: outside.sort((a, b) => b.outside_by_k - a.outside_by_k) };
  },
});

export const explainZone = defineTool({
  name: 'explain_zone',
  description:
    'Says why a zone is as cold or warm as it is, from its temperature, setpoints, their holders and schedule.',
  input: z.strictObject({ zone: z.string().max(64).describe("a zone's name") }),
  output: comfortSchema.extend({
    last_hour: figureSchema,
    setpoints: z.array(controlSchema.extend({ side: z.enum(SIDES) })),
    cause: cause.describe('not_reaching: the plant does not keep up. setpoint: it allows this temperature'),
    side: z.enum(SIDES).describe('the side that the cause is about'),
  }),
  async run({ zone: name }, context) {
    const site = siteOf(context);
    const { zones } = site.facts();
    const zone = zones.get(name);
    if (!zone) throw new NotFound(`unknown zone "${name}"; ${suggestion(name, zones.keys())}`);
    const comfort = comfortOf(site, name, zone, present(pointFinder(site)(zone.temperature)));
    const hour = { point: zone.temperature, statistic: 'summary', from: isoTime(site.now().wall - HOUR) } as const;
    const [last_hour = comfort.temperature] = await measureAll(site, [hour], context.signal);
    const setpoints = [];
    for (const side of SIDES) if (zone[side]) setpoints.push({ side, ...controlOf(await site.explain(zone[side])) });
    const values = new Map(setpoints.map(({ side, figure }) => [side, figure.value]));
    return { ...comfort, last_hour, setpoints, ...causeOf(comfort, values) };
  },
});

function causeOf(
  { state, temperature: { value } }: Comfort,
  setpoints: Map<Side, unknown>,
): { cause: z.output<typeof cause>; side: Side } {
  const side = state === 'warm' ? 'cooling' : 'heating';
  if (typeof value !== 'number') return { cause: 'no_reading', side };
  for (const [each, setpoint] of setpoints) {
    const shortfall = typeof setpoint === 'number' ? (setpoint - value) * (each === 'heating' ? 1 : -1) : 0;
    if (shortfall > NEAR_SETPOINT_K) return { cause: 'not_reaching', side: each };
  }
  if (state === 'comfortable') return { cause: 'none', side };
  const other = side === 'heating' ? 'cooling' : 'heating';
  const pushing = setpoints.get(other);
  if (typeof pushing === 'number' && (pushing - value) * (other === 'heating' ? 1 : -1) >= -NEAR_SETPOINT_K) {
    return { cause: 'setpoint', side: other };
  }
  if (!setpoints.has(side)) return { cause: 'no_control', side };
  return { cause: setpoints.get(side) === null ? 'setpoint_unknown' : 'setpoint', side };
}
