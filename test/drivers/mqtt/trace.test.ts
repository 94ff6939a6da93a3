import { expect, test } from 'vitest';
import { MAX_WAITING } from '../../../drivers/mqtt/trace.ts';
import { startMosquitto } from '../../support/mosquitto.ts';
import { probe, siteWith } from './rig.ts';

async function start(context) {
  const broker = await startMosquitto(context);
  const stopped = new AbortController();
  context.onTestFinished(() => stopped.abort());
  const events = probe(siteWith(context, { url: broker.url }), { action: 'trace' }, stopped.signal);
  expect((await events.next()).value).toEqual({ type: 'listening', topics: ['#'] });
  return { broker, peer: await broker.connect(), events, stopped };
}

test('what a slow reader has no room for is dropped and counted', async (context) => {
  const { peer, events } = await start(context);
  const sent = MAX_WAITING + 300;
  for (let n = 0; n < sent; n++) await peer.publish('t', String(n));
  const counts = { message: 0, dropped: 0 };
  for await (const { type, count = 1 } of events) {
    counts[type] += count;
    if (counts.message + counts.dropped === sent) break;
  }
  expect(counts.dropped).toBeGreaterThan(0);
});

test('bytes that are not text are shown in hexadecimal, and a long payload is cut', async (context) => {
  const { peer, events } = await start(context);
  await peer.publish('t', Buffer.from([0xff, 0]));
  await peer.publish('t', 'x'.repeat(10_000));
  expect((await events.next()).value).toMatchObject({ payload: 'ff00', encoding: 'hex', cut: false });
  expect((await events.next()).value).toMatchObject({ payload: 'x'.repeat(4096), bytes: 10_000, cut: true });
});

test('a trace ends when it is aborted', async (context) => {
  const { events, stopped } = await start(context);
  const next = events.next();
  stopped.abort();
  expect((await next).done).toBe(true);
});

test('a trace fails when it loses its broker', async (context) => {
  const { broker, events } = await start(context);
  await broker.stop();
  await expect(events.next()).rejects.toThrow('no connection to the broker');
});

test.for([
  [{ action: 'scan', for: '1s' }, /several brokers; choose one with --broker: main, spare/],
  [{ action: 'scan', for: '1s', broker: 'mian' }, /did you mean "main"/],
  [{ action: 'trace', broker: 'main', target: 'a/#/b' }, /neither a device nor a topic filter/],
  [{ action: 'trace', broker: 'spare', target: 'plug' }, /plug is on the broker main/],
  [{ action: 'publish' }, /^action: /],
])('the request %j is refused', async ([request, complaint], context) => {
  const devices = { plug: { profile: 'tasmota', topic: 'plug' } };
  const site = siteWith(context, { brokers: { spare: { url: 'mqtt://127.0.0.1:1' } }, devices });
  await expect(probe(site, request).next()).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringMatching(complaint),
  });
});
