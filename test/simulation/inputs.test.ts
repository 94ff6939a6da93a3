import { expect, test } from 'vitest';
import { choosePeriod } from '../../drivers/energyplus/period.ts';
import { isOpen, scheduleSchema } from '../../src/core/schedule.ts';
import { scenarioSchema } from '../../src/simulation/scenario.ts';
import { scheduleOf } from '../../src/simulation/schedules.ts';
import { sensorNoise } from '../../src/simulation/sensor-noise.ts';
import { readSetpointTable } from '../../src/simulation/setpoint-table.ts';
import { scratchFile } from '../drivers/energyplus/fixtures.ts';

const ZONES = [
  { name: 'East Wing', device: 'east_wing', setpoints: ['heating', 'cooling'] },
  { name: 'Hall', device: 'hall', setpoints: ['heating'] },
];

async function writesOf(context, text) {
  const table = await readSetpointTable(scratchFile(context, 'setpoints.csv', text));
  return Object.fromEntries(table.writes(choosePeriod(table, undefined), ZONES));
}

test('a schedule is open in just the steps in which people were in, holidays and clock changes included', () => {
  const day = (from, to) =>
    '1'
      .repeat(4 * (to - from))
      .padStart(4 * to, '0')
      .padEnd(96, '0');
  const week = (monday, from) => [monday, ...Array(4).fill(day(from, 18)), day(20, 24), day(0, 0)].join('');
  const hall = week(day(0, 0), 8) + week(day(8, 18), 8) + week(day(8, 18), 7);
  const startWall = Date.parse('2027-01-04T00:00Z');
  const typed = scheduleOf({ startWall, zones: { hall } }, 'hall');
  expect(typed).toMatchObject({ weekly: { mon: ['08:00-18:00'], sat: ['20:00-24:00'] }, closed: ['2027-01-04'] });
  const schedule = scheduleSchema.parse(typed);
  expect([...hall].map((_, step) => Number(isOpen(schedule, 'UTC', startWall + step * 900_000))).join('')).toBe(hall);
});

test('sensor noise has the spread asked for, and follows from its seed', () => {
  const draws = (seed) =>
    Array.from({ length: 4000 }, (_, wall) => sensorNoise(0.3, seed)(20, 'hall.temperature', wall) - 20);
  const mean = (values) => values.reduce((a, b) => a + b) / values.length;
  const noise = draws(1);
  expect(mean(noise)).toBeCloseTo(0, 1);
  expect(Math.sqrt(mean(noise.map((value) => value ** 2))) / 0.3).toBeCloseTo(1, 1);
  expect(draws(1)).toEqual(noise);
  expect(draws(2)).not.toEqual(noise);
});

test.for([
  [{ limits: { empty: { cooling: { min: 27 } } } }, /must share a value/],
  [{ limits: { min_gap: 8 } }, /min_gap apart/],
  [{ limits: { resolution_c: 0.3 } }, /multiple of resolution_c/],
])('the scenario %j is refused', ([scenario, cause]) => {
  expect(() => scenarioSchema.parse(scenario)).toThrow(cause);
});

test("a table's rows go to their zones and steps, in any order and across the new year", async (context) => {
  const rows = ['1987-01-01T00:05+02:00;EAST WING;;24,5', '1986-12-31 0:00;;20 °C;26', '1986/12/31 08:00;hall;21;'];
  expect(await writesOf(context, ['Setpoints', 'Time;Zone;Heating;Cooling', ...rows].join('\r\n'))).toEqual({
    1: { east_wing: { heating: 20, cooling: 26 }, hall: { heating: 20 } },
    32: { hall: { heating: 21 } },
    97: { east_wing: { cooling: 24.5 } },
  });
});

test.for([
  'time,heating\n7/12/2027 8:00 AM,20\n7/13/2027 1:00 PM,21',
  'time,heating\n12/07/2027 08:00,20\n13/07/2027 13:00,21',
  'Date;Time;Heating\n12.07.2027;08:00;20\n13.07.2027;13:00;21',
])('the dates of %j are read as a spreadsheet meant them', async (text, context) => {
  expect(await writesOf(context, text)).toMatchObject({
    32: { hall: { heating: 20 } },
    148: { hall: { heating: 21 } },
  });
});

test('a table may have a row for every step of a year', async (context) => {
  const rows = Array.from({ length: 35_040 }, (_, step) => `${new Date(step * 900_000).toISOString()},20`);
  expect(Object.keys(await writesOf(context, ['time,heating', ...rows].join('\n')))).toHaveLength(35_039);
});

test.for([
  ['a,b\n1,2', /no header names a "time"/],
  ['time,heating', /no rows/],
  ['time,heating\n07/08/2027 08:00,20', /csv:2: .* may have its day or its month first/],
  ['time,heating\n46583.33,20', /csv:2: "46583.33" is no time/],
  ['time,heating\n2028-02-29 08:00,20', /csv:2: .* 29 February/],
  ['time,heating\n2027-07-08 08:00,68', /csv:2: "68" is no setpoint in °C/],
  ['time,heating\n2027-07-08 08:00,20,5', /csv:2: it has more cells/],
  ['time,heating,heating_kw\n2027-07-08 08:00,20,1', /could each be the heating column/],
  ['time,zone,heating\n2027-07-08 08:00,hal,20', /csv:2: .*did you mean "hall"/],
  ['time,heating\n2027-07-08 08:00,20\n2028-07-08 08:00,20', /more than 365 days/],
])('the table %j is refused with its cause', async ([text, cause], context) => {
  await expect(writesOf(context, text)).rejects.toThrow(cause);
});
