import { expect, test } from 'vitest';
import { eventually, siteOnDisk } from '../support/cli.ts';
import { needModel } from '../support/model.ts';
import { startMosquitto } from '../support/mosquitto.ts';
import { SETPOINT, startThermostat } from './thermostat.ts';

test('the real model reads notes from the CLI and MQTT, and the register follows within its limits', async (context) => {
  const thermostat = await startThermostat(context, { writers: ['agent:comfort'], max: 22 });
  const broker = await startMosquitto(context);
  const host = await broker.connect('gridwarden/plant/note/result');
  const site = siteOnDisk(context, {
    ...thermostat.document,
    brokers: { main: { url: broker.url } },
    scada: { broker: 'main', json: { accept: ['note'] } },
    models: { small: { file: needModel(context), timeout: '3m', threads: 1 } },
    zones: { lobby: { temperature: 'lobby.temperature', heating: SETPOINT, comfort_c: [20.5, 25] } },
    agents: { comfort: { type: 'energy', every: '1h' } },
  });
  const register = async () => (await thermostat.written()).at(-1);
  const daemon = await site.run();
  await eventually(async () => expect(await register()).toBeGreaterThan(200));
  const usual = await register();
  expect(usual).toBeLessThan(220);

  expect(await site.json('note', 'add', 'the lobby is freezing', '--wait', '1ms')).toMatchObject({
    id: '1',
    status: 'reading',
  });
  await daemon.stop('SIGKILL');
  await site.run();
  await eventually(async () => expect(await register()).toBe(220));
  expect((await site.cli('note', 'list')).stdout).toMatch(
    /lobby: while in use, warmer .*\n +Expires .*followed by comfort/,
  );
  expect(await site.cli('note', 'add', 'the gym is freezing', '--wait', '3m')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('there is no zone "gym"'),
  });
  expect(await site.cli('note', 'add', 'x'.repeat(301))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('at most 300'),
  });
  expect(await site.cli('note', 'remove', '1')).toMatchObject({ code: 0 });
  await eventually(async () => expect(await register()).toBeLessThan(220));

  const expires = new Date(Date.now() + 600_000).toISOString();
  await host.publish('gridwarden/plant/note', { id: 'n1', expires, text: 'keep the lobby at 18 °C' });
  await eventually(async () => expect(await register()).toBeLessThan(190));
  await eventually(() =>
    expect(JSON.parse(host.messages[0].payload).result).toMatchObject({ writer: 'scada', effect: { target_c: 18 } }),
  );
  const audit = (await site.json('audit')).filter(({ cause }) => cause === 'note');
  expect(audit.map(({ reason }) => reason)).toContain('removed note 1: "the lobby is freezing"');
}, 480_000);
