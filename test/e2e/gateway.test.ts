import { expect, test } from 'vitest';
import { eventually, siteOnDisk } from '../support/cli.ts';
import { needModel } from '../support/model.ts';
import { startMosquitto } from '../support/mosquitto.ts';
import { SETPOINT, startThermostat } from './thermostat.ts';

/** What each candidate means for a heating setpoint under a band that starts at 21 °C, in tenths. */
const REGISTER = { eco: 212, balanced: 213, comfort: 215 };

async function agentSite(context, model) {
  const thermostat = await startThermostat(context, { writers: ['operator', 'agent:comfort'] });
  const document = {
    ...thermostat.document,
    models: { small: { file: needModel(context), timeout: '3m', ...model } },
    zones: { lobby: { temperature: 'lobby.temperature', heating: SETPOINT, comfort_c: [21, 25] } },
    agents: { comfort: { type: 'energy', every: '1h', config: { controller: 'llm', step_c: 0.1 } } },
  };
  return { thermostat, document };
}

test("pymodbus and mosquitto are read, the real model's choice reaches the register, and all survives kill -9", async (context) => {
  const { thermostat, document } = await agentSite(context);
  const broker = await startMosquitto(context);
  const scada = await broker.connect('gridwarden/#');
  const plug = {
    driver: 'mqtt',
    broker: 'main',
    points: { power: { topic: 'tele/plug/SENSOR', path: 'ENERGY.Power', unit: 'W' } },
  };
  const site = siteOnDisk(context, {
    ...document,
    brokers: { main: { url: broker.url } },
    devices: { ...document.devices, plug },
    scada: { broker: 'main' },
  });
  const heard = (topic) =>
    scada.messages.filter((m) => m.topic === `gridwarden/plant/${topic}`).map((m) => JSON.parse(m.payload));
  const daemon = await site.run();

  await eventually(async () => {
    await scada.publish('tele/plug/SENSOR', { ENERGY: { Power: 120 } });
    expect(await site.json('points', 'plug.*')).toMatchObject([
      { id: 'plug.power', value: 120, unit: 'W', quality: 'good' },
    ]);
  });
  await eventually(async () =>
    expect(await site.json('audit')).toMatchObject([{ writer: 'agent:comfort', outcome: 'confirmed' }]),
  );
  const { last_decision: decision } = await site.json('agent', 'status', 'comfort');
  expect(decision).toMatchObject({ by: 'model', candidates: { length: 3 } });
  expect(await thermostat.written()).toEqual([REGISTER[decision.choice]]);

  const telemetry = heard('telemetry/lobby');
  expect(telemetry[0]).toEqual({
    seq: 1,
    time: expect.stringMatching(/Z$/),
    values: { temperature: 18.4, setpoint: 19 },
    bad: {},
  });
  expect(telemetry.map(({ seq }) => seq)).toEqual(telemetry.map((_, index) => index + 1));
  expect(heard('telemetry/plug')[0].values).toEqual({ power: 120 });

  await daemon.stop('SIGKILL');
  const killedAt = new Date().toISOString();
  await eventually(() => expect(heard('status')).toEqual([{ state: 'online' }, { state: 'offline' }]));
  const again = await site.run();
  const [oldest] = await site.json('history', 'lobby.temperature');
  expect([oldest.value, oldest.time < killedAt]).toEqual([18.4, true]);
  expect(again.stderr).toContain('agent:comfort carries on from run 1');
  await eventually(async () =>
    expect(await thermostat.written()).toEqual([REGISTER[decision.choice], 180, REGISTER[decision.choice]]),
  );
  expect(await site.json('agent', 'status', 'comfort')).toMatchObject({
    runs: 2,
    state: { decided_by: { model: 2 } },
    checkpoints: { length: 1 },
  });

  expect(await again.stop()).toBe(0);
  expect((await thermostat.written()).at(-1)).toBe(180);
  await eventually(() => expect(heard('status').slice(2)).toEqual([{ state: 'online' }, { state: 'offline' }]));
}, 480_000);

test('when the model is killed control goes on, the log says so, and the model comes back', async (context) => {
  const { document } = await agentSite(context);
  document.agents.comfort.every = '1s';
  const site = siteOnDisk(context, document);
  const daemon = await site.run();
  await eventually(() => expect(daemon.stderr).toContain('picked by the model'));
  process.kill(Number(/loaded in .* \(pid (\d+)\)/.exec(daemon.stderr)[1]), 'SIGKILL');
  await eventually(() => expect(daemon.stderr).toMatch(/WARN .*the model process died[\s\S]* is back/));
  expect((await site.json('audit')).filter(({ cause }) => cause === 'fallback')).toEqual([]);
}, 480_000);

test('a model that is too slow gives way to the best-scored candidate', async (context) => {
  const { thermostat, document } = await agentSite(context, { timeout: '1ms' });
  const daemon = await siteOnDisk(context, document).run();
  await eventually(async () => expect(await thermostat.written()).toEqual([REGISTER.balanced]));
  expect(daemon.stderr).toMatch(/best-scored candidate, used without the model: no answer within 1ms/);
});

test('an MQTT thermostat is written and confirmed, and telemetry goes on after the broker restarts', async (context) => {
  const broker = await startMosquitto(context);
  const valve = await broker.connect('valve/set', 'gridwarden/plant/telemetry/#');
  valve.client.on('message', (topic, payload) => topic === 'valve/set' && valve.publish('valve', String(payload)));
  const setpoint = {
    topic: 'valve',
    path: 'target',
    writable: true,
    command_topic: 'valve/set',
    command_path: 'target',
  };
  const site = siteOnDisk(context, {
    mode: 'live',
    brokers: { main: { url: broker.url } },
    devices: { valve: { driver: 'mqtt', broker: 'main', points: { setpoint } } },
    limits: { 'valve.setpoint': { min: 16, max: 26, fallback: 18 } },
    scada: { broker: 'main' },
  });
  await site.run();
  await broker.stop();
  await eventually(async () => expect((await site.json('status')).health.problems).toHaveLength(2));
  expect(await site.json('set', 'valve.setpoint', '25')).toMatchObject({ outcome: 'not_sent' });
  await broker.start();
  await eventually(async () => expect((await site.json('status')).health).toEqual({ status: 'ok' }));
  expect(await site.json('set', 'valve.setpoint', '22')).toMatchObject({ outcome: 'confirmed' });
  await eventually(() => expect(valve.messages.map(({ payload }) => payload).join()).toContain('"setpoint":22'));
  expect(valve.messages.filter(({ topic }) => topic === 'valve/set').map(({ payload }) => payload)).toEqual([
    '{"target":22}',
  ]);
}, 120_000);
