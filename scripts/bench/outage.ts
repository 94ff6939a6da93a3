// node scripts/bench/outage.ts [MINUTES]: the standard load, with the broker down and the daemon restarted meanwhile.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectAsync } from 'mqtt';
import { MINUTE, SECOND } from '../../src/core/duration.ts';
import { build } from '../build.ts';
import { gridwarden } from './contenders.ts';
import { DEVICES, faultsIn, serveMeters } from './load.ts';
import { mosquittoIn } from './programs.ts';

const SAMPLES = 5;
const LEAST_SPEED_UP = 10;
const outageMs = Number(process.argv[2] ?? 10) * MINUTE;

build();
const folder = mkdtempSync(join(tmpdir(), 'gridwarden-bench-'));
const meters = await serveMeters(DEVICES);
const mosquitto = await mosquittoIn(folder);
let broker = await mosquitto.start();

const seqs = Array.from({ length: DEVICES }, () => new Map<number, number>());
const counts = { wrong_values: 0, reused_seqs: 0, duplicates: 0 };
const backlog = { messages: 0, firstAt: 0, lastAt: 0 };
let worstLiveMs = 0;
const host = await connectAsync(mosquitto.url, { clientId: 'host', clean: false });
host.on('error', () => undefined);
host.on('message', (topic, payload) => {
  const device = Number(topic.split('/d').at(-1));
  const { seq, time, values, bad, historical } = JSON.parse(payload.toString());
  const earlier = seqs[device]?.get(seq);
  if (earlier !== undefined) counts[earlier === Date.parse(time) ? 'duplicates' : 'reused_seqs']++;
  seqs[device]?.set(seq, Date.parse(time));
  if (Object.keys(bad).length === 0) counts.wrong_values += faultsIn(device, values);
  if (!historical && backlog.messages > 0) worstLiveMs = Math.max(worstLiveMs, Date.now() - Date.parse(time));
  if (!historical) return;
  backlog.lastAt = performance.now();
  if (backlog.messages++ === 0) backlog.firstAt = backlog.lastAt;
});
await host.subscribeAsync('gridwarden/bench/telemetry/#', { qos: 1 });

const place = { folder, ports: meters.ports, url: mosquitto.url };
let daemon = gridwarden().start(place);
async function memoryOver(ms: number): Promise<number[]> {
  const samples = [];
  while (samples.length < SAMPLES) {
    await sleep(ms / SAMPLES);
    samples.push(Math.round(daemon.usage().residentMiB));
  }
  return samples;
}
const rss_mib: Record<string, number[]> = { online: await memoryOver(30 * SECOND) };
await broker.stop();
rss_mib.outage = await memoryOver(outageMs / 2);
await daemon.stop();
daemon = gridwarden().start(place);
rss_mib.restarted = await memoryOver(outageMs / 2);
broker = await mosquitto.start();
rss_mib.draining = await memoryOver(outageMs / 15 + 5 * SECOND);
while (performance.now() - backlog.lastAt < 5 * SECOND) await sleep(SECOND);
await daemon.stop();
await sleep(SECOND);
await host.endAsync();
await broker.stop();
meters.close();
rmSync(folder, { recursive: true });

const missing = seqs.reduce((sum, own) => sum + Math.max(1, ...own.keys()) - own.size, 0);
const speedUp = backlog.messages / ((backlog.lastAt - backlog.firstAt) / SECOND) / DEVICES;
console.log({
  messages: seqs.reduce((sum, own) => sum + own.size, 0),
  historical: backlog.messages,
  missing_seqs: missing,
  ...counts,
  times_the_live_rate: Number(speedUp.toFixed(1)),
  oldest_live_message_while_draining_ms: worstLiveMs,
  rss_mib,
});
process.exitCode = missing + counts.wrong_values + counts.reused_seqs === 0 && speedUp >= LEAST_SPEED_UP ? 0 : 1;
