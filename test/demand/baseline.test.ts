import { readFileSync } from 'node:fs';
import { DateTime } from 'luxon';
import { expect, test } from 'vitest';
import { demandResponse } from '../../src/tools/demand.ts';
import { needData } from '../support/needs.ts';

const call = (bytes, input) =>
  demandResponse.run(demandResponse.input.parse(input), { data: { series: { name: 'load.csv', bytes } } }).delivered;

/** Hourly, for the six weeks up to Wednesday 31 March 2027. Berlin's clocks go forward on the 28th. */
function series(kwAt, heading = 'kw') {
  const start = DateTime.fromISO('2027-02-18', { zone: 'Europe/Berlin' });
  const times = Array.from({ length: 42 * 24 - 1 }, (_, hours) => start.plus({ hours }));
  return Buffer.from(`time,${heading}\n${times.map((time) => `${time.toISO()},${kwAt(time) ?? ''}`).join('\n')}`);
}
const usual = ({ hour, weekday }) => (weekday > 5 ? 20 : 100 + hour);
const isEventDay = ({ month, day }) => month === 3 && day === 31;
const EVENT = { from: '2027-03-31T14:00', to: '2027-03-31T16:00', timezone: 'Europe/Berlin' };
/** The day runs at `factor` of the usual, sheds 30 kW, and takes 10 kW back for two hours. */
const withEvent = (factor) => (time) =>
  isEventDay(time) ? factor * usual(time) + ({ 14: -30, 15: -30, 16: 10, 17: 10 }[time.hour] ?? 0) : usual(time);

test('it finds a known reduction and rebound on a hotter day, across a change of the clocks', () => {
  const result = call(series(withEvent(1.1)), EVENT);
  expect(result).toMatchObject({
    reduction_kw: 30,
    reduction_kwh: 60,
    rebound_kw: 10,
    adjustment: 1.1,
    baseline_error_kw: 0,
  });
  expect(result.baseline_days.map((day) => Number(day.slice(8)))).toEqual([30, 29, 26, 25, 24, 23, 22, 19, 18, 17]);
});

test('load that is run up beforehand raises the baseline by a fifth at most, and pre-conditioning not at all', () => {
  expect(call(series(withEvent(2)), EVENT).adjustment).toBe(1.2);
  const precooled = series(
    (time) => withEvent(1)(time) + (isEventDay(time) && [11, 12, 13].includes(time.hour) ? 20 : 0),
  );
  expect(call(precooled, { ...EVENT, precondition: '3h' })).toMatchObject({ adjustment: 1, reduction_kw: 30 });
});

test('holidays and days with no readings are passed over, and never count as zero', () => {
  const holed = series((time) => (time.day === 30 ? undefined : time.day === 29 ? 5 : withEvent(1)(time)));
  const result = call(holed, { ...EVENT, exclude_days: ['2027-03-29'] });
  expect([result.reduction_kw, result.baseline_days[0]]).toEqual([30, '2027-03-26']);
  expect(() =>
    call(
      series((time) => (isEventDay(time) ? undefined : 1)),
      EVENT,
    ),
  ).toThrow('readings are missing');
  expect(() => call(holed, { ...EVENT, from: '2027-02-22T14:00', to: '2027-02-22T16:00' })).toThrow(
    'needs 5 like days',
  );
});

test('a weekend is measured against four weekend days, and a unit is read from the heading', () => {
  const result = call(series(usual, 'Energy (MWh)'), { ...EVENT, from: '2027-03-27T14:00', to: '2027-03-27T16:00' });
  expect([result.baseline_kw, result.baseline_days.length]).toEqual([20_000, 4]);
});

test("LBNL's building, with its gaps, gives what a separate working of the method gives", (context) => {
  const bytes = readFileSync(needData(context, 'load/lbnl-loadshape/test_kw.csv'));
  expect(call(bytes, { from: '2013-09-23 14:00', to: '2013-09-23 16:00' })).toMatchObject({
    reduction_kw: 1.56,
    adjustment: 1.02,
  });
});
