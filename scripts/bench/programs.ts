// The programs of a benchmark, and what they cost.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { MAIN } from '../build.ts';
import { NAMES } from './load.ts';

export type Program = { pid: number; stop(): Promise<unknown> };

/** It settles once the program has logged `ready`, and ends with the benchmark. */
async function start(command: string, args: string[], ready: string): Promise<Program> {
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };
  const child: ChildProcess = spawn(command, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  process.once('exit', () => child.kill('SIGKILL'));
  const exited = once(child, 'exit');
  let log = '';
  await new Promise((resolve, reject) => {
    exited.then(() => reject(new Error(`${command} ended: ${log}`)), reject);
    child.stderr?.on('data', (text: Buffer) => {
      log = (log + text).slice(-100_000);
      if (log.includes(ready)) resolve(undefined);
    });
  });
  return { pid: child.pid as number, stop: () => Promise.all([child.kill(), exited]) };
}

export type Mosquitto = { url: string; start(): Promise<Program> };

/** It keeps its subscribers' sessions across a restart. */
export async function mosquittoIn(folder: string): Promise<Mosquitto> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await new Promise((resolve) => probe.close(resolve));
  const file = join(folder, 'mosquitto.conf');
  const settings = [
    ...[`user ${userInfo().username}`, 'allow_anonymous true', 'set_tcp_nodelay true'],
    ...['persistence true', `persistence_location ${folder}/`, 'max_queued_messages 100000'],
    `listener ${port} 127.0.0.1`,
  ];
  writeFileSync(file, `${settings.join('\n')}\n`);
  return { url: `mqtt://127.0.0.1:${port}`, start: () => start('mosquitto', ['-c', file], ' running') };
}

/** The built daemon, polling these ports each second, with history and SCADA on. */
export function startGridwarden(folder: string, ports: number[], url: string): Promise<Program> {
  const points = NAMES.map((name, index) => [name, { table: 'input', address: 2 * index, type: 'float32' }]);
  writeFileSync(join(folder, 'meter.yaml'), JSON.stringify({ points: Object.fromEntries(points) }));
  const devices = ports.map((port, index) => [
    `d${index}`,
    { driver: 'modbus', tcp: `127.0.0.1:${port}`, every: '1s', profile: './meter.yaml' },
  ]);
  const site = { site: { id: 'bench' }, brokers: { main: { url } }, scada: { broker: 'main' } };
  const file = join(folder, 'site.yaml');
  writeFileSync(file, JSON.stringify({ ...site, devices: Object.fromEntries(devices) }, null, 1));
  return start(process.execPath, [MAIN, 'run', '--config', file], ' runs bench in ');
}

export function residentMiB({ pid }: Program): number {
  return Math.round(Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024);
}
