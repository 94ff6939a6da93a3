import { expect, test } from 'vitest';
import { isoTime } from '../../src/core/clock.ts';
import { DAY, HOUR, MINUTE } from '../../src/core/duration.ts';
import { allPages, openFile } from '../store/file.ts';
import { startSite } from '../support/site.ts';

function start(context, limit, more) {
  const limits = { 'lobby.setpoint': { min: 16, max: 23, fallback: 20, writers: ['agent:comfort'], ...limit } };
  return startSite(context, limits, {
    zones: { lobby: { temperature: 'lobby.temperature', heating: 'lobby.setpoint', comfort_c: [21, 25] } },
    agents: { comfort: { type: 'energy', every: '15m' } },
    ...more,
  });
}

test('a decision keeps what it saw, weighed and chose, and what became of its write, across a restart', async (context) => {
  const site = await start(context);
  site.plant.onWrite = () => 'failed';
  site.plant.values['lobby.temperature'] = 18;
  await site.reload({
    zones: { lobby: { temperature: 'lobby.temperature', heating: 'lobby.setpoint', comfort_c: [18, 25] } },
  });
  site.plant.onWrite = undefined;
  await site.restart();
  const [first, second] = (await site.operations.decisions('comfort', { since: HOUR })).items;
  expect(first).toMatchObject({
    readings: { 'lobby.temperature': 19, 'lobby.setpoint': 20 },
    inputs: { controller: 'rule' },
    reason: expect.stringContaining('lobby'),
    run_ms: expect.any(Number),
    proposals: [{ verdict: 'accepted', outcome: 'confirmed', writes: [{ applied: site.plant.writes[0][1] }] }],
  });
  expect(first.candidates.map(({ name }) => name)).toContain(first.choice);
  expect(second.proposals).toMatchObject([{ verdict: 'accepted', outcome: 'failed' }]);
  await expect(site.operations.decisions('comfrot', { since: HOUR })).rejects.toThrow('"comfort"');
});

test('a report counts a gap as a gap, and a wish that the limits held back as a refusal', async (context) => {
  const site = await start(context, { max_step: 0.5, min_interval: '2h' }, { mode: 'shadow' });
  await expect(site.operations.report(DAY)).rejects.toThrow('no zone has a good reading');
  for (let quarter = 1; quarter <= 8; quarter++) {
    if (quarter === 2) site.plant.values['lobby.temperature'] = 22;
    if (quarter === 4) site.plant.silent.add('lobby.temperature');
    if (quarter === 6) site.plant.silent.clear();
    await site.advance('15m');
  }
  const { zones, concerns } = await site.operations.report(7 * DAY);
  expect(zones[0]).toMatchObject({
    comfort: { hours_in_use: 1.5, percent: 66.7, too_cold_kh: 1, too_warm_kh: 0 },
    heating: { in_use: { highest_proposed_c: 20.5, actual_c: 20 } },
    gaps: [{ point: 'lobby.temperature', missing_percent: 25, longest_minutes: 30 }],
  });
  expect(zones[0].refusals.min_interval).toBeGreaterThan(0);
  expect(concerns.join()).toMatch(/covers 2h.*data is missing: lobby/);
});

test.for([
  [{ rawMs: 5 * HOUR, maxBytes: 1e9 }, 300],
  [{ rawMs: DAY, maxBytes: 1e6 }, 100],
])('under %j the newest %i or so decisions are kept', ([retention, kept]) => {
  const file = openFile();
  const decision = () => ({ agent: 'a', time: isoTime(file.clock.now().wall), reason: 'x'.repeat(930), proposals: [] });
  for (let minute = 0; minute < 600; minute++) {
    file.poll(1, MINUTE, () => ({ x: 1 }));
    file.tables.saveDecisions([decision()]);
  }
  file.upkeep({ ...retention, rollupsMs: DAY });
  const left = allPages((after) => file.tables.readDecisions('a', { from: 0, after }));
  expect(Math.abs(left.length - kept)).toBeLessThan(5);
  expect(left.at(-1)).toEqual(decision());
});
