import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, expect } from 'vitest';
import { PYTHON_PEERS } from '../../../scripts/python-peers.ts';
import { eventually } from '../../support/cli.ts';
import { startMosquitto } from '../../support/mosquitto.ts';
import { needProgram } from '../../support/needs.ts';
import { startSite } from '../../support/site.ts';
import { SETPOINT } from '../site.ts';

let python;
const waiting = [];
afterAll(() => void python?.kill());

/** One process serves all the tests of a file. */
function ask(context, request) {
  if (!python) {
    const program = needProgram(context, 'python3');
    if (!existsSync(PYTHON_PEERS)) context.skip('pysparkplug is not installed; `npm test` needs pip or venv for it');
    python = spawn(program, [join(import.meta.dirname, 'peer.py')], {
      env: { ...process.env, PYTHONPATH: PYTHON_PEERS },
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    createInterface(python.stdout).on('line', (line) => waiting.shift()(JSON.parse(line)));
  }
  python.stdin.write(`${JSON.stringify(request)}\n`);
  return new Promise((resolve, reject) =>
    waiting.push(({ result, error }) => (error ? reject(new Error(error)) : resolve(result))),
  );
}

export const encoded = async (context, encode) => Buffer.from(await ask(context, { encode }), 'base64');

/** A Sparkplug host for the node `plant/test`. All that it reads or writes goes through pysparkplug. */
export async function hostOn(context, broker, connection) {
  await encoded(context, {});
  const { client, publish } = connection ?? (await broker.connect());
  const messages = [];
  client.on('message', async (topic, bytes, { qos, retain }) => {
    if (!/^spBv1.0\/plant\/[ND](BIRTH|DATA|DEATH)\//.test(topic)) return;
    const read = await ask(context, { host: client.options.clientId, topic, payload: bytes.toString('base64') });
    messages.push({ ...read, topic, qos, retain });
  });
  await client.subscribeAsync('spBv1.0/#', { qos: 1 });
  const heard = (verb) => messages.filter((message) => message.verb === verb);
  const own = () => messages.filter(({ verb }) => verb === 'NBIRTH' || verb === 'NDATA');
  const host = {
    ...{ client, messages, heard, publish },
    /** Waits for the nth of a kind, and gives it. */
    nth: (verb, count = 1) => eventually(() => heard(verb)[count - 1] ?? expect.unreachable(`no ${verb} ${count}`)),
    /** The node's own metrics as they stand. */
    shown: () => Object.assign({}, ...own().map(({ values }) => values)),
    shows: (values) => eventually(() => expect(host.shown()).toMatchObject(values)),
    past: (name) => heard('DDATA').flatMap(({ metrics, values }) => (metrics[name]?.isHistorical ? values[name] : [])),
    state: (online, timestamp, id = 'main') => publish(`spBv1.0/STATE/${id}`, { online, timestamp }, { retain: true }),
    async send(device, payload, options) {
      const topic = device ? `spBv1.0/plant/DCMD/test/${device}` : 'spBv1.0/plant/NCMD/test';
      await publish(topic, Buffer.isBuffer(payload) ? payload : await encoded(context, payload), options);
    },
    rebirth: () => host.send(undefined, { metrics: [{ name: 'Node Control/Rebirth', booleanValue: true }] }),
    /** Sends, and gives the `Last Result` that answers. */
    async result(...command) {
      const results = () =>
        heard('NDATA').flatMap(({ values }) =>
          Object.keys(values).flatMap((n) => (/Result$/.test(n) ? values[n] : [])),
        );
      const before = results().length;
      await host.send(...command);
      return eventually(() => results()[before] ?? expect.unreachable('no result'));
    },
  };
  return host;
}

/** The real daemon on a virtual clock, a mosquitto, and a host. `before` runs before the daemon starts. */
export async function sparkplugSite(context, { sparkplug, scada, limit, limits, main, before, ...more } = {}) {
  const broker = await startMosquitto(context);
  const host = await hostOn(context, broker);
  await before?.(host);
  const site = await startSite(
    context,
    { 'lobby.setpoint': { ...SETPOINT, ...limit }, ...limits },
    {
      brokers: { main: { url: broker.url, ...main } },
      scada: { broker: 'main', sparkplug: { group: 'plant', ...sparkplug }, ...scada },
      ...more,
    },
  );
  if (!sparkplug?.primary_host) await host.nth('DBIRTH');
  let count = 0;
  /** Each has a timestamp of its own, as a host's would. */
  const stamped = (...metrics) => ({ timestamp: site.clock.now().wall + count++, metrics });
  const troubled = (words) => eventually(() => expect(site.operations.health().problems?.join()).toContain(words));
  return { broker, host, site, stamped, troubled };
}
