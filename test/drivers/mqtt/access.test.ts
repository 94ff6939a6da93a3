import { once } from 'node:events';
import { createServer } from 'node:net';
import { Aedes } from 'aedes';
import { expect, test } from 'vitest';
import { eventually } from '../bench.ts';
import { examine, isUp, openSite, probe, siteWith } from './rig.ts';

/** Mosquitto grants every subscription and then withholds the messages, so this is another broker. */
async function startStrictBroker(context) {
  const broker = await Aedes.createBroker({
    authorizeSubscribe: (_, wish, done) => done(null, wish.topic === 'open' ? wish : null),
  });
  const server = createServer(broker.handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  context.onTestFinished(() => new Promise((resolve) => broker.close(() => server.close(resolve))));
  return `mqtt://127.0.0.1:${server.address().port}`;
}

test('a refused subscription is named, and takes down only its own device', async (context) => {
  const devices = { open: { points: { p: { topic: 'open' } } }, shut: { points: { p: { topic: 'shut/p' } } } };
  const site = siteWith(context, { url: await startStrictBroker(context), devices });
  const { open, shut } = openSite(context, site);
  await isUp(open);
  await eventually(() => expect(shut.cause).toContain('did not grant a subscription to shut/p'));
  expect(shut.latest).toEqual({ p: { bad: 'offline' } });
  expect(await examine(site)).toMatchObject([
    { subject: 'broker main', status: 'ok' },
    { subject: 'device shut', status: 'fail', message: 'the broker refuses a subscription to shut/p' },
  ]);
  await expect(probe(site, { action: 'scan', for: '1h' }).next()).rejects.toThrow('refuses a subscription to #');
});
