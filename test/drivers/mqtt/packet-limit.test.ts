import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { limitPackets } from '../../../src/host/packet-limit.ts';
import { startMosquitto } from '../../support/mosquitto.ts';
import { eventually } from '../bench.ts';
import { openSite, siteWith } from './rig.ts';

const packet = (body) => {
  const length = body.length < 128 ? [body.length] : [(body.length % 128) + 128, Math.floor(body.length / 128)];
  return Buffer.from([0xb0, ...length, ...body]);
};
const through = (chunks, most) => buffer(Readable.from(chunks).pipe(limitPackets(most)));

test('long packets are cut and the others are untouched, wherever the chunks divide', async () => {
  const bodies = fc.array(fc.uint8Array({ maxLength: 400, size: 'max' }));
  const property = fc.asyncProperty(bodies, fc.integer({ min: 1, max: 500 }), async (bodies, size) => {
    const bytes = Buffer.concat(bodies.map(packet));
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
      bytes.subarray(n * size, (n + 1) * size),
    );
    const expected = Buffer.concat(bodies.map((body) => packet(body.subarray(0, 200))));
    expect((await through(chunks, 200)).toString('hex')).toBe(expected.toString('hex'));
  });
  await fc.assert(property, { seed: 1883, numRuns: 300 });
});

test('a length that never ends is an error', async () => {
  await expect(through([Buffer.alloc(9, 0xff)], 200)).rejects.toThrow('not MQTT');
});

test('a huge retained payload is garbled, and costs its neighbour nothing', async (context) => {
  const broker = await startMosquitto(context);
  const peer = await broker.connect();
  await peer.publish('loud', '1'.padEnd(20 * 2 ** 20), { retain: true });
  const devices = { loud: { points: { p: { topic: 'loud' } } }, quiet: { points: { p: { topic: 'quiet' } } } };
  const { loud, quiet } = openSite(context, siteWith(context, { url: broker.url, devices }));
  await eventually(() => expect([loud.latest, quiet.state]).toEqual([{ p: { bad: 'garbled' } }, 'up']));
  await peer.publish('quiet', '7');
  await eventually(() => expect(quiet.readings).toMatchObject([{ values: { p: 7 } }]));
  expect([loud.stats(), quiet.stats()]).toEqual([{ errors: 1 }, { errors: 0 }]);
});
