// The programs of a benchmark, and what they cost.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE } from '../../src/core/duration.ts';

/** USER_HZ in proc(5) is 100 on x86 and ARM. */
const MS_PER_TICK = 10;
const PATIENCE_MS = 3 * MINUTE;

const children: ChildProcess[] = [];
const folders: string[] = [];
process.once('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
});

/** Of all of a process's threads, since its start. `writtenBytes` are bound for the disk, so sockets do not count. */
export type Usage = { cpuMs: number; residentMiB: number; peakMiB: number; writtenBytes: number };

export type Program = {
  usage(): Usage;
  /** It rejects, with the program's last output, if the program ends first or is too slow. */
  until(isReached: (output: string) => boolean): Promise<void>;
  stop(): Promise<unknown>;
};

/** A process's bytes include those of its children that have ended. */
export function usageOf(pid: number | 'self'): Usage {
  const read = (file: string): string => readFileSync(`/proc/${pid}/${file}`, 'utf8');
  const field = (file: string, name: string): number =>
    Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(read(file))?.[1]);
  const ticks = read('stat').replace(/.*\) /s, '').split(' ').slice(11, 15);
  return {
    cpuMs: ticks.reduce((sum, own) => sum + Number(own), 0) * MS_PER_TICK,
    residentMiB: field('status', 'VmRSS') / 1024,
    peakMiB: field('status', 'VmHWM') / 1024,
    writtenBytes: field('io', 'write_bytes'),
  };
}

/** It ends with the benchmark. */
export function launch(command: string, args: string[]): Program {
  const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  children.push(child);
  let output = '';
  let hasEnded = false;
  const exited = once(child, 'close').finally(() => (hasEnded = true));
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (text) => (output = (output + text).slice(-20_000)));
  const failure = (what: string): Error => new Error(`${[command, ...args].join(' ')} ${what}:\n${output}`);
  return {
    usage() {
      if (hasEnded) throw failure('has ended');
      return usageOf(child.pid as number);
    },
    async until(isReached) {
      for (const end = performance.now() + PATIENCE_MS; !isReached(output); await sleep(10)) {
        if (hasEnded || performance.now() > end) throw failure(hasEnded ? 'has ended' : 'is not ready');
      }
    },
    stop: () => Promise.all([child.kill(), exited]),
  };
}

/** Runs a program to its end, and gives the milliseconds that it took. */
export async function timeOf(command: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<number> {
  const startedAt = performance.now();
  const child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ['ignore', 'ignore', 'pipe'] });
  children.push(child);
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));
  const [code] = await once(child, 'close');
  if (code !== 0) throw new Error(`${[command, ...args].join(' ')} failed:\n${errors}`);
  return performance.now() - startedAt;
}

export function onPath(name: string): string | undefined {
  return [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
    .map((folder) => join(folder, name))
    .find(existsSync);
}

/** It goes when the benchmark ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'gridwarden-bench-'));
  folders.push(folder);
  return folder;
}

export type Mosquitto = { url: string; start(): Promise<Program> };

/** It keeps its subscribers' sessions across a restart. */
export async function mosquittoIn(folder: string): Promise<Mosquitto> {
  const program = onPath('mosquitto');
  if (!program) throw new Error('mosquitto is not installed');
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
  return {
    url: `mqtt://127.0.0.1:${port}`,
    async start() {
      const broker = launch(program, ['-c', file]);
      await broker.until((output) => output.includes(' running'));
      return broker;
    },
  };
}
