import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { packageRoot } from '../../src/host/folders.ts';

/** On a free loopback port, under the shipped ACL and with a reader `scada`. It takes a user's name on trust. */
export async function startMosquitto(folder: string): Promise<{ url: string; child: ChildProcess }> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');

  const file = join(folder, 'mosquitto.conf');
  const lines = [
    `user ${userInfo().username}`,
    'allow_anonymous true',
    'set_tcp_nodelay true',
    'connection_messages false',
  ];
  const acl = join(folder, 'acl');
  writeFileSync(acl, `${readFileSync(join(packageRoot(), 'config/fleet.acl'))}\nuser scada\ntopic read gridwarden/#\n`);
  writeFileSync(file, [...lines, `acl_file ${acl}`, `listener ${port} 127.0.0.1`, ''].join('\n'));
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const child = spawn('mosquitto', ['-c', file], { env, stdio: ['ignore', 'ignore', 'pipe'] });
  await new Promise((resolve, reject) => {
    let log = '';
    child.once('error', reject).once('exit', () => reject(new Error(`mosquitto ended: ${log}`)));
    child.stderr.on('data', (chunk) => {
      log += chunk;
      if (log.includes(' running')) resolve(undefined);
    });
  });
  return { url: `mqtt://127.0.0.1:${port}`, child };
}
