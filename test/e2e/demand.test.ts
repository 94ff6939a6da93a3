import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, gridwarden, siteOnDisk } from '../support/cli.ts';
import { startMosquitto } from '../support/mosquitto.ts';

test('a cap over MQTT lowers a thermostat at once, and the CLI lists, cancels and explains it', async (context) => {
  const broker = await startMosquitto(context);
  const peer = await broker.connect('valve/set', 'gridwarden/plant/demand/result');
  const state = { temperature: 20, setpoint: 20, power: 9000 };
  const publish = () => peer.publish('valve', state);
  peer.client.on('message', (topic, payload) => {
    if (topic !== 'valve/set') return;
    state.setpoint = Number(payload);
    publish();
  });
  const point = (path, unit) => ({ topic: 'valve', path, unit, max_age: '10m' });
  const site = siteOnDisk(context, {
    mode: 'live',
    data_dir: 'data',
    brokers: { main: { url: broker.url } },
    devices: {
      valve: {
        driver: 'mqtt',
        broker: 'main',
        points: {
          temperature: point('temperature', 'degC'),
          setpoint: { ...point('setpoint', 'degC'), writable: true, command_topic: 'valve/set' },
          power: point('power', 'W'),
        },
      },
    },
    limits: { 'valve.setpoint': { min: 16, max: 23, fallback: 20, writers: ['agent:comfort'] } },
    zones: { hall: { temperature: 'valve.temperature', heating: 'valve.setpoint' } },
    agents: { comfort: { type: 'energy' } },
    demand: { meter: 'valve.power' },
    scada: { broker: 'main', json: { accept: ['demand'] } },
  });
  const daemon = await site.run();
  await eventually(async () => {
    await publish();
    expect(daemon.stderr).toContain('agent:comfort chose');
  });

  const expires = new Date(Date.now() + 600_000).toISOString();
  await peer.publish('gridwarden/plant/demand', { id: 'r1', expires, action: 'cap', kw: 5, for: '1h' });
  await eventually(() => expect(state.setpoint).toBeLessThan(19));
  const reply = JSON.parse(peer.messages.find(({ topic }) => topic.endsWith('result')).payload);
  expect(reply).toMatchObject({ id: 'r1', result: { kind: 'cap', kw: 5, state: 'active', writer: 'scada' } });

  expect((await site.cli('demand', 'event', '--from', 'noon', '--for', '1h')).code).toBe(2);
  expect((await site.cli('demand', 'list')).stdout).toMatch(/cap 5 kW .* active/);
  expect((await site.cli('status')).stdout).toContain('demand: cap 5 kW by scada, ends in ');
  expect((await site.cli('demand', 'cancel', reply.result.id)).stdout).toContain('cancelled');
  await daemon.stop();
  const { stdout } = await site.cli('agent', 'decisions', 'comfort', '--full');
  expect(stdout).toContain('saw demand = "cap of 5 kW, at 9.0 kW: 1 of 1 zone shed"');
  expect(stdout).toContain('accepted and confirmed');

  const file = join(site.folder, 'load.csv');
  const days = Array.from({ length: 15 }, (_, day) => `2027-03-${String(day + 1).padStart(2, '0')}`);
  writeFileSync(file, days.map((day) => `${day},${day.endsWith('15') ? 7 : 10}`).join('\n'));
  const input = JSON.stringify({ from: '2027-03-15', to: '2027-03-16' });
  const called = await gridwarden(['tool', 'call', 'demand_response', '--series', file, '--input', input, '--json']);
  expect(JSON.parse(called.stdout).delivered.reduction_kw).toBe(3);
});
