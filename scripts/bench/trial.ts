// One contender under load, with devices, a broker and a subscriber of its own.
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectAsync, type MqttClient } from 'mqtt';
import { SECOND } from '../../src/core/duration.ts';
import type { Contender } from './contenders.ts';
import { DEVICES, type Meters, POINTS, type Reads, serveMeters, TOPIC } from './load.ts';
import { mosquittoIn, type Program, scratchFolder, type Usage } from './programs.ts';
import { Subscriber } from './subscriber.ts';

/** Telegraf polls and flushes on timers of their own, so a value may wait for two of them. */
const DELIVERY_MS = 3 * SECOND;

export type Trial = {
  name: string;
  folder: string;
  program: Program;
  meters: Meters;
  subscriber: Subscriber;
  client: MqttClient;
  /** From the program's start to its first value at the subscriber. */
  startMs: number;
  stop(): Promise<void>;
};

/** It settles once every device has been heard from. */
export async function startTrial(contender: Contender, devices = DEVICES): Promise<Trial> {
  const folder = scratchFolder();
  const meters = await serveMeters(devices);
  const mosquitto = await mosquittoIn(folder);
  const broker = await mosquitto.start();
  const subscriber = new Subscriber();
  const client = await connectAsync(mosquitto.url);
  (client.stream as Socket).setNoDelay(true);
  client.on('message', (topic, payload) => subscriber.hear(topic, payload.toString()));
  await client.subscribeAsync(`${TOPIC}/telemetry/+`, { qos: 1 });

  const program = contender.start({ folder, ports: meters.ports, url: mosquitto.url });
  const startedAt = performance.now();
  await program.until(() => subscriber.newest.size === devices);
  const startMs = (subscriber.firstAt ?? Number.NaN) - startedAt;
  async function stop(): Promise<void> {
    await program.stop();
    await client.endAsync();
    await broker.stop();
    meters.close();
  }
  return { name: contender.name, folder, program, meters, subscriber, client, startMs, stop };
}

/** What a trial did in a stretch of time. `lost` counts values that were read, and were not delivered right. */
export type Stretch = Usage & { values: number; perSecond: number; missedPolls: number; lost: number };

/** Begins a stretch, and gives the function that ends it. Memory is as at the end. */
export function watch({ program, meters, subscriber }: Trial): () => Promise<Stretch> {
  const mark = () => ({ at: performance.now(), reads: structuredClone(meters.reads), ...program.usage() });
  const [from, faultsBefore] = [mark(), subscriber.faults];
  return async () => {
    const to = mark();
    await sleep(DELIVERY_MS);
    let [polls, missedPolls, unsent] = [0, 0, 0];
    for (const [device, last] of to.reads.entries()) {
      const first = from.reads[device] as Reads;
      polls += last.count - first.count;
      missedPolls += missedBetween(first, last, to.at);
      unsent += Math.max(0, last.count - (subscriber.newest.get(device) ?? 0));
    }
    const lost = subscriber.faults - faultsBefore + unsent * POINTS;
    const values = Math.max(0, polls * POINTS - lost);
    const spent = { cpuMs: to.cpuMs - from.cpuMs, writtenBytes: to.writtenBytes - from.writtenBytes };
    const perSecond = values / ((to.at - from.at) / SECOND);
    return { residentMiB: to.residentMiB, peakMiB: to.peakMiB, ...spent, values, perSecond, missedPolls, lost };
  };
}

/** The seconds in which a device was not read, as the device sees it. */
export function missedBetween(first: Reads, last: Reads, now: number): number {
  const due = Math.round((last.lastAt - first.lastAt) / SECOND);
  const silent = Math.round((now - last.lastAt) / SECOND) - 1;
  return Math.max(0, due - (last.count - first.count)) + Math.max(0, silent);
}

/** CPU milliseconds for 1,000 values. */
export function costOf({ cpuMs, values }: Pick<Stretch, 'cpuMs' | 'values'>): number {
  return (1000 * cpuMs) / values;
}

export function isWhole({ lost, missedPolls }: Stretch): boolean {
  return lost === 0 && missedPolls === 0;
}

export function deliveryOf(stretch: Stretch): string {
  return isWhole(stretch)
    ? 'all delivered'
    : `${stretch.missedPolls} polls missed, ${stretch.lost} values lost or wrong`;
}
