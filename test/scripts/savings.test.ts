import { expect, test } from 'vitest';
import { HEADERS, markdown, rewrite } from '../../scripts/savings/page.ts';
import { bestFixedSchedule } from '../../scripts/savings/search.ts';
import { parseDuration } from '../../src/core/duration.ts';
import { DEFAULT_SCENARIO } from '../../src/simulation/scenario.ts';

/** Two zones whose walls add 1 K and 2 K, and more in the first hour unless cooling starts two hours early. */
async function attempt(schedule) {
  const hours = parseDuration(schedule.early_start) / 3_600_000;
  const trial = { schedule, hvac_kwh: Math.min(hours, 12), discomfort_kh: 0, traces: {} };
  for (const [zone, offset] of Object.entries({ north: 1, south: 2 })) {
    const { heating, cooling } = { ...schedule.occupied, ...schedule.zones[zone] };
    const steps = Array.from({ length: 40 }, (_, step) => [
      cooling,
      cooling + offset + (step < 4 && hours < 2 ? 1 : 0),
    ]);
    trial.traces[zone] = { heating, cooling, steps };
    trial.hvac_kwh += 10 * (26 - cooling);
    for (const [, operative] of steps) trial.discomfort_kh += Math.max(0, operative - 26) / 4;
  }
  return trial;
}

test('the search finds the known best schedule in few trials', async () => {
  const { best, trials } = await bestFixedSchedule(DEFAULT_SCENARIO, 0.01, attempt);
  expect(best.schedule).toMatchObject({ early_start: '2h', zones: { north: { cooling: 25 }, south: { cooling: 24 } } });
  expect(trials).toBeLessThan(20);
});

test('the search spends the discomfort that it is allowed, and no more', async () => {
  const { best } = await bestFixedSchedule(DEFAULT_SCENARIO, 5.01, attempt);
  expect(best.discomfort_kh).toBeLessThanOrEqual(5.01);
  expect(best.hvac_kwh).toBeLessThanOrEqual(27.01);
});

test('a near miss is closed where the plant is at its limit, and a lower setpoint helps only a little', async () => {
  async function outrun(schedule) {
    const trial = await attempt(schedule);
    const cooling = schedule.zones.west?.cooling ?? 24;
    const operative = 26.4 + 0.05 * (cooling - 24);
    trial.traces.west = { heating: 19, cooling, steps: Array(40).fill([26, operative]) };
    trial.hvac_kwh += 10 * (26 - cooling);
    trial.discomfort_kh += 10 * (operative - 26);
    return trial;
  }
  const { best } = await bestFixedSchedule(DEFAULT_SCENARIO, 4.6, outrun);
  expect(best.discomfort_kh).toBeLessThanOrEqual(4.6);
  expect(best.schedule.zones.west.cooling).toBeGreaterThan(24);
});

test("one case's rows are rewritten in their place, and the others stay", () => {
  const table = (name, ...rows) => [...markdown([HEADERS[name], ['---'], ...rows]), ''];
  const page = (value) =>
    [
      ...table('targets', ['Eco-Loop week', value], ['Eco-Loop year', 'kept']),
      ...table('figures', ["Eco-Loop's agent", 'kept'], ['Eco-Loop week', value]),
    ].join('\n');
  const rows = [['Eco-Loop week', 'new']];
  expect(rewrite(page('old'), 'Eco-Loop week', { targets: rows, figures: rows })).toBe(page('new'));
});
