import { expect, test, vi } from 'vitest';
import { startSite, VALUES } from '../support/site.ts';

// The scripted model gives the first answer that its grammar offers.
vi.mock('../../src/inference/client.ts', () => ({
  openModel: () => ({
    answer: async ({ grammar }) => ({ answered: true, text: /"(.*?)"/.exec(grammar)[1], latencyMs: 1 }),
    warm() {},
    problem() {},
    async close() {},
  }),
}));

const [AIR, HEAT] = ['lobby.temperature', 'lobby.setpoint'];

test('under llm the planner is in charge, warms a zone in time for a note, and lets go after it', async (context) => {
  const site = await startSite(
    context,
    { [HEAT]: { min: 15, max: 25, fallback: 20, writers: ['agent:comfort'] } },
    {
      values: VALUES,
      start: Date.parse('2027-01-06T00:00:00Z'),
      models: { small: { file: '/scripted.gguf' } },
      schedules: { office: { weekly: { 'mon-fri': ['08:00-18:00'] } } },
      zones: { lobby: { temperature: AIR, heating: HEAT, occupied: 'office' } },
      agents: { comfort: { type: 'energy', every: '15m', config: { controller: 'llm' } } },
    },
  );
  const { values } = site.plant;
  /** A simulated room that loses heat to 12 °C, and whose heater gives at most 1.2 K in a step. */
  async function runUntil(time) {
    while (site.clock.now().wall < Date.parse(`2027-01-${time}Z`)) {
      const drifted = values[AIR] + 0.03 * (12 - values[AIR]);
      values[AIR] = Math.max(drifted, Math.min(values[HEAT], drifted + 1.2));
      await site.advance('15m');
    }
  }

  await runUntil('08T20:00');
  await site.operations.notes.add('meeting in the lobby tomorrow 2-4pm, keep it warm', { writer: 'operator' }, 60_000);
  await runUntil('09T08:00');
  expect(values[AIR]).toBeLessThan(16);
  await runUntil('09T14:00');
  expect(values[AIR]).toBeGreaterThanOrEqual(22);
  await runUntil('09T15:30');
  expect(values[AIR]).toBeGreaterThanOrEqual(22);
  expect(site.operations.agents()[0].last_decision.inputs).toMatchObject({ controller: 'llm', planned_zones: 1 });
  await runUntil('09T16:15');
  expect(values[HEAT]).toBe(15);
  expect(site.operations.notes.list()).toEqual([]);
}, 120_000);
