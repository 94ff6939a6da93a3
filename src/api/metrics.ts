import { Counter, Gauge, Registry } from 'prom-client';
import type { Events } from '../core/events.ts';
import type { Status } from './views.ts';

/** A total that something else counts. */
export type Total = { name: string; help: string; read(): number };

export type Metrics = { contentType: string; totals: Total[]; render(): Promise<string> };

export function createMetrics(events: Events, status: () => Status, totals: Total[]): Metrics {
  const registry = new Registry();
  const options = (name: string, help: string, labelNames: string[]) => ({
    name,
    help,
    labelNames,
    registers: [registry],
  });
  const counter = (name: string, help: string, ...labels: string[]): Counter =>
    new Counter(options(`gridwarden_${name}_total`, help, labels));
  const gauge = (name: string, help: string, ...labels: string[]): Gauge => new Gauge(options(name, help, labels));

  const readings = counter('readings', 'Polls and messages from devices.');
  const records = counter(
    'audit_records',
    'Requests, fallbacks and other audit records.',
    'cause',
    'verdict',
    'outcome',
  );
  const decisions = counter('decisions', 'Decisions of agents, by what picked them.', 'agent', 'by');
  events.on('reading', () => readings.inc());
  events.on('record', ({ cause, verdict, outcome }) => records.inc({ cause, verdict, outcome }));
  events.on('decision', ({ agent, by }) => decisions.inc({ agent, by }));

  const counted = totals.map((total) => ({ ...total, metric: counter(total.name, total.help) }));
  const health = gauge('gridwarden_health', '1 for the present status of /health.', 'status');
  const live = gauge('gridwarden_live', '1 in live mode, 0 in shadow mode.');
  const deviceUp = gauge('gridwarden_device_up', '1 while the device gives good values.', 'device');
  const notGood = gauge('gridwarden_points_not_good', 'Points that are stale or bad.', 'device');
  const leases = gauge('gridwarden_leases', 'Leases in force.');
  const owed = gauge('gridwarden_fallbacks_owed', 'Points whose fallback is not yet confirmed.');
  const backlog = gauge('gridwarden_telemetry_backlog', 'Messages that wait to be sent to SCADA.');
  const memory = gauge('process_resident_memory_bytes', 'Resident memory of the daemon, without its model.');
  const cpu = new Counter(options('process_cpu_seconds_total', 'CPU time of the daemon, without its model.', []));

  function render(): Promise<string> {
    const now = status();
    for (const name of ['ok', 'degraded', 'failing']) health.set({ status: name }, Number(now.health.status === name));
    live.set(Number(now.mode === 'live'));
    for (const { id: device, state, points, good_points } of now.devices) {
      deviceUp.set({ device }, Number(state === 'up'));
      notGood.set({ device }, points - good_points);
    }
    leases.set(now.leases.filter(({ in_force }) => in_force).length);
    owed.set(now.owed.length);
    backlog.set(now.backlog);
    memory.set(process.memoryUsage.rss());
    const { user, system } = process.cpuUsage();
    for (const { metric, read } of [...counted, { metric: cpu, read: () => (user + system) / 1e6 }]) {
      metric.reset();
      metric.inc(read());
    }
    return registry.metrics();
  }
  return { contentType: registry.contentType, totals, render };
}
