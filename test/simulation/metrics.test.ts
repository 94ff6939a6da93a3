import { expect, test } from 'vitest';
import { scorecard } from '../../src/simulation/metrics.ts';
import { scenarioSchema } from '../../src/simulation/scenario.ts';

const IDLE = { electricityKwh: 0, fuelKwh: 0, fuels: {}, hvacKwh: 0, hvacElectricityKwh: 0, zones: [] };

function scoreFrom(start, scenario, steps) {
  const card = scorecard(scenarioSchema.parse(scenario), Date.parse(start));
  for (const step of steps) card.add({ ...IDLE, ...step });
  return card.metrics();
}

const score = (...steps) => scoreFrom('2027-07-15T00:00Z', {}, steps);

test('energy is summed, the peak is the highest mean of a step, and every fuel is priced', () => {
  const first = { electricityKwh: 3, fuelKwh: 5, fuels: { propane: 5 }, hvacKwh: 6, hvacElectricityKwh: 2 };
  expect(score(first, { electricityKwh: 7, hvacKwh: 1, hvacElectricityKwh: 1 })).toMatchObject({
    electricity_kwh: 10,
    fuel_kwh: 5,
    fuels_kwh: { propane: 5 },
    hvac_kwh: 7,
    peak_kw: 28,
    cost: expect.closeTo(10 * 0.12 + 5 * 0.04, 9),
    hvac_cost: expect.closeTo(3 * 0.12 + 4 * 0.04, 9),
    carbon_kg: expect.closeTo(10 * 0.7 + 5 * 0.18, 9),
  });
});

test('a step has the price of its start', () => {
  const tariff = { price_per_kwh: 1, periods: [{ price_per_kwh: 10, weekly: { thu: ['00:15-00:30'] } }] };
  const steps = [1, 2, 4].map((electricityKwh) => ({ electricityKwh }));
  expect(scoreFrom('2027-07-15T00:00Z', { tariff }, steps).cost).toBe(25);
});

test("each month's demand charge is prorated, and HVAC pays for the part of the peak that it adds", () => {
  const day = (peak) => Array.from({ length: 96 }, (_, step) => (step === 50 ? peak : { electricityKwh: 1 }));
  const steps = [...day({ electricityKwh: 5, hvacKwh: 3, hvacElectricityKwh: 3 }), ...day({ electricityKwh: 2 })];
  const { cost, hvac_cost } = scoreFrom(
    '2027-06-30T00:00Z',
    { tariff: { price_per_kwh: 0, demand_per_kw: 10 } },
    steps,
  );
  expect(cost).toBeCloseTo((20 * 10) / 30 + (8 * 10) / 31, 9);
  expect(hvac_cost).toBeCloseTo((12 * 10) / 30, 9);
});

test('PMV and humidity count while people are in, and outdoor air and setpoint travel at all times', () => {
  const zone = (occupancy, humidity, pmv, cooling) => ({
    zones: [{ operative: 24, outdoorAirM3: 10, heating: 20, occupancy, humidity, pmv, cooling }],
  });
  expect(score(zone(0, 90, 3, 29), zone(1, 70, 0.7, 24), zone(1, 50, -0.5, 25))).toMatchObject({
    pmv_mean: expect.closeTo(0.1, 9),
    pmv_percent: 50,
    humidity_percent: 60,
    humid_time_percent: 50,
    outdoor_air_m3: 30,
    occupied_outdoor_air_m3: 20,
    setpoint_travel_k: 6,
    setpoint_changes: 2,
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
  expect(score({ zones })).toMatchObject({
    comfort_percent: null,
    discomfort_kh: null,
    pmv_mean: null,
    outdoor_air_m3: null,
  });
});
