import { expect, test } from 'vitest';
import { connectBroker, disconnectBroker } from '../../../src/host/broker.ts';
import { startMosquitto } from '../../support/mosquitto.ts';
import { eventually } from '../bench.ts';

function connect(context, url, options) {
  const events = [];
  const onDown = (cause) => events.push(cause);
  const client = connectBroker({ url }, { ...options, onUp: () => events.push('up'), onDown });
  context.onTestFinished(() => disconnectBroker(client));
  return { client, events, reaches: (pattern) => eventually(() => expect(events.at(-1)).toMatch(pattern)) };
}

test('a refused CONNECT is named without the password, and tried again', async (context) => {
  const broker = await startMosquitto(context, { anonymous: false });
  const { events, reaches } = connect(context, `mqtt://user:hunter2@127.0.0.1:${broker.port}`);
  await reaches(/Not authorized/);
  expect(events.join()).not.toContain('hunter2');
  await broker.stop();
  await broker.start();
  await reaches(/^up$/);
});

test('a publish that is unacknowledged or made offline fails, and is never sent later', async (context) => {
  const broker = await startMosquitto(context);
  const watcher = await broker.connect('t');
  const { client, reaches } = connect(context, broker.url);
  await reaches(/^up$/);
  client.stream.destroy();
  await expect(client.publishAsync('t', 'unacknowledged', { qos: 1 })).rejects.toThrow();
  await expect(client.publishAsync('t', 'offline', { qos: 0 })).rejects.toThrow();
  await expect(client.publishAsync('t', 'offline', { qos: 1 })).rejects.toThrow();
  await reaches(/^up$/);
  await client.publishAsync('t', 'fresh', { qos: 1 });
  await eventually(() => expect(watcher.messages.map(({ payload }) => payload)).toEqual(['fresh']));
});

test('disconnecting ends even when no acknowledgement comes, and the will then speaks', async (context) => {
  const broker = await startMosquitto(context);
  const watcher = await broker.connect('status');
  const { client, events, reaches } = connect(context, broker.url, { will: { topic: 'status', payload: 'offline' } });
  await reaches(/^up$/);
  client.stream.pause();
  client.publish('t', 'unheard', { qos: 1 });
  await disconnectBroker(client);
  await eventually(() => expect(watcher.messages).toMatchObject([{ payload: 'offline' }]));
  expect(events).toEqual(['up']);
});
