import { expect, test } from 'vitest';
import { decodeIdf, fieldsOf, parseIdf, replaceObjects } from '../../../drivers/energyplus/idf.ts';
import { choosePeriod, periodBefore } from '../../../drivers/energyplus/period.ts';
import { thermostatZones } from '../../../drivers/energyplus/zones.ts';
import { InvalidInput } from '../../../src/core/errors.ts';
import { name } from '../../../src/core/schema.ts';

test.for([
  ['UTF-8 with a byte-order mark', Buffer.from('\ufeffZone,\r\n Büro;')],
  ['UTF-16', Buffer.from('\ufeffZone,\r\n Büro;', 'utf16le')],
  ['a Windows code page', Buffer.from('Zone,\r\n Büro;', 'latin1')],
])('a model saved as %s is read', ([, bytes]) => {
  expect(decodeIdf(bytes)).toBe('Zone,\n Büro;');
});

test('comments hide separators and whole objects', () => {
  const objects = parseIdf('! Zone, Old;\nZONE, ! a, b; c\n  Hall, 0; zone,Attic;');
  expect(fieldsOf(objects, 'Zone')).toEqual([['Hall', '0'], ['Attic']]);
});

test('replacing objects removes every old one, whatever its case, and moves no other line', () => {
  const edited = replaceObjects('TIMESTEP,\n 6; Zone,A;\ntimestep,2;\nZone,B;', { Timestep: ['4'] });
  expect(edited).toBe('Timestep,4; \n Zone,A;\n\nZone,B;');
});

test('zones come from thermostats, through zone lists, with the setpoints that each has', () => {
  const zones = thermostatZones(
    parseIdf(`Zone, Plenum;
      ZoneList, Offices, East 1, East-1;
      ZoneControl:Thermostat, A, OFFICES, Type, ThermostatSetpoint:DualSetpoint, Dual;
      People, Staff, offices; People, Guard, FACILITY;
      zonecontrol:thermostat, B, Facility, Type, thermostatsetpoint:singleheating, Heat;`),
  );
  expect(zones).toEqual([
    { name: 'East 1', device: 'east_1', setpoints: ['heating', 'cooling'], people: ['East 1 Staff'] },
    { name: 'East-1', device: 'east_1_2', setpoints: ['heating', 'cooling'], people: ['East-1 Staff'] },
    { name: 'Facility', device: 'facility_2', setpoints: ['heating'], people: ['Guard'] },
  ]);
});

test.for(['#', '_core', 'Block 1:Zone.2', 'x'.repeat(100)])('the zone %j gets a valid device name', (zone) => {
  const [{ device }] = thermostatZones(parseIdf(`ZoneControl:Thermostat, A, ${zone}, Type;`));
  expect(name.safeParse(device).success).toBe(true);
});

const own = (weekday, year = '') => ['Own', '1', '14', year, '1', '15', year, weekday, 'Yes', 'No'];

test.for(['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'])(
  "the first day falls on the model's %s, and a year has 365 days",
  (weekday) => {
    const period = choosePeriod({ from: '07-15', to: '07-14' }, own(weekday.toUpperCase()));
    expect(new Date(period.startWall).toLocaleDateString('en', { weekday: 'long', timeZone: 'UTC' })).toBe(weekday);
    expect(period.steps).toBe(365 * 96);
    expect(period.runPeriod.slice(-2)).toEqual(['Yes', 'No']);
  },
);

test("the days before a period end where it starts, across the new year, and keep the model's rules", () => {
  const year = choosePeriod({ from: '01-01', to: '12-31' }, own('Tuesday'));
  const before = periodBefore(year, 10);
  expect(before).toMatchObject({ from: '12-22', to: '12-31', steps: 960, startWall: year.startWall - 10 * 86_400_000 });
  expect(before.runPeriod.slice(7)).toEqual(['saturday', 'Yes', 'No']);
});

test("with no weekday, the model's year decides it", () => {
  expect(choosePeriod({ from: '07-15' }, own('', '2024')).runPeriod).toContain('monday');
});

test("a start alone means a week, and no dates mean the model's own period", () => {
  expect(choosePeriod({ from: '12-29' }, own(''))).toMatchObject({ from: '12-29', to: '01-04', steps: 7 * 96 });
  expect(choosePeriod({}, own(''))).toMatchObject({ from: '01-14', to: '01-15', steps: 2 * 96 });
});

test.for([{ from: '15-07' }, { from: '02-29' }, { from: 'July' }, { from: '07-01', to: '06-31' }, { to: '07-21' }])(
  'the dates %j are refused',
  (dates) => {
    expect(() => choosePeriod(dates, undefined)).toThrow(InvalidInput);
  },
);
