import { z } from 'zod';
import { absorb, age, newRegression, regressionSchema, unexplained } from './regression.ts';
import {
  after,
  DRIFT,
  type Drive,
  driftInputs,
  FEEL,
  feelInputs,
  felt,
  freeAir,
  leakage,
  pastSchema,
  STEP_MS,
  STEPS_A_DAY,
  steadyPast,
} from './thermal.ts';
import { type Setpoints, SIDES, SIGN, type Side, within } from './zone.ts';

/** A reading that comes this much of a step early counts as on time. */
const JITTER = 0.1;
/** Readings that are more steps apart than this teach nothing. */
export const MAX_STEPS_APART = 4;
/** The air is at its setpoint within this, and the sensor's noise. */
const HELD_K = 0.1;
/** With fewer operative readings than this, their model is dropped with the sensor. */
const ESTIMATE_STEPS = 3 * STEPS_A_DAY;
/** Noise, or air that drifts past its setpoint, would otherwise teach an ever greater overshoot. */
const DROOP_K = { min: -0.1, max: 1.5 };
const LEAST_REACH = 0.5;

const plantSchema = z.object({
  /** The most that it can do, as the kelvins by which it can hold the air apart from its surroundings. */
  reach: z.number(),
  /** How far short of its setpoint the air settles, as under a proportional valve. */
  droop: z.number(),
});
const sensorSchema = z.object({ last: z.array(z.number()).max(2), jitter: z.number() });
type Sensor = z.output<typeof sensorSchema>;

/** This is a stored format. The errors are running means of squares, in K². */
export const zoneModelSchema = z.object({
  at: z.number(),
  past: pastSchema,
  drift: regressionSchema(DRIFT),
  feel: regressionSchema(FEEL).optional(),
  plant: z.object({ heating: plantSchema, cooling: plantSchema }),
  sensors: z.object({ air: sensorSchema, operative: sensorSchema }),
  /** The steps that it has learned from: all, those with the plant off, and those with an operative reading. */
  steps: z.object({ all: z.int(), idle: z.int(), operative: z.int() }),
  /** Of the air one step ahead; of the air at a setpoint; of the feel one step ahead; and of the feel with no sensor. */
  errors: z.object({ air: z.number(), held: z.number(), feel: z.number(), estimate: z.number() }),
});
export type ZoneModel = z.output<typeof zoneModelSchema>;

/** `setpoints` are those that the device had, and `drive` is of the step that has just ended. */
export type Reading = { at: number; air: number; operative?: number | undefined; setpoints: Setpoints; drive: Drive };

export function newZoneModel({ at, air, drive }: Reading): ZoneModel {
  return {
    at: at - STEP_MS,
    past: steadyPast(air, drive),
    drift: newRegression(DRIFT),
    plant: { heating: { reach: 6, droop: 0 }, cooling: { reach: 6, droop: 0 } },
    sensors: { air: { last: [], jitter: 0.05 }, operative: { last: [], jitter: 0.05 } },
    steps: { all: 0, idle: 0, operative: 0 },
    errors: { air: 0.1, held: 0.01, feel: 0.01, estimate: 0.1 },
  };
}

export function stepsSince(then: number, now: number): number {
  return Math.floor((now - then) / STEP_MS + JITTER);
}

/** It follows faster while there is little behind it. */
const runningMean = (old: number, value: number, steps: number, memory: number): number =>
  old + (value - old) / Math.min(memory, steps + 8);

/** A room's temperature bends slowly, so the usual bend in three readings is noise. Returns the noise's variance. */
function hear(sensor: Sensor, value: number, steps: number): number {
  const [first, second] = sensor.last;
  if (first !== undefined && second !== undefined) {
    const bend = Math.abs(value - 2 * second + first);
    // It settles at the median, which a change of setpoint does not move.
    sensor.jitter = Math.max(
      0.005,
      sensor.jitter * Math.exp(Math.sign(bend - sensor.jitter) / Math.min(40, 4 + steps / 4)),
    );
  }
  sensor.last = [...sensor.last.slice(-1), value];
  return noiseOf(sensor);
}

/** The median size of the second difference of white noise is 1.65 times its deviation. */
export function noiseOf({ jitter }: Sensor): number {
  return (jitter / 1.65) ** 2;
}

/** Where a thermostat and its plant take air that would have drifted to `free`. */
export function conditioned(model: ZoneModel, free: number, setpoints: Setpoints): number {
  for (const side of SIDES) {
    const { reach, droop } = model.plant[side];
    const lack = SIGN[side] * ((setpoints[side] ?? free) - free) - (side in setpoints ? droop : 0);
    if (lack > 0) return free + SIGN[side] * Math.min(lack, reach * leakage(model));
  }
  return free;
}

/**
 * Brings the model up to a reading, and returns what the plant did in the last step, in the units of `reach` and
 * positive for heating. There is none to return before a step is over, or after a gap.
 */
export function learn(model: ZoneModel, reading: Reading): number | undefined {
  const { at, air, drive } = reading;
  const steps = stepsSince(model.at, at);
  if (steps === 0) return undefined;
  const isLost = steps < 0 || steps > STEPS_A_DAY;
  model.at = isLost ? at : model.at + steps * STEP_MS;
  if (isLost) model.past = steadyPast(air, drive);
  for (let left = isLost ? STEPS_A_DAY : steps; left > 0; left--) {
    age(DRIFT, model.drift);
    if (model.feel) age(FEEL, model.feel);
    if (left > 1) model.past = after(model.past, model.past.air + (air - model.past.air) / left, drive);
  }
  const isGap = isLost || steps > MAX_STEPS_APART || model.sensors.air.last.length === 0;
  if (isGap) {
    model.sensors.air.last = [air];
    model.sensors.operative.last = [];
    model.past = after(model.past, air, drive);
  }
  const effort = isGap ? undefined : learnAir(model, reading);
  learnFeel(model, reading, isGap);
  return effort;
}

function learnAir(model: ZoneModel, { air, setpoints, drive }: Reading): number {
  const { past, errors, steps } = model;
  const noise = hear(model.sensors.air, air, steps.all);
  const free = freeAir(model, past, drive, 0);
  const predicted = conditioned(model, free, setpoints);
  errors.air = runningMean(errors.air, Math.min(9, (air - predicted) ** 2), steps.all, STEPS_A_DAY);
  steps.all++;
  // A noisy reading is worth only so much beside the prediction.
  const smoothed = air + (predicted - air) * Math.min(0.7, noise / Math.max(errors.air, (air - predicted) ** 2 / 4));
  const tolerance = HELD_K + 2 * Math.sqrt(noise);
  const lackOf = (side: Side): number => SIGN[side] * ((setpoints[side] ?? -SIGN[side] * Infinity) - smoothed);
  const side = SIDES.find((each) => lackOf(each) > Math.min(0, model.plant[each].droop) - tolerance);
  const effort = side ? (SIGN[side] * (smoothed - free)) / leakage(model) : 0;
  // No meter says what the plant gave. So the drift is learned while it is off, and where it seems to work backwards.
  if (!side || effort < 0) absorb(DRIFT, model.drift, driftInputs(past, drive), air - past.air, 0.01 + 2 * noise);
  if (!side) steps.idle++;
  model.past = after(past, smoothed, drive);
  if (!side) return 0;

  const plant = model.plant[side];
  const lack = lackOf(side);
  const isSteady = Math.abs(smoothed - past.air) < tolerance;
  if (isSteady)
    plant.droop = within(DROOP_K, plant.droop + within({ min: -0.02, max: 0.005 }, 0.1 * (lack - plant.droop)));
  if (lack > plant.droop + 2 * tolerance) {
    // One that does nothing is off, as by its own timer. Were it taken for weak, the plan would work all night ahead.
    if (effort > LEAST_REACH) plant.reach += 0.15 * (effort - plant.reach);
  } else {
    // A plant that kept up can do somewhat more than it was asked.
    plant.reach = Math.max(plant.reach, 1.15 * effort);
    const miss = SIGN[side] * ((setpoints[side] ?? air) - air) - plant.droop;
    if (isSteady) errors.held = runningMean(errors.held, miss ** 2 - noise, steps.all, STEPS_A_DAY);
  }
  return SIGN[side] * Math.max(0, effort);
}

function learnFeel(model: ZoneModel, { operative, drive }: Reading, isGap: boolean): void {
  const { past, errors, steps, sensors } = model;
  if (operative === undefined) {
    sensors.operative.last = [];
    if (steps.operative < ESTIMATE_STEPS) [model.feel, steps.operative] = [undefined, 0];
    return;
  }
  const inputs = feelInputs(past, drive);
  const noise = hear(sensors.operative, operative, steps.operative);
  if (!model.feel) model.feel = newRegression(FEEL);
  else if (drive.people > 0 && !isGap) {
    const error = operative - felt(model, past, drive, 0);
    errors.feel = runningMean(errors.feel, Math.min(1, error ** 2) - noise, steps.operative / 2, STEPS_A_DAY / 4);
    errors.estimate = runningMean(
      errors.estimate,
      (error + unexplained(FEEL, model.feel, 0)) ** 2 - noise,
      steps.operative / 2,
      3 * STEPS_A_DAY,
    );
  }
  absorb(FEEL, model.feel, inputs, operative - past.air, noise + 1e-4);
  steps.operative++;
}

/** A thermostat's own reading says little of the rest of the room. */
const AIR_ONLY_K = 0.15;

/** How far what people will feel after the next step may be from what the model expects, as a deviation in kelvin. */
export function doubt({ feel, errors, sensors }: ZoneModel): number {
  const isSensed = sensors.operative.last.length > 0;
  const ofFeel = feel ? (isSensed ? errors.feel : errors.estimate) : AIR_ONLY_K ** 2;
  return Math.sqrt(Math.max(0, errors.held) / 2 + Math.max(0.02 ** 2, noiseOf(sensors.operative) / 8, ofFeel));
}

/** The same for hours ahead, when no reading of today's helps any more. */
export function farDoubt({ feel, errors }: ZoneModel): number {
  return feel ? Math.sqrt(Math.max(0, errors.estimate)) : AIR_ONLY_K;
}

/** The root mean square error of the air's temperature one step ahead. */
export function modelError({ errors }: ZoneModel): number {
  return Math.sqrt(errors.air);
}

const NEEDED = { all: 2 * STEPS_A_DAY, idle: STEPS_A_DAY / 4 };
const MAX_ERROR_K = 0.6;

/** Why the model is not fit to plan with. */
export function flaw(model: ZoneModel): string | undefined {
  if (model.steps.all < NEEDED.all) return 'its model needs two days of readings';
  if (model.steps.idle < NEEDED.idle) return 'its model needs six hours of readings with the plant off';
  const error = Math.sqrt(Math.max(0, model.errors.air - noiseOf(model.sensors.air)));
  return error > MAX_ERROR_K ? `its model is out by over ${MAX_ERROR_K} K` : undefined;
}
