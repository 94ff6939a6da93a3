import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { client } from '../../src/api/client.ts';
import { socketPath } from '../../src/config/location.ts';
import { virtualClock } from '../../src/core/clock.ts';
import { MINUTE } from '../../src/core/duration.ts';
import { fastClock } from '../../src/host/clock.ts';
import type { Order } from './daemon.ts';
import { startMosquitto } from './mosquitto.ts';
import { type Gateway, type Rig, START } from './trial.ts';

/**
 * A mosquitto, and a process for each daemon, all of which end with `use`. With `keep`, their folder stays. With no
 * `speed`, a minute passes once all have done the last one's work, so that two runs agree however busy the machine is.
 */
export async function withProcesses(
  { speed = 0, keep }: { speed?: number; keep?: boolean },
  use: (rig: Rig, brokerPid: number) => Promise<void>,
): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'gridwarden-fleet-'));
  const broker = await startMosquitto(folder);
  const children: ChildProcess[] = [broker.child];
  const stepped = virtualClock(START);
  const isLockstep = speed === 0;
  const clock = isLockstep ? stepped : fastClock(START, speed);
  const daemons = new Map<string, (order: Order) => Promise<void>>();
  const tellAll = (order: Order): Promise<unknown> => Promise.all([...daemons.values()].map((tell) => tell(order)));

  /** The hub, which is last, asks sites that have done their work, and they then act on what it has asked. */
  async function settle(): Promise<void> {
    for (const tell of daemons.values()) await tell('settle');
    await tellAll('settle');
  }

  async function start(id: string, siteFile: string): Promise<Gateway> {
    const file = join(folder, id, 'site.yaml');
    mkdirSync(join(folder, id));
    writeFileSync(file, siteFile);
    const log = openSync(join(folder, id, 'log'), 'w');
    const child = fork(
      join(import.meta.dirname, 'daemon.ts'),
      [file, clock.now().wall, Date.now(), speed].map(String),
      {
        stdio: ['ignore', log, log, 'ipc'],
      },
    );
    children.push(child);
    const exited = once(child, 'exit');
    async function answer(): Promise<void> {
      const [word] = await Promise.race([once(child, 'message'), exited]);
      if (typeof word !== 'string') throw new Error(`${id} has ended; --keep keeps its log`);
    }
    await answer();
    daemons.set(id, async (order) => {
      child.send(order);
      await answer();
    });
    if (isLockstep) await daemons.get(id)?.('settle');
    const daemon = client(socketPath(join(folder, id, 'data')));
    return {
      status: () => daemon.get('/status'),
      capFleet: (kw) => daemon.post('/demand/cap', { kw, for: '1d', fleet: true }),
      kill() {
        daemons.delete(id);
        child.kill('SIGKILL');
        return exited;
      },
    };
  }

  async function passMinute(moveWorld: () => void): Promise<void> {
    await (isLockstep ? tellAll(MINUTE) : sleep(MINUTE / speed));
    stepped.advance(MINUTE);
    moveWorld();
    if (isLockstep) await settle();
  }

  try {
    await use({ brokerUrl: broker.url, clock, isLockstep, start, passMinute }, broker.child.pid ?? 0);
  } finally {
    await Promise.all(children.map((child) => child.kill('SIGKILL') && once(child, 'exit')));
    if (keep) console.log(`The logs are in ${folder}`);
    else rmSync(folder, { recursive: true });
  }
}
