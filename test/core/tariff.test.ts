import { expect, test } from 'vitest';
import { priceAt, tariffSchema } from '../../src/core/tariff.ts';

const tariff = tariffSchema.parse({
  price_per_kwh: 0.1,
  periods: [
    { price_per_kwh: 0.3, weekly: { 'mon-fri': ['12:00-18:00'] }, months: [6, 7, 8] },
    { price_per_kwh: -0.01, weekly: { sun: ['22:00-06:00'] } },
    { price_per_kwh: 0.15, months: [7] },
  ],
});

test.for([
  ['2027-07-15T12:00-05:00', 0.3],
  ['2027-07-15T17:59-05:00', 0.3],
  ['2027-07-15T18:00-05:00', 0.15],
  ['2027-07-17T13:00-05:00', 0.15],
  ['2027-07-31T23:30-05:00', 0.15],
  ['2027-01-14T13:00-06:00', 0.1],
  ['2027-01-18T05:59-06:00', -0.01],
  ['2027-01-18T06:00-06:00', 0.1],
])('at %s in Chicago, the first period that holds gives %d', ([time, price]) => {
  expect(priceAt(tariff, 'America/Chicago', Date.parse(time))).toBe(price);
});

test('bad hours are named by their place', () => {
  const periods = [{ price_per_kwh: 1, weekly: { mon: ['noon'] } }, { price_per_kwh: 1 }];
  expect(tariffSchema.safeParse({ price_per_kwh: 0.1, periods }).error.issues).toMatchObject([
    { path: ['periods', 0, 'weekly', 'mon', 0], message: expect.stringContaining('08:00-18:00') },
    { path: ['periods', 1], message: expect.stringContaining('"weekly"') },
  ]);
});
