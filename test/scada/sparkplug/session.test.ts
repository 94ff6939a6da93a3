// Tests are named by the specification's assertion ids, less their `tck-id-`.
import { expect, test } from 'vitest';
import { BdSeq } from '../../../src/scada/sparkplug/bd-seq.ts';
import { eventually } from '../../support/cli.ts';
import { startMosquitto } from '../../support/mosquitto.ts';
import { startSite } from '../../support/site.ts';
import { tap } from '../tap.ts';
import { hostOn, sparkplugSite } from './host.ts';

/** A site whose packets to the broker are kept, and whose connection can be cut with no goodbye. */
async function tapped(context, mqtt_version) {
  const broker = await startMosquitto(context);
  const host = await hostOn(context, broker);
  const { url, packets, cut } = await tap(context, broker, mqtt_version);
  const brokers = { main: { url, mqtt_version } };
  const site = await startSite(context, {}, { brokers, scada: { broker: 'main', sparkplug: { group: 'plant' } } });
  await host.nth('DBIRTH');
  return { host, site, packets, cut };
}

const bdSeqs = (messages) => messages.map(({ values }) => values.bdSeq);

test.for(['3.1.1', 5])(
  'MQTT %s: principles-persistence-clean-session, payloads-ndeath-will-message, message-flow-edge-node-ncmd-subscribe, message-flow-device-dcmd-subscribe, topics-nbirth-mqtt, topics-dbirth-mqtt, topics-ddata-mqtt, payloads-ndeath-will-message-publisher-disconnect',
  async (version, context) => {
    const { host, site, packets } = await tapped(context, version);
    await site.advance();
    await site.daemon.stop();
    await eventually(() => expect(packets.at(-1).cmd).toBe('disconnect'));
    const [connect, subscribe, ...rest] = packets.filter(({ cmd }) => cmd !== 'pingreq');
    expect(connect).toMatchObject({ clean: true, will: { topic: 'spBv1.0/plant/NDEATH/test', qos: 1, retain: false } });
    expect(connect.properties?.sessionExpiryInterval ?? 0).toBe(0);
    expect(subscribe.subscriptions).toMatchObject([
      { topic: 'spBv1.0/plant/NCMD/test', qos: 1 },
      { topic: 'spBv1.0/plant/DCMD/test/+', qos: 1 },
    ]);
    const [death, goodbye] = rest.splice(-2);
    expect(rest.slice(0, 2).map(({ topic }) => topic)).toEqual([
      'spBv1.0/plant/NBIRTH/test',
      'spBv1.0/plant/DBIRTH/test/lobby',
    ]);
    expect(new Set(rest.map(({ topic, qos, retain }) => `${topic.slice(0, 7)} ${qos} ${retain}`))).toEqual(
      new Set(['spBv1.0 0 false']),
    );
    expect(rest.map(({ topic }) => topic)).toContain('spBv1.0/plant/DDATA/test/lobby');
    expect(death).toMatchObject(connect.will);
    expect(goodbye.reasonCode).toBe(version === 5 ? 4 : undefined);
    const { wire } = await host.nth('NDEATH');
    expect(wire).toMatchObject({ metrics: [{ name: 'bdSeq', datatype: 4, longValue: '0' }] });
    expect(wire.seq).toBeUndefined();
  },
);

test('field cases 29 and 30: topics-nbirth-bdseq-increment, payloads-nbirth-bdseq-repeat, operational-behavior-data-commands-rebirth-action-1 to -3', async (context) => {
  const { host, site, cut } = await tapped(context);
  for (const birth of [2, 3, 4, 5]) {
    await (birth === 4 ? site.crash() : site.restart());
    await host.nth('NBIRTH', birth);
  }
  cut();
  await host.nth('DBIRTH', 6);
  expect(bdSeqs(host.heard('NBIRTH'))).toEqual([0, 1, 2, 3, 4, 5]);
  expect(bdSeqs(host.heard('NDEATH'))).toEqual([0, 1, 2, 3, 4]);

  await site.advance();
  await host.rebirth();
  await host.nth('DBIRTH', 7);
  const at = host.messages.findLastIndex(({ verb }) => verb === 'NBIRTH');
  expect(host.messages.slice(at, at + 2)).toMatchObject([
    { seq: 0, values: { bdSeq: 5 } },
    { verb: 'DBIRTH', seq: 1 },
  ]);
  cut();
  expect((await host.nth('NDEATH', 6)).values).toEqual({ bdSeq: 5 });
});

test('message-flow-edge-node-birth-publish-will-message-payload-bdSeq: 0 follows 255', async () => {
  const bdSeq = await BdSeq.open({ readSetting: async () => 254 });
  expect([bdSeq.next(), bdSeq.next()]).toEqual([255, 0]);
});

test('message-flow-edge-node-birth-publish-phid-wait, -wait-id, -wait-online, -wait-timestamp, -phid-offline, operational-behavior-edge-node-termination-host-offline-timestamp', async (context) => {
  const before = (host) => Promise.all([host.state(true, 100, 'other'), host.state(false, 100)]);
  const { host, site, troubled } = await sparkplugSite(context, { sparkplug: { primary_host: 'main' }, before });
  const ignored = (count) =>
    eventually(() => expect(site.logged.filter((line) => line.includes('ignored a message'))).toHaveLength(count));
  await troubled('the primary host main is not online');
  await host.state(true, 99);
  await host.publish('spBv1.0/STATE/main', 'ONLINE');
  await ignored(2);
  expect(host.messages).toEqual([]);

  await host.state(true, 100);
  await host.nth('DBIRTH');
  await host.state(false, 99);
  await ignored(3);
  expect([host.heard('NDEATH'), site.operations.health()]).toEqual([[], { status: 'ok' }]);
  await host.state(false, 100);
  await host.nth('NDEATH');
  await host.state(true, 101);
  expect((await host.nth('NBIRTH', 2)).values.bdSeq).toBe(1);
  // The host has connected again, and its will was never sent.
  await host.state(true, 102);
  expect((await host.nth('NBIRTH', 3)).values.bdSeq).toBe(1);
});

test('operational-behavior-primary-application-state-with-multiple-servers-walk, -single-server', async (context) => {
  const [first, gone, second] = await Promise.all([1, 2, 3].map(() => startMosquitto(context)));
  await gone.stop();
  const [one, two] = [await hostOn(context, first), await hostOn(context, second)];
  await two.state(true, 200);
  // An attempt that reaches no broker sends no CONNECT, and so spends no bdSeq.
  const brokers = { first: { url: first.url }, gone: { url: gone.url }, second: { url: second.url } };
  const scada = { broker: ['first', 'gone', 'second'], sparkplug: { group: 'plant', primary_host: 'main' } };
  await startSite(context, {}, { brokers, scada });
  await two.nth('DBIRTH');
  expect(one.messages.map(({ verb }) => verb)).toEqual(['NDEATH']);

  // The host's connection to the first broker is the older one.
  await one.state(true, 100);
  await two.state(false, 200);
  expect((await one.nth('NBIRTH')).values.bdSeq).toBe(2);
  expect(two.messages.at(-1)).toMatchObject({ verb: 'NDEATH', values: { bdSeq: 1 } });
});
