import { expect, test } from 'vitest';
import { STEP_MS } from '../../drivers/energyplus/period.ts';
import { prepare } from '../../drivers/energyplus/prepare.ts';
import { localTime } from '../../src/cli/output.ts';
import { reportLines } from '../../src/cli/report.ts';
import { virtualClock } from '../../src/core/clock.ts';
import { DAY, HOUR } from '../../src/core/duration.ts';
import { startDaemon } from '../../src/daemon.ts';
import { surveyOccupancy } from '../../src/simulation/occupancy.ts';
import { DEFAULT_SCENARIO } from '../../src/simulation/scenario.ts';
import { withSession } from '../../src/simulation/session.ts';
import { simulatedSite } from '../../src/simulation/site.ts';
import { ecoLoopWeek, needEnergyPlus, scratchFolder } from '../drivers/energyplus/fixtures.ts';
import { keptLog } from '../support/site.ts';

test("a shadow week reports the building's own comfort, and its forecast is EnergyPlus's weather", {
  timeout: 300_000,
}, async (context) => {
  const job = { ...(await ecoLoopWeek(context)), installation: await needEnergyPlus(context) };
  const prepared = await prepare({ ...job, folder: scratchFolder(context) });
  const setting = {
    scenario: DEFAULT_SCENARIO,
    controller: { name: 'rule' },
    occupancy: await surveyOccupancy(prepared, {}),
  };
  const clock = virtualClock(prepared.period.startWall + STEP_MS);
  const misses = [];

  const report = await withSession(prepared, undefined, async (session) => {
    await session.step();
    const site = simulatedSite(session, { ...setting, weather: job.weather, dataDir: scratchFolder(context) });
    site.policy.mode = 'shadow';
    const { operations, settle, stop } = await startDaemon(site, { log: keptLog().log, clock, simulation: true });
    context.onTestFinished(stop);
    let foreseen = [];
    for (let count = 2; count <= prepared.period.steps; count++) {
      await settle();
      if (count % 96 === 2) {
        const weather = await operations.runtime.callTool('weather_query', {}, 'operator', context.signal);
        expect(weather.perfect).toBe(true);
        foreseen = weather.forecast;
      }
      clock.advance(STEP_MS);
      await session.step();
      const hour = foreseen.find(({ time }) => Date.parse(time) === clock.now().wall);
      if (hour) misses.push(Math.abs(hour.temperature_c - session.frame.outdoorC));
    }
    return operations.report(7 * DAY);
  });

  expect(misses).toHaveLength((7 * DAY) / HOUR);
  expect(Math.max(...misses)).toBeLessThan(0.01);

  const lines = reportLines(report, localTime('UTC'));
  expect(Math.max(...lines.map(({ length }) => length))).toBeLessThanOrEqual(80);
  expect(lines.at(-1)).toBe('This report measures no saving.');
  // Eco-Loop publishes 67.8 % and 80.6 K·h for this week. A simulated reading is dated at the end of its step.
  const total = (of) => report.zones.reduce((sum, zone) => sum + of(zone), 0);
  expect(Math.abs(total(({ comfort }) => comfort.percent) / 5 - 67.8)).toBeLessThan(3);
  expect(Math.abs(total(({ comfort }) => comfort.too_warm_kh + comfort.too_cold_kh) - 80.6)).toBeLessThan(8);
  for (const { cooling, gaps, decisions, model_error_k } of report.zones) {
    expect([gaps, decisions]).toEqual([[], 671]);
    expect(cooling.empty.proposed_c).toBeGreaterThan(cooling.empty.actual_c);
    expect(cooling.writes_per_day).toBeGreaterThan(1);
    expect(model_error_k.latest).toBeGreaterThan(0);
  }
});
