import { expect, test } from 'vitest';
import { mqttDriver } from '../../../drivers/mqtt/driver.ts';
import { startMosquitto } from '../../support/mosquitto.ts';
import { eventually, openBench } from '../bench.ts';
import { driverSuite } from '../suite.ts';

const temperature = { topic: 'valve', path: 'local_temperature' };
const setpoint = { topic: 'valve', path: 'target', writable: true, command_topic: 'valve/set', command_path: 'target' };

driverSuite('mqtt', mqttDriver, async (context) => {
  const broker = await startMosquitto(context);
  const valve = await broker.connect('valve/set');
  valve.client.on('message', (_, payload) => valve.client.publish('valve', payload));
  return {
    ...broker,
    brokers: { main: { url: broker.url } },
    entry: { broker: 'main', points: { temperature, setpoint } },
    place: `127.0.0.1:${broker.port}`,
    report: (value) => valve.publish('valve', { local_temperature: value }),
    reportNothing: () => valve.publish('valve', { local_temperature: null }),
    writes: () => valve.messages.map(({ payload }) => JSON.parse(payload).target),
  };
});

async function start(context, { confirm_within = '20s', retained } = {}) {
  const broker = await startMosquitto(context);
  const valve = await broker.connect('valve/set');
  if (retained) await valve.publish('valve', retained, { retain: true });
  const entry = { broker: 'main', points: { temperature, setpoint: { ...setpoint, confirm_within } } };
  const brokers = { main: { url: broker.url } };
  const { device, twin } = openBench(context, mqttDriver, { device: entry, twin: entry }, brokers);
  await eventually(() => expect(device.state).toBe('up'));
  return { broker, valve, device, twin };
}

test('a retained value is stale until a live message brings it, for each device on the topic', async (context) => {
  const { valve, device, twin } = await start(context, { retained: { local_temperature: 19.5, target: 21 } });
  await eventually(() => expect(device.latest).toEqual({ temperature: { stale: 19.5 }, setpoint: { stale: 21 } }));
  await valve.publish('valve', { local_temperature: 20 }, { retain: true });
  await eventually(() => expect(device.latest).toEqual({ temperature: 20, setpoint: { stale: 21 } }));
  expect(twin.latest).toEqual(device.latest);
});

test('a retained value confirms no write, and the command is not retained', async (context) => {
  const { broker, device } = await start(context, { confirm_within: '200ms', retained: { target: 21 } });
  expect(await device.write('setpoint', 21)).toEqual({ outcome: 'unknown', detail: 'no value on valve within 200ms' });
  const latecomer = await broker.connect('valve/set');
  await latecomer.publish('valve/set', 'marker');
  await eventually(() => expect(latecomer.messages.map(({ payload }) => payload)).toEqual(['marker']));
});

test('a report of the old value does not end the wait for the new one', async (context) => {
  const { valve, device } = await start(context);
  const written = device.write('setpoint', 23);
  await valve.publish('valve', { target: 21 });
  await valve.publish('valve', { target: 23 });
  expect(await written).toEqual({ outcome: 'confirmed' });
});

test('a device that settles on another value is a mismatch', async (context) => {
  const { valve, device } = await start(context, { confirm_within: '1s' });
  const written = device.write('setpoint', 35);
  await valve.publish('valve', { target: 30 });
  expect(await written).toEqual({ outcome: 'mismatch', detail: 'the device reports 30' });
});

test('a write that loses its connection is unknown, and is not sent on the next one', async (context) => {
  const { broker, valve, device } = await start(context, { confirm_within: '15m' });
  const written = device.write('setpoint', 23);
  await eventually(() => expect(valve.messages).toHaveLength(1));
  await broker.stop();
  expect((await written).outcome).toBe('unknown');
  await broker.start();
  const watcher = await broker.connect('valve/set');
  await eventually(() => expect(device.state).toBe('up'));
  void device.write('setpoint', 24);
  await eventually(() => expect(watcher.messages.map(({ payload }) => payload)).toEqual(['{"target":24}']));
});
