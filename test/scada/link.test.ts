import { expect, test } from 'vitest';
import { Link } from '../../src/scada/link.ts';
import { eventually } from '../support/cli.ts';
import { startMosquitto } from '../support/mosquitto.ts';
import { startSite } from '../support/site.ts';
import { hostOn } from './site.ts';
import { tap } from './tap.ts';

test('the will of a half-open connection does not mark a site offline after it is back', async (context) => {
  const broker = await startMosquitto(context);
  const [host, way] = [await hostOn(broker), await tap(context, broker)];
  await startSite(context, {}, { brokers: { main: { url: way.url } }, scada: { broker: 'main' } });
  await host.online();
  const { near, far } = way.swallow();
  near.destroy();
  await host.online(2);
  far.destroy();
  await host.request('release', {});
  expect(host.heard('status').at(-1).state).toBe('online');
});

test('a message of QoS 0 counts as taken only once the broker has answered a ping after it', async (context) => {
  const way = await tap(context, await startMosquitto(context));
  const message = { topic: 'a', payload: 'b', qos: 0, retain: false };
  const told = [];
  const [onUp, onDown] = [() => told.push('up'), () => told.push('down')];
  const link = new Link({ brokers: [way], will: () => message, onUp, onDown, onMessage() {} });
  context.onTestFinished(() => link.close());
  link.publish(message, () => told.push('first'));
  await eventually(() => expect(told).toEqual(['up', 'first']));

  way.swallow();
  way.packets.length = 0;
  link.publish(message, () => told.push('lost'));
  await eventually(() => expect(way.packets.map(({ cmd }) => cmd)).toEqual(['publish', 'pingreq']));
  way.cut();
  await eventually(() => expect(told).toEqual(['up', 'first', 'down', 'up']));
});

test.for([{ json: {} }, { sparkplug: { group: 'plant' } }])(
  'with two brokers down, the log gives the cause for each, once: %j',
  async (protocol, context) => {
    const locked = await startMosquitto(context, { anonymous: false });
    const gone = await startMosquitto(context);
    await gone.stop();
    const brokers = { locked: { url: locked.url }, gone: { url: gone.url } };
    const site = await startSite(context, {}, { brokers, scada: { broker: ['gone', 'locked'], ...protocol } });
    for (const { port } of [gone, locked, gone])
      await eventually(() => expect(site.operations.health().problems?.join()).toContain(`:${port} `));
    expect(site.logged.filter((line) => line.startsWith('warn scada'))).toEqual([
      expect.stringContaining('ECONNREFUSED'),
      expect.stringContaining('it wants a login'),
    ]);
  },
);
