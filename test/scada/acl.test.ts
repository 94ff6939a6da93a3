import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectAsync } from 'mqtt';
import { expect, test } from 'vitest';
import { REQUESTS } from '../../src/scada/inbox.ts';
import { makeCertificates } from '../support/certificates.ts';
import { eventually } from '../support/cli.ts';
import { bytesOf, startMosquitto } from '../support/mosquitto.ts';
import { ROOT } from '../support/needs.ts';
import { startSite } from '../support/site.ts';
import { SETPOINT } from './site.ts';
import { hostOn } from './sparkplug/host.ts';

test("both protocols work over TLS with client certificates, under the manual's ACL", async (context) => {
  const clients = ['test', 'scada', 'neighbour'].map((name) => [name, 'ca', `DNS:${name}.example`]);
  const { file } = makeCertificates(context, [['broker', 'ca', 'IP:127.0.0.1'], ...clients]);
  writeFileSync(file('acl'), /```acl\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/scada.md'), 'utf8'))[1]);
  const settings = [
    ...[`cafile ${file('ca.crt')}`, `certfile ${file('broker.crt')}`, `keyfile ${file('broker.key')}`],
    ...['require_certificate true', 'use_identity_as_username true', `acl_file ${file('acl')}`],
  ];
  const broker = await startMosquitto(context, { anonymous: false, settings });
  const url = `mqtts://127.0.0.1:${broker.port}`;
  async function login(name) {
    const [ca, cert, key] = ['ca.crt', `${name}.crt`, `${name}.key`].map((each) => readFileSync(file(each)));
    const client = await connectAsync(url, { ca, cert, key, protocolVersion: 5 });
    context.onTestFinished(() => client.endAsync(true));
    const publish = (topic, payload, options) => client.publishAsync(topic, bytesOf(payload), { qos: 1, ...options });
    return { client, publish };
  }
  const host = await hostOn(context, broker, await login('scada'));
  const heard = new Set();
  host.client.on('message', (topic) => heard.add(topic));
  await host.client.subscribeAsync('gridwarden/#');
  await host.state(true, 1);

  const main = { url, ca_file: file('ca.crt'), cert_file: file('test.crt'), key_file: file('test.key') };
  const sparkplug = { group: 'plant', primary_host: 'main' };
  const accept = ['halt', 'resume', 'ack', 'note', 'demand'];
  const scada = { broker: 'main', json: { accept }, sparkplug };
  const site = await startSite(context, { 'lobby.setpoint': SETPOINT }, { brokers: { main }, scada });
  await host.nth('DDATA');
  await eventually(() => expect(heard).toContain('gridwarden/test/status'));
  const command = { timestamp: site.clock.now().wall, metrics: [{ name: 'setpoint', doubleValue: 23 }] };
  expect(await host.result('lobby', command)).toBe('confirmed, 23');
  await host.rebirth();
  await host.nth('NBIRTH', 2);
  const kinds = [...REQUESTS, ...accept];
  for (const kind of kinds) await host.publish(`gridwarden/test/${kind}`, {});
  site.plant.silent.add('lobby');
  await site.advance();
  await host.nth('DDEATH');

  const neighbour = await login('neighbour');
  for (const topic of ['gridwarden/test/command', 'spBv1.0/plant/DCMD/test/lobby', 'spBv1.0/STATE/main'])
    await expect(neighbour.publish(topic, 'x')).rejects.toThrow('Not authorized');
  const topics = ['status', 'state', 'event', 'telemetry/lobby', ...kinds.map((kind) => `${kind}/result`)];
  await eventually(() => expect(topics.filter((topic) => !heard.has(`gridwarden/test/${topic}`))).toEqual([]));
  site.plant.silent.clear();
  await site.advance();
  await site.daemon.stop();
  await host.nth('NDEATH');
});
