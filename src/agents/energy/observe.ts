import { z } from 'zod';
import type { ZoneCondition } from '../../building/candidates.ts';
import { habitsSchema, NO_HABITS, noted } from '../../building/habits.ts';
import { lapsesSchema, noLapses, noteLapse } from '../../building/lapses.ts';
import { learn, MAX_STEPS_APART, newZoneModel, noiseOf, stepsSince, zoneModelSchema } from '../../building/learn.ts';
import { margin } from '../../building/outlook.ts';
import { arrived, FIRST_START, startSchema } from '../../building/start.ts';
import { after, felt, feltPerAir } from '../../building/thermal.ts';
import { type Setpoints, SIDES, type Side, type Zone } from '../../building/zone.ts';
import { localTime } from '../../core/local-time.ts';
import { goodNumber, goodValue } from '../../core/sample.ts';
import type { RunContext } from '../runtime/agent.ts';
import { type Future, foresee, isExpected, middleOf, type Subject } from './foresee.ts';

/** The rule starts at most eight hours ahead of need. */
const RULE_STEPS = 32;
/** No room is colder or hotter than this: such a reading is a sensor's fault, and must not be learned or acted on. */
const PLAUSIBLE_C = { min: -30, max: 60 };
const MAX_OPERATIVE_OFFSET_K = 10;

/** This is a stored format: what has been learned of one zone. */
export const zoneMemorySchema = z.object({
  zone: z.string(),
  /** The sensor that it was learned from. */
  point: z.string(),
  model: zoneModelSchema,
  start: startSchema,
  lapses: lapsesSchema,
  /** What the last step was to keep to, and the sides that could have done more for it. */
  held: z.object({ band: z.tuple([z.number(), z.number()]).readonly(), sides: z.array(z.enum(SIDES)) }).optional(),
  habits: habitsSchema.optional(),
});
export type ZoneMemory = z.output<typeof zoneMemorySchema>;

/** `effort` is what its plant did in a step that has just ended. */
export type SeenZone = Subject & { memory: ZoneMemory; condition: ZoneCondition; effort?: number | undefined };

/** A zone as the agent sees it, having learned from that, or the point without which it must leave the zone alone. */
export function observe(
  [id, zone]: readonly [string, Zone],
  future: Future,
  context: RunContext<unknown>,
  before: ZoneMemory | undefined,
): SeenZone | { lacks: string } {
  const { snapshot } = context;
  const { site, wall } = future;
  const air = goodNumber(snapshot, zone.temperature);
  if (air === undefined || air < PLAUSIBLE_C.min || air > PLAUSIBLE_C.max) return { lacks: zone.temperature };

  const latitudes: Subject['latitudes'] = {};
  const sides: ZoneCondition['sides'] = {};
  // In shadow mode these differ from the latitude's, which are what would have been written.
  const setpoints: Setpoints = {};
  for (const side of SIDES) {
    const point = zone[side];
    if (point === undefined) continue;
    const [latitude, held] = [context.latitude(point), goodNumber(snapshot, point)];
    if (latitude?.current === undefined || held === undefined) return { lacks: point };
    latitudes[side] = latitude;
    sides[side] = { current: latitude.current, budget: latitude.budget };
    setpoints[side] = held;
  }

  const measured = zone.operative === undefined ? undefined : goodNumber(snapshot, zone.operative);
  const operative = measured !== undefined && Math.abs(measured - air) <= MAX_OPERATIVE_OFFSET_K ? measured : undefined;
  const count = zone.occupancy === undefined ? undefined : goodValue(snapshot, zone.occupancy);
  const sensed = count === undefined ? undefined : Number(count) > 0;
  const known = before?.point === zone.temperature ? before : undefined;
  const steps = known ? stepsSince(known.model.at, wall) : 1;
  let habits = zone.occupancy !== undefined && zone.occupied === undefined ? (known?.habits ?? NO_HABITS) : undefined;
  for (let back = Math.min(steps, MAX_STEPS_APART); habits && sensed !== undefined && back > 0; back--) {
    habits = noted(habits, localTime(site.timezone, middleOf(wall, -back)), sensed);
  }
  const lapses = known?.lapses ?? noLapses();
  const subject = { id, zone, latitudes, lapses, presence: { sensed, habits } };

  const wasIn = habits && sensed !== undefined ? sensed : isExpected(future, zone, subject.presence, -1);
  const reading = { at: wall, air, operative, setpoints, drive: { ...future.sky(-1), people: Number(wasIn) } };
  const model = known?.model ?? newZoneModel(reading);
  const effort = learn(model, reading);

  const outlook = foresee(future, subject, RULE_STEPS);
  const [{ drive, band }] = outlook;
  // Between two steps the model stands still, and a sensor with little noise is newer.
  const smoothed = steps === 0 && noiseOf(model.sensors.air) < 0.01 ? air : model.past.air;
  const feltNow = felt(model, model.past, reading.drive, 0) + (smoothed - model.past.air) * feltPerAir(model);
  let start = known?.start ?? FIRST_START;
  if (start.starting && steps > 0 && wasIn) start = arrived(start, start.starting, feltNow, band);
  // In shadow mode, or under another writer, a miss is not the agent's.
  const isOwn = (side: Side): boolean => setpoints[side] === sides[side]?.current;
  if (known?.held && effort !== undefined) {
    const [low, high] = known.held.band;
    const inside = margin(model) / 2;
    for (const side of known.held.sides.filter(isOwn)) {
      noteLapse(lapses, localTime(site.timezone, middleOf(wall, -1)), side, feltNow, [low + inside, high - inside]);
    }
  }
  const gaps = site.interlocks.filter(({ low, high }) => low === zone.heating && high === zone.cooling);
  const condition: ZoneCondition = {
    model,
    outlook,
    air: smoothed,
    felt: feltNow,
    feltNext: felt(model, after(model.past, smoothed, drive), drive, 1),
    span: steps > 1 && steps <= MAX_STEPS_APART ? steps : 1,
    gap: Math.max(0, ...gaps.map(({ min }) => min)),
    sides,
    ahead: { rates: start },
  };
  return { ...subject, memory: { zone: id, point: zone.temperature, model, start, lapses, habits }, condition, effort };
}
