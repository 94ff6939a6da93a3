import { expect, test } from 'vitest';
import { scorecard } from '../../src/simulation/metrics.ts';
import { DEFAULT_SCENARIO } from '../../src/simulation/scenario.ts';

function score(...steps) {
  const card = scorecard(DEFAULT_SCENARIO);
  for (const step of steps) card.add({ electricityKwh: 0, fuelKwh: 0, hvacKwh: 0, zones: [], ...step });
  return card.metrics();
}

test('energy is summed, the peak is the highest mean of a step, and only electricity is priced', () => {
  expect(score({ electricityKwh: 3, fuelKwh: 5, hvacKwh: 6 }, { electricityKwh: 7, hvacKwh: 1 })).toMatchObject({
    electricity_kwh: 10,
    fuel_kwh: 5,
    hvac_kwh: 7,
    peak_kw: 28,
    cost: 1.2,
    carbon_kg: 7,
  });
});

test('comfort counts occupied zones alike, with the edges of the band inside it', () => {
  const zones = [
    { occupancy: 1, operative: 22 },
    { occupancy: 40, operative: 26 },
    { occupancy: 0.1, operative: 28 },
    { occupancy: 1, operative: 21 },
    { occupancy: 0, operative: 35 },
    { operative: 35 },
  ];
  expect(score({ zones })).toMatchObject({ comfort_percent: 50, discomfort_kh: 0.75 });
});

test('an empty building has no comfort figures', () => {
  const zones = [{ occupancy: 0, operative: 24 }];
  expect(score({ zones })).toMatchObject({ comfort_percent: null, discomfort_kh: null });
});
