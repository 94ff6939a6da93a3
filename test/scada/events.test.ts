import { expect, test } from 'vitest';
import { eventually } from '../support/cli.ts';
import { startMosquitto } from '../support/mosquitto.ts';
import { startSite } from '../support/site.ts';

test("a run's events reach the broker as the daemon's own listeners get them", async (context) => {
  const broker = await startMosquitto(context);
  const host = await broker.connect('gridwarden/test/event');
  const site = await startSite(
    context,
    { 'lobby.setpoint': { min: 16, max: 26, fallback: 21, writers: ['agent:comfort'] } },
    {
      brokers: { main: { url: broker.url } },
      scada: { broker: 'main' },
      zones: { lobby: { temperature: 'lobby.temperature', heating: 'lobby.setpoint' } },
      agents: { comfort: { type: 'energy' } },
    },
  );
  const events = [];
  site.daemon.events.on('run', (event) => events.push({ ...event, simulated: true }));
  await site.advance('15m');

  expect(events.map(({ type }) => type)).toEqual(['agent_new_run', 'final_answer', 'verdict']);
  await eventually(() => expect(host.messages.slice(-3).map(({ payload }) => JSON.parse(payload))).toEqual(events));
});
