import { DateTime } from 'luxon';
import { expect, test } from 'vitest';
import { findDays } from '../../src/language/days.ts';
import { findHours } from '../../src/language/hours.ts';
import { findTemperatures } from '../../src/language/temperatures.ts';
import { plain } from '../../src/language/words.ts';
import { findZones } from '../../src/language/zones.ts';

const ZONES = ['lobby', 'zone_1', 'zone_2', 'zone_03', 'boardroom', 'EastWing', 'wing-a', 'lab', 'lab-store', 'Küche'];

test.each([
  ['The LOBBY’s cold', ['lobby']],
  ['zone three', ['zone_03']],
  ['Zone #2 and z1', ['zone_2', 'zone_1']],
  ['board room, east-wing', ['boardroom', 'EastWing']],
  ['the loby', ['lobby']],
  ['lab store', ['lab-store']],
  ['KÜCHE', ['Küche']],
  ['zones 1, 2 and 3', ['zone_1', 'zone_2', 'zone_03']],
  ['zones 1-3', ['zone_1', 'zone_2', 'zone_03']],
  ['zones 1 & 9', ['zone_1', undefined]],
  ['zone 1, 2 to 4', ['zone_1']],
  ['zone 1, 3pm', ['zone_1']],
  ['west wing, wing b, zone 12, a hobby, a label', []],
])('zones: %s', (text, zones) => {
  expect(findZones(plain(text), ZONES).map(({ zone }) => zone)).toEqual(zones);
});

test('"zone 3" is the one zone with that number, and none where two have it', () => {
  expect(findZones('zone 3', ['space1-1', 'space3-1'])).toMatchObject([{ zone: 'space3-1' }]);
  expect(findZones('zone 3', ['room3', 'floor3'])).toEqual([]);
});

test.each([
  ['keep it at 20.5', ['target 20.5']],
  ['21,5 ºC please', ['target 21.5']],
  ['set to seventy-two', ['target 22.2']],
  ['72°F', ['target 22.2']],
  ['two degrees warmer', ['change 2']],
  ['down by 9 F', ['change 5']],
  ['up half a degree', ['change 0.5']],
  ["it's -22C outside", ['reading -22']],
  ['keep it at -20 °C', ['target -20']],
  ['lobby - 22C', ['target 22']],
  ['68 -72 F', ['target 20', 'target 22.2']],
  ["it's only 16 degrees, make it 21C", ['reading 16', 'target 21']],
  ['at 2, at 14:30, 9 to 17, to 24 Dec, about 40 people', []],
])('temperatures: %s', (text, found) => {
  expect(findTemperatures(plain(text)).map(({ kind, c }) => `${kind} ${c}`)).toEqual(found);
});

test.each([
  ['at two', '2:00?'],
  ['at two thirty', '2:30?'],
  ['9-5', '9:00? -5:00?'],
  ['between 2 and 4 p.m.', '2:00? -16:00'],
  ['0800–1730', '8:00 -17:30'],
  ['til quarter to seven', '-6:45?'],
  ['noon to midnight', '12:00 -0:00'],
  ['from 14.30', '14:30'],
  ["3 o'clock", '3:00?'],
  ['19 Dec 9-5', '9:00? -5:00?'],
  ['from 4 to 8 Dec, Dec 4-8, 2027-01-04, 24/12, 10-12 people, room 4, at 25:00', ''],
])('hours: %s', (text, found) => {
  const shown = findHours(plain(text)).map(
    ({ minutes, isCertain, isEnd }) =>
      `${isEnd ? '-' : ''}${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}${isCertain ? '' : '?'}`,
  );
  expect(shown.join(' ')).toBe(found);
});

const TUESDAY = DateTime.utc(2026, 12, 15);

test.each([
  ['Tues', '2026-12-15'],
  ['last Friday', '2026-12-11'],
  ['Friday next week', '2026-12-25'],
  ['from 24 Dec to 2 Jan', '2026-12-24 2027-01-02'],
  ['14 Dec - 18 Dec', '2026-12-14 2026-12-18'],
  ['Dec 21st thru 23rd', '2026-12-21 2026-12-23'],
  ['24 and 25 Dec', '2026-12-24 2026-12-25'],
  ['Monday the 28th', '2026-12-28'],
  ['the 4th', '2027-01-04'],
  ['24/12', '2026-12-24'],
  ['2027-01-04', '2027-01-04'],
  ['next weekend', '2026-12-26..2026-12-27'],
  ["New Year's Day", '2027-01-01'],
  ['we sat in the sun on the 2nd floor, it may be march', ''],
  ['3/1', '3/1 could have the day or the month first; name the month'],
  ['Friday 17 Dec', '"friday 17 dec" is a Thursday'],
])('days: %s', (text, found) => {
  const shown = findDays(plain(text), TUESDAY).flatMap(
    ({ first, last, doubt }) => doubt ?? [...new Set([first.toISODate(), last.toISODate()])].join('..'),
  );
  expect(shown.join(' ')).toBe(found);
});
