import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { HOUR } from '../../src/core/duration.ts';
import { epwHours, parseEpw } from '../../src/weather/epw.ts';
import { needData } from '../support/needs.ts';
import { epwText } from './epw-text.ts';

const hoursAt = (text, time) => epwHours(parseEpw(text), Date.parse(time), 0);

test('a row gives the end of its hour, and its irradiance the middle', () => {
  const [first, second] = hoursAt(epwText(), '2027-02-27T10:20Z');
  expect(first).toEqual({
    at: Date.parse('2027-02-27T10:00Z'),
    temperature_c: 10.5,
    humidity_percent: 60,
    irradiance_w_m2: 105,
    wind_m_s: 2.5,
  });
  expect(second.temperature_c).toBe(11.5);
  expect(hoursAt(epwText(), '2027-02-28T00:00Z')[0].temperature_c).toBe(24.5);
});

test('29 February repeats the 28th, and the forecast ends with the file', () => {
  expect(hoursAt(epwText(), '2028-02-29T05:00Z').map(({ temperature_c }) => temperature_c)).toHaveLength(20);
  expect(hoursAt(epwText(), '2027-06-01T05:00Z')).toEqual([]);
});

test('what the file marks as missing is never a number', () => {
  const text = epwText().replace('11.5,0,60,1e5,0,0,0,110', '99.9,0,999,1e5,0,0,0,9999');
  const [, hour] = hoursAt(text, '2027-02-27T10:00Z');
  expect(hour).toMatchObject({ temperature_c: 10.5, irradiance_w_m2: 120 });
  expect(hour.humidity_percent).toBeUndefined();
});

test('it reads the same after a spreadsheet has saved it', () => {
  const saved = `${epwText().replaceAll(',', ';').replaceAll('.', ',').replaceAll('\n', '\r\n')};;;;\r\n`;
  expect(parseEpw(saved)).toEqual(parseEpw(epwText()));
});

test.for([
  ['<html>', 'no EPW file'],
  [epwText().replace('-6.0', 'CST'), 'time zone'],
  [epwText().slice(0, -20), 'line 50 is cut short'],
  [epwText().replace('10.5', '87.5'), 'line 12: field 7 must be temperature_c'],
  [epwText().replace(/\?,[\d.]+/g, '?,'), 'no hour has a temperature'],
  [epwText() + epwText().split('\n')[2], 'line 51 repeats'],
])('a broken file is refused with its cause (%#)', ([text, cause]) => {
  expect(() => parseEpw(text)).toThrow(cause);
});

test("Chicago's year has every hour, and goes on into January", (context) => {
  const epw = parseEpw(readFileSync(needData(context, 'weather/USA_IL_Chicago-OHare.Intl.AP.725300_TMY3.epw'), 'utf8'));
  expect([epw.hours.size, epw.utcOffsetMs]).toEqual([8760, -6 * HOUR]);
  expect(epwHours(epw, Date.parse('2027-01-01T05:00Z'), epw.utcOffsetMs)[2].temperature_c).toBe(-12.2);
});
