import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { connectAsync } from 'mqtt';
import { needProgram } from './needs.ts';
import { freePort } from './ports.ts';

/**
 * A mosquitto on a free loopback port, which ends with the test. A restart forgets retained messages. `settings` are
 * further lines for its listener.
 */
export async function startMosquitto(context, { anonymous = true, settings = [] } = {}) {
  const program = needProgram(context, 'mosquitto');
  const port = await freePort();
  const url = `mqtt://127.0.0.1:${port}`;
  const folder = mkdtempSync(join(tmpdir(), 'gridwarden-mosquitto-'));
  const clients = [];
  let child = null;

  async function start({ anonymous = true } = {}) {
    const config = join(folder, 'mosquitto.conf');
    // Started by root, it would otherwise become a user who cannot read the test's files.
    const general = [`user ${userInfo().username}`, `allow_anonymous ${anonymous}`, 'set_tcp_nodelay true'];
    writeFileSync(config, [...general, `listener ${port} 127.0.0.1`, ...settings, ''].join('\n'));
    child = spawn(program, ['-c', config], { stdio: ['ignore', 'ignore', 'pipe'] });
    let log = '';
    await new Promise((resolve, reject) => {
      child.once('exit', () => reject(new Error(`mosquitto ended: ${log}`)));
      child.stderr.on('data', (chunk) => {
        log += chunk;
        if (log.includes(' running')) resolve();
      });
    });
  }

  async function stop() {
    if (child?.kill('SIGKILL')) await once(child, 'exit');
    child = null;
  }

  /** A client that reconnects and resubscribes by itself, and keeps what arrives on `topics` in `messages`. */
  async function connect(...topics) {
    const client = await connectAsync(url, { reconnectPeriod: 50 });
    clients.push(client);
    const messages = [];
    client.on('message', (topic, payload, { retain }) => messages.push({ topic, payload: String(payload), retain }));
    if (topics.length > 0) await client.subscribeAsync(topics, { qos: 1 });
    const publish = (topic, payload, { retain = false } = {}) =>
      client.publishAsync(topic, bytesOf(payload), { qos: 1, retain });
    return { client, messages, publish };
  }

  context.onTestFinished(async () => {
    await Promise.all(clients.map((client) => client.endAsync(true)));
    await stop();
    rmSync(folder, { recursive: true });
  });
  await start({ anonymous });
  return { port, url, connect, stop, start };
}

/** Text and bytes are sent as they are, and anything else as JSON. */
export function bytesOf(payload) {
  return Buffer.from(typeof payload === 'string' || Buffer.isBuffer(payload) ? payload : JSON.stringify(payload));
}
