import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeCertificates } from '../../support/certificates.ts';
import { startMosquitto } from '../../support/mosquitto.ts';
import { eventually } from '../bench.ts';
import { examine, isUp, openSite, siteWith } from './rig.ts';

/** A private CA with a broker's and a client's certificate, a stranger's CA and client, and some damaged files. */
function makeFiles(context) {
  const { file, run } = makeCertificates(context, [
    ['broker', 'ca', 'IP:127.0.0.1'],
    ['misnamed', 'ca', 'DNS:broker.example'],
    ['client', 'ca', 'DNS:gateway.example'],
    ['stranger', 'other-ca', 'DNS:gateway.example'],
  ]);
  run('openssl', 'pkey -in client.key -aes128 -passout pass:secret -out locked.key');
  run('mosquitto_passwd', '-c -b passwords gateway hunter2');
  const pem = readFileSync(file('ca.crt'), 'utf8');
  const texts = { right: 'hunter2\n', wrong: 'hunter3\n', empty: '', 'cut.pem': pem.slice(0, 100) + pem.slice(-60) };
  for (const [name, text] of Object.entries(texts)) writeFileSync(file(name), text);
  return file;
}

const RIGHT = { ca_file: 'ca.crt', cert_file: 'client.crt', key_file: 'client.key', password_file: 'right' };

async function start(context, { server = 'broker', scheme = 'mqtts', plain = false, ...changes }) {
  const file = makeFiles(context);
  const tls = [`cafile ${file('ca.crt')}`, `certfile ${file(`${server}.crt`)}`, `keyfile ${file(`${server}.key`)}`];
  const settings = [`password_file ${file('passwords')}`, ...(plain ? [] : [...tls, 'require_certificate true'])];
  const { port } = await startMosquitto(context, { anonymous: false, settings });
  const files = Object.entries({ ...RIGHT, ...changes }).flatMap(([key, name]) => (name ? [[key, file(name)]] : []));
  const main = { url: `${scheme}://127.0.0.1:${port}`, ...Object.fromEntries(files) };
  if (main.password_file) main.username = 'gateway';
  const writer = { points: { p: { topic: 'unheard', writable: true, command_topic: 'loop' } } };
  const reader = { broker: 'twin', points: { p: { topic: 'loop' } } };
  const site = siteWith(context, { main, brokers: { twin: main }, devices: { writer, reader } });
  return { site, ...openSite(context, site) };
}

test('values cross a broker with a private CA, client certificates and passwords', async (context) => {
  const { site, writer, reader } = await start(context, {});
  await Promise.all([isUp(writer), isUp(reader)]);
  void writer.write('p', 21.5);
  await eventually(() => expect(reader.latest).toEqual({ p: 21.5 }));
  expect((await examine(site)).map(({ status }) => status)).toEqual(['ok', 'ok']);
});

const NO_CERTIFICATE = { cert_file: undefined, key_file: undefined };

test.for([
  ['no CA', { ca_file: undefined }, /unknown CA.*ca_file/],
  ['another CA', { ca_file: 'other-ca.crt' }, /unknown CA.*ca_file/],
  ['a wrong host name', { server: 'misnamed' }, /another host name: DNS:broker.example.*url/],
  ['a wrong password', { password_file: 'wrong' }, /refuses the user name or the password.*password_file/],
  ['no login', { password_file: undefined }, /wants a login.*username/],
  ['no client certificate', NO_CERTIFICATE, /client certificate.*cert_file/],
  [
    "a stranger's certificate",
    { cert_file: 'stranger.crt', key_file: 'stranger.key' },
    /client certificate.*cert_file/,
  ],
  ['plain MQTT to a TLS port', { scheme: 'mqtt', ca_file: undefined, ...NO_CERTIFICATE }, /use mqtts:\/\//],
  ['TLS to a plain port', { plain: true }, /check that the port speaks TLS/],
  ['a damaged CA', { ca_file: 'cut.pem' }, /ca_file holds no certificate/],
  ['an empty CA', { ca_file: 'empty' }, /ca_file holds no certificate/],
  ['a damaged certificate', { cert_file: 'cut.pem' }, /cert_file holds no certificate/],
  ['a damaged key', { key_file: 'cut.pem' }, /key_file holds no private key/],
  ['a key with a passphrase', { key_file: 'locked.key' }, /key_file holds no private key.*passphrase/],
  ["another certificate's key", { key_file: 'stranger.key' }, /key_file is not the key of cert_file/],
])('%s is named as the cause, by the device and by the examination', async ([, changes, cause], context) => {
  const { site, writer } = await start(context, changes);
  await eventually(() => expect(writer.cause).toMatch(cause));
  expect(writer.cause).not.toMatch(/hunter|\n/);
  expect((await writer.write('p', 1)).outcome).toBe('not_sent');
  const [{ status, message, fix }] = await examine(site);
  expect(status).toBe('fail');
  expect(`${message}; ${fix}`).toMatch(cause);
});
