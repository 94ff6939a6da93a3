// A zone as two linear models over its recent past: where its air goes with the plant off, and what people feel in it.

import { z } from 'zod';
import { sum } from '../core/arithmetic.ts';
import { DAY, HOUR, MINUTE } from '../core/duration.ts';
import { type Design, explained, type Prior, type Regression, unexplained, weightsOf } from './regression.ts';

/** Models and plans move in steps of this length, whatever the agent's period. */
export const STEP_MS = 15 * MINUTE;
export const STEPS_A_DAY = DAY / STEP_MS;

/** `sun` is the irradiance in kW/m² times harmonics of the time of day, from which a zone learns where it faces. */
export type Sky = { outdoor: number; sun: readonly number[] };

/** What acts on a zone during one step, besides its plant. `people` is 1 or 0. */
export type Drive = Sky & { people: number };

/** With no irradiance to go by, the harmonics stand for whatever comes each day at the same time. */
export function sky(wall: number, outdoor: number, irradianceKw = 0.3): Sky {
  const angle = (2 * Math.PI * wall) / DAY;
  const harmonics = [1, Math.sin(angle), Math.cos(angle), Math.sin(2 * angle), Math.cos(2 * angle)];
  return { outdoor, sun: harmonics.map((harmonic) => harmonic * irradianceKw) };
}

const follows = (hours: number): number => 1 - Math.exp(-STEP_MS / (hours * HOUR));
/** Furniture and linings, walls, and the structure. */
const MASSES = [0.5, 4, 30].map(follows);
const [QUICKLY, SLOWLY] = [follows(0.6), follows(4)];

/** This is a stored format: the air's temperature, and running means of it and of what drives it. */
export const pastSchema = z.object({
  air: z.number(),
  masses: z.array(z.number()).length(MASSES.length),
  outdoor: z.number(),
  sun: z.array(z.number()).length(5),
  slow_sun: z.number(),
  people: z.number(),
  slow_people: z.number(),
});
export type Past = z.output<typeof pastSchema>;

export function steadyPast(air: number, { outdoor, sun, people }: Drive): Past {
  return {
    air,
    masses: MASSES.map(() => air),
    outdoor,
    sun: [...sun],
    slow_sun: sun[0] ?? 0,
    people,
    slow_people: people,
  };
}

/** The past after one more step, which ended with the air at `air`. */
export function after(past: Past, air: number, drive: Drive): Past {
  const towards = (from: number, to: number | undefined, share = 0): number => from + share * ((to ?? 0) - from);
  return {
    air,
    masses: past.masses.map((mass, index) => towards(mass, air, MASSES[index])),
    outdoor: towards(past.outdoor, drive.outdoor, SLOWLY),
    sun: past.sun.map((sun, index) => towards(sun, drive.sun[index], QUICKLY)),
    slow_sun: towards(past.slow_sun, drive.sun[0], SLOWLY),
    people: towards(past.people, drive.people, QUICKLY),
    slow_people: towards(past.slow_people, drive.people, SLOWLY),
  };
}

const share = (mean: number, spread: number, max: number): Prior => ({ mean, spread, min: 0, max });
const free = (spread: number, mean = 0): Prior => ({ mean, spread });
const sunPriors = (spread: number): Prior[] => [free(spread, spread / 3), ...Array<Prior>(4).fill(free(spread))];

/** The air's rise in one step with the plant off. */
export const DRIFT: Design = {
  priors: [
    ...[share(0.1, 0.15, 0.8), share(0.1, 0.15, 0.6), share(0.03, 0.05, 0.3)],
    { mean: 0.01, spread: 0.02, min: 0.001, max: 0.2 },
    ...sunPriors(0.5),
    share(0.3, 0.4, 3),
    free(0.2),
  ],
  keeps: [0.9, 0],
  wanders: [0.03, 0],
  drift: 0.002,
};

export function driftInputs({ air, masses }: Past, { outdoor, sun, people }: Drive): number[] {
  return [...masses.map((mass) => mass - air), outdoor - air, ...sun, people, 1];
}

/** How far the operative temperature is above the air's. */
export const FEEL: Design = {
  priors: [
    ...[share(0.1, 0.1, 0.4), share(0.15, 0.1, 0.4), share(0.1, 0.1, 0.4)],
    share(0.02, 0.03, 0.2),
    ...sunPriors(1),
    ...[free(1), free(0.2), free(0.3, 0.1), free(0.3, 0.1), free(0.5)],
  ],
  keeps: [0.97, 0.6],
  wanders: [0.01, 0.02],
  drift: 0.002,
};

export function feelInputs(past: Past, { people }: Drive): number[] {
  const { air, masses, outdoor, sun } = past;
  return [
    ...masses.map((mass) => mass - air),
    outdoor - air,
    ...sun,
    past.slow_sun,
    people,
    past.people,
    past.slow_people,
    1,
  ];
}

/** With no `feel`, people are taken to feel the air. */
export type Thermal = { drift: Regression; feel?: Regression | undefined };

/** Where the air ends the step that follows `past`, with the plant off. `ahead` counts that step from now, from 1. */
export function freeAir({ drift }: Thermal, past: Past, drive: Drive, ahead: number): number {
  return past.air + explained(drift, driftInputs(past, drive)) + unexplained(DRIFT, drift, ahead);
}

/** What people feel at the end of a step, which `past` includes. */
export function felt({ feel }: Thermal, past: Past, drive: Drive, ahead: number): number {
  return past.air + (feel ? explained(feel, feelInputs(past, drive)) + unexplained(FEEL, feel, ahead) : 0);
}

/** The kelvins that people feel of one kelvin more in the air, within a step. */
export function feltPerAir({ feel }: Thermal): number {
  const weights = feel ? weightsOf(feel) : [];
  const lost = [...MASSES, 0].reduce((total, follow, index) => total + (weights[index] ?? 0) * (1 - follow), 0);
  return Math.max(0.3, 1 - lost);
}

/** The share of its lead over its surroundings that the air loses in a step. */
export function leakage({ drift }: Thermal): number {
  const shares = weightsOf(drift).slice(0, MASSES.length + 1);
  return Math.max(0.01, sum(shares));
}
