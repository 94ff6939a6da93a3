import { expect, test } from 'vitest';
import { isUsual, NO_HABITS, noted } from '../../src/building/habits.ts';
import { lapseAt, noLapses, noteLapse } from '../../src/building/lapses.ts';
import { flaw, learn, modelError, zoneModelSchema } from '../../src/building/learn.ts';
import { margin } from '../../src/building/outlook.ts';
import { arrived, FIRST_START } from '../../src/building/start.ts';
import { after, felt, freeAir, STEP_MS, STEPS_A_DAY } from '../../src/building/thermal.ts';
import { DAY, HOUR } from '../../src/core/duration.ts';
import { driveAt, learnedRoom } from './learned.ts';

test('it learns how a room cools, well enough to foresee a night', () => {
  const errorAfter = (days) => {
    const { model, room, wall, live } = learnedRoom({ days });
    live(17 * 4);
    let { past } = model;
    for (let step = 1; step <= 40; step++) {
      const drive = driveAt(wall() + (step - 0.5) * STEP_MS);
      past = after(past, freeAir(model, past, drive, step), drive);
      room.step(0, drive.outdoor);
    }
    return Math.abs(past.air - room.air);
  };
  expect(errorAfter(7)).toBeLessThan(0.3);
  expect(errorAfter(0)).toBeGreaterThan(0.6);
});

test('after a week with an operative sensor, it estimates what people feel without one', () => {
  const { model, room, wall, live } = learnedRoom({ days: 7 });
  live(STEPS_A_DAY + 40, { hasOperative: false });
  expect(room.air - room.operative()).toBeGreaterThan(1);
  expect(Math.abs(felt(model, model.past, driveAt(wall() - STEP_MS / 2), 0) - room.operative())).toBeLessThan(0.2);
});

test('a sensor that was there for only a day leaves no estimate behind', () => {
  const { model, live } = learnedRoom({ days: 1 });
  live(1, { hasOperative: false });
  expect(model.feel).toBeUndefined();
});

test('noisy sensors show in its error, and widen its margin', () => {
  const [clean, noisy] = [0, 0.3].map((noise) => learnedRoom({ days: 4, noise }).model);
  expect(modelError(noisy)).toBeGreaterThan(2 * modelError(clean));
  expect(margin(noisy)).toBeGreaterThan(2 * margin(clean));
  expect(flaw(noisy)).toBeUndefined();
});

test('a model is unfit while it is young, while its plant never rests, and while the room defies it', () => {
  expect(flaw(learnedRoom({ days: 1 }).model)).toMatch(/two days/);
  expect(flaw(learnedRoom({ days: 3, setback: 21 }).model)).toMatch(/plant off/);

  const { model, live } = learnedRoom({ days: 3 });
  expect(flaw(model)).toBeUndefined();
  live(STEPS_A_DAY, { gain: (step) => (step % 14 < 3 ? -0.35 : 0.05) });
  expect(flaw(model)).toMatch(/out by over/);
  live(3 * STEPS_A_DAY);
  expect(flaw(model)).toBeUndefined();
});

test('a plant that falls short is taken for weaker, and one that is switched off is not', () => {
  const reachAfter = (delivered) => {
    const { model, room, wall, live } = learnedRoom({ days: 7 });
    live(12 * 4);
    const before = model.plant.heating.reach;
    for (let step = 1; step <= 8; step++) {
      const at = wall() + step * STEP_MS;
      const drive = driveAt(at - STEP_MS / 2);
      room.step(delivered, drive.outdoor);
      learn(model, { at, air: room.air, setpoints: { heating: 23 }, drive });
    }
    return model.plant.heating.reach / before;
  };
  expect(reachAfter(20)).toBeLessThan(0.8);
  expect(reachAfter(0)).toBe(1);
});

test.for([3 * HOUR, 400 * DAY, -DAY])('a jump of %i ms in time teaches nothing, and loses nothing', (jump) => {
  const { model, wall } = learnedRoom({ days: 3 });
  const [weights, steps] = [model.drift.weights.slice(2), model.steps.all];
  const at = wall() + jump;
  expect(learn(model, { at, air: 11, setpoints: { heating: 5 }, drive: driveAt(at) })).toBeUndefined();
  expect([model.drift.weights.slice(2), model.steps.all, model.past.air]).toEqual([weights, steps, 11]);
});

test('a model that has been through JSON goes on exactly as it would have', () => {
  const { model, wall } = learnedRoom({ days: 3 });
  const restored = zoneModelSchema.parse(JSON.parse(JSON.stringify(model)));
  const at = wall() + STEP_MS;
  for (const each of [model, restored])
    learn(each, { at, air: 16, operative: 16.2, setpoints: { heating: 12 }, drive: driveAt(at) });
  expect(restored).toEqual(model);
});

test('a late zone starts earlier next time, and a ready one later', () => {
  expect(arrived(FIRST_START, 'heating', 19, [20, 26]).heating).toBeLessThan(FIRST_START.heating);
  expect(arrived(FIRST_START, 'heating', 20.2, [20, 26]).heating).toBeGreaterThan(FIRST_START.heating);
  expect(arrived(FIRST_START, 'cooling', 27, [20, 26])).toMatchObject({ heating: FIRST_START.heating });
});

test('a miss gets a margin at its time of day alone, which fades once it is not needed', () => {
  const lapses = noLapses();
  noteLapse(lapses, 9 * HOUR, 'heating', 19.7, [20, 26]);
  expect(lapseAt(lapses, DAY + 9 * HOUR)).toEqual({ heating: 0.3, cooling: 0 });
  expect(lapseAt(lapses, 10 * HOUR).heating).toBe(0);
  for (let day = 0; day < 20; day++) noteLapse(lapses, 9 * HOUR, 'heating', 21, [20, 26]);
  expect(lapseAt(lapses, 9 * HOUR).heating).toBe(0);
});

test('a habit outlasts one holiday, and one late evening starts none', () => {
  const weeks = (seen) => seen.reduce((habits, isIn, week) => noted(habits, week * 7 * DAY, isIn), NO_HABITS);
  const histories = [
    [true, true, false],
    [true, false, false],
    [false, false, true],
  ];
  expect(histories.map((seen) => isUsual(weeks(seen), 0))).toEqual([true, false, false]);
});
