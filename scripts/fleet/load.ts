// node scripts/fleet/load.ts [--connections 10000] [--sites 250] [--keep]
// What a large fleet costs mosquitto and a real orchestrator. The sites are SCRIPTED: each is one MQTT connection.
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { connectAsync, type MqttClient } from 'mqtt';
import { print } from '../../src/cli/output.ts';
import type { FleetReport } from '../../src/core/fleet.ts';
import { withProcesses } from './processes.ts';
import { hubFile } from './site-files.ts';
import type { Rig } from './trial.ts';

const { values: options } = parseArgs({
  options: {
    connections: { type: 'string', default: '10000' },
    sites: { type: 'string', default: '250' },
    keep: { type: 'boolean', default: false },
  },
});
const [connections = 0, count = 0] = [options.connections, options.sites].map(Number);
const BATCH = 100;
const MESSAGES = 20_000;
const TELEMETRY = 'x'.repeat(150);
const SITE_KW = 50;

type Site = { id: string; client: MqttClient; report: FleetReport; polls: number };

function cpuMs(pid: number): number {
  const threads = readdirSync(`/proc/${pid}/task`);
  const ns = threads.map((tid) => Number.parseInt(readFileSync(`/proc/${pid}/task/${tid}/schedstat`, 'utf8'), 10));
  return ns.reduce((sum, one) => sum + one / 1e6, 0);
}

function residentKb(pid: number): number {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
}

async function cpuOf(pid: number, work: () => Promise<unknown>): Promise<number> {
  const before = cpuMs(pid);
  await work();
  return cpuMs(pid) - before;
}

async function until(what: string, isDone: () => boolean): Promise<void> {
  for (const end = Date.now() + 300_000; !isDone(); await sleep(20)) {
    if (Date.now() > end) throw new Error(`gave up waiting for ${what}`);
  }
}

/** With a real site's will, retained messages and subscriptions. It sends no pings, so that they are not counted. */
async function connectSite(url: string, id: string): Promise<Site> {
  const base = `gridwarden/${id}`;
  const will = { topic: `${base}/status`, payload: Buffer.from('{"state":"offline"}'), retain: true };
  const client = await connectAsync(url, { username: id, will, keepalive: 3600, reconnectPeriod: 0 });
  const report = { demand_kw: SITE_KW, shed_kw: 0, flexible_kw: 10, cost_per_kwh: 1, cap_kw: null };
  const site: Site = { id, client, report, polls: 0 };
  client.on('error', () => undefined);
  client.on('message', (topic, payload) => {
    const { id: request, action, kw = null } = JSON.parse(String(payload));
    if (action === 'report') site.polls++;
    else site.report.cap_kw = kw;
    client.publish(`${topic}/result`, JSON.stringify({ id: request, result: report, simulated: true }), { qos: 1 });
  });
  await client.subscribeAsync(
    ['command', 'release', 'fleet'].map((kind) => `${base}/${kind}`),
    { qos: 1 },
  );
  client.publish(`${base}/state`, 'x'.repeat(1000), { retain: true });
  await client.publishAsync(`${base}/status`, '{"state":"online"}', { qos: 1, retain: true });
  return site;
}

/** One at a time, since the broker would take a burst for less. Each goes in and out at QoS 1. */
async function measureMessages(url: string, sites: Site[], brokerPid: number): Promise<void> {
  const host = await connectAsync(url, { username: 'scada', reconnectPeriod: 0 });
  let heard = 0;
  host.on('message', () => heard++);
  await host.subscribeAsync('gridwarden/+/telemetry/#', { qos: 1 });
  const ms = await cpuOf(brokerPid, async () => {
    for (let index = 0; index < MESSAGES; index++) {
      const site = sites[index % sites.length];
      await site?.client.publishAsync(`gridwarden/${site.id}/telemetry/meter`, TELEMETRY, { qos: 1 });
    }
    await until('the telemetry', () => heard === MESSAGES);
  });
  await host.endAsync();
  print(`mosquitto: ${((1000 * ms) / MESSAGES).toFixed(0)} µs of CPU for each message, to one subscriber`);
}

async function measureHub(rig: Rig, sites: Site[]): Promise<void> {
  const hub = await rig.start(
    'hub',
    hubFile(
      sites.map(({ id }) => id),
      rig.brokerUrl,
    ),
  );
  const { pid } = await hub.status();
  async function round(): Promise<void> {
    const before = sites.map(({ polls }) => polls);
    await until('a poll of every site', () => sites.every(({ polls }, index) => polls > (before[index] ?? 0)));
    await sleep(5000);
  }
  await round();
  const idleMs = await cpuOf(pid, round);
  const capMs = await cpuOf(pid, async () => {
    const began = Date.now();
    await hub.capFleet(0.9 * SITE_KW * sites.length);
    await until('a cap at every site', () => sites.every(({ report }) => report.cap_kw !== null));
    print(`orchestrator: ${sites.length} sites had their caps after ${((Date.now() - began) / 1000).toFixed(1)} s`);
    await round();
  });
  const heldMs = await cpuOf(pid, round);
  const { devices, leases } = await hub.status();
  const errors = devices.reduce((sum, device) => sum + (device.errors ?? 0), 0);
  print(
    `orchestrator: CPU in a minute: ${idleMs.toFixed(0)} ms with no cap, ${capMs.toFixed(0)} ms while placing the caps, ${heldMs.toFixed(0)} ms while holding them`,
    `orchestrator: ${(residentKb(pid) / 1024).toFixed(0)} MB resident, ${leases.length} leases, ${errors} failed requests`,
  );
  if (leases.length < sites.length) process.exitCode = 1;
}

await withProcesses({ speed: 1, keep: options.keep }, async (rig, brokerPid) => {
  const emptyKb = residentKb(brokerPid);
  const sites: Site[] = [];
  while (sites.length < connections) {
    const ids = Array.from({ length: Math.min(BATCH, connections - sites.length) }, (_, at) => sites.length + at);
    sites.push(...(await Promise.all(ids.map((id) => connectSite(rig.brokerUrl, `site-${id}`)))));
  }
  const kb = (residentKb(brokerPid) - emptyKb) / connections;
  const idleMs = await cpuOf(brokerPid, () => sleep(10_000));
  print(
    `mosquitto: ${kb.toFixed(1)} kB for each of ${connections} sites, and ${(idleMs / 100).toFixed(1)} % of a core at rest`,
  );
  await measureMessages(rig.brokerUrl, sites, brokerPid);
  await measureHub(rig, sites.slice(0, count));
});
