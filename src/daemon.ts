// All wiring, and the order of start and stop.
import { randomUUID as newId } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { AgentRunner, type Plant } from './agents/runtime/runner.ts';
import { createMetrics } from './api/metrics.ts';
import { Operations } from './api/operations.ts';
import { apiRoutes, monitoringRoutes } from './api/routes.ts';
import { listenOnPort, listenOnSocket } from './api/server.ts';
import { socketPath } from './config/location.ts';
import type { Site } from './config/site.ts';
import { Cycle } from './control/cycle.ts';
import { Work } from './control/work.ts';
import type { Clock } from './core/clock.ts';
import type { Events } from './core/events.ts';
import type { Log } from './core/log.ts';
import type { PointId } from './core/point.ts';
import { listSome } from './core/text.ts';
import { Fieldbus } from './fieldbus.ts';
import { systemClock } from './host/clock.ts';
import { openModel } from './inference/client.ts';
import type { SavedPoint } from './safety/saved.ts';
import { JsonPublisher } from './scada/json.ts';
import { Store } from './store/store.ts';

const TICK_MS = 50;
/** How long a stop waits for its fallbacks. Those that are not confirmed by then stay owed for the next start. */
const STOP_WAIT_MS = 15_000;

export type DaemonOptions = {
  log: Log;
  clock?: Clock;
  /** The caller moves time and calls `settle`. There are no sockets, and no commit waits for the disk. */
  simulation?: boolean;
  /** The devices are not real, and everything that shows their data says so. */
  simulated?: boolean;
};

export type Daemon = {
  operations: Operations;
  events: Events;
  httpAddress: string | undefined;
  /** Whether the cycle has stepped since the last call, with no poll hanging. */
  hasMoved(): boolean;
  /** Steps, at the clock's present time, until all due work is done. */
  settle(): Promise<void>;
  /** Applies the fallbacks, and closes everything. */
  stop(): Promise<void>;
};

type Closers = (() => unknown)[];

export async function startDaemon(site: Site, options: DaemonOptions): Promise<Daemon> {
  const closers: Closers = [];
  const closeAll = async (): Promise<void> => {
    for (const close of closers.splice(0).reverse()) await close();
  };
  try {
    return { ...(await start(site, options, closers)), stop: closeAll };
  } catch (error) {
    await closeAll();
    throw error;
  }
}

/** Each part pushes how to close it, so the stop is this order reversed. */
async function start(site: Site, options: DaemonOptions, closers: Closers): Promise<Omit<Daemon, 'stop'>> {
  const { log, clock = systemClock, simulation = false, simulated = simulation } = options;
  const { policy } = site;
  const events: Events = new EventEmitter();

  const store = await Store.open(site.dataDir, log, !simulation);
  closers.push(() => store.close());
  const saved = (await store.readPointStates(policy.mode)) as Map<PointId, SavedPoint>;
  const stranded = await strandedFallbacks(site, store);
  if (stranded) log.warn(stranded);

  const socket = simulation ? undefined : await listenOnSocket(socketPath(site.dataDir));
  closers.push(() => socket?.close());
  const port = simulation || !site.http ? undefined : await listenOnPort(site.http.listen);
  closers.push(() => port?.close());

  const models = new Map(
    Object.entries(site.models).map(([name, { file, timeout: timeoutMs, threads }]) => [
      name,
      { ...openModel({ file, timeoutMs, threads }, log), timeoutMs },
    ]),
  );
  closers.push(() => Promise.all([...models.values()].map((model) => model.close())));

  const plant: Plant = {
    freeze: (now, points) => cycle.latest.freeze(now, points),
    isBusy: (point) => cycle.isBusy(point),
    latitude: (point) => cycle.latitude(point),
    dryRun: (submission) => cycle.arbiter.dryRun(submission),
    submit: (submission) => cycle.arbiter.submit(submission),
  };
  const agents = site.agents.map((entry) => {
    const model = models.get(entry.agent.model ?? '');
    model?.warm();
    return new AgentRunner(entry, { plant, store, clock, log, events, newId, model });
  });
  for (const { memory } of agents) await memory.load(log);

  const broker = site.scada && site.brokers[site.scada.broker];
  const scada =
    site.scada && broker && new JsonPublisher({ ...site.scada.json, broker, siteId: site.id, simulated, log });
  closers.push(() => scada?.close());
  events.on('reading', (device, reading) => {
    store.addReading(device, reading);
    if (!reading.readBack) scada?.publish(device, reading);
  });

  const fieldbus = new Fieldbus(() => site);
  closers.push(() => fieldbus.close());
  const cycle: Cycle = new Cycle({
    policy,
    clock,
    hostClock: systemClock,
    log,
    events,
    saved,
    newId,
    commit: (record, states) => store.saveRecord(record, states),
    openDevices: (listener) => fieldbus.open((id) => ({ clock, log, listener: listener(id) })),
  });
  const thinking = new Work();
  let moved = false;
  function step(): void {
    cycle.step();
    for (const agent of agents) {
      const run = agent.step(clock.now());
      if (run) thinking.track(run);
    }
    moved = true;
  }
  const tick = (): void => {
    cycle.poll();
    step();
  };
  const timer = simulation ? undefined : setInterval(tick, TICK_MS);
  closers.push(async () => {
    clearInterval(timer);
    await applyFallbacks(cycle, log);
  });

  const operations = new Operations({
    siteId: site.id,
    simulated,
    startedAt: clock.now().mono,
    situation: () => cycle.ledger.situation(),
    devices: [...cycle.devices].map(([id, connectivity]) => ({
      driver: site.devices.get(id)?.driverName ?? '',
      connectivity,
    })),
    agents,
    failures: () => [
      ...(store.problem ? [`store: cannot write: ${store.problem}`] : []),
      ...(cycle.poller.isStuck() ? ['a poll has hung'] : []),
    ],
    troubles: () => [
      ...(stranded ? [stranded] : []),
      ...(scada?.problem ? [`scada: ${scada.problem}`] : []),
      ...[...models].flatMap(([name, model]) => (model.problem() ? `model ${name}: ${model.problem()}` : [])),
    ],
    store,
    probes: fieldbus,
    newId,
    submit: plant.submit,
    dryRun: plant.dryRun,
    release: (point, caller) => cycle.arbiter.release(point, caller),
  });
  const metrics = createMetrics(events, () => operations.status(), [
    { name: 'polls_missed', help: 'Polls skipped because the one before still ran.', read: () => cycle.poller.missed },
    { name: 'history_dropped', help: 'Readings that could not be stored.', read: () => store.droppedReadings },
    { name: 'telemetry_published', help: 'Messages that the broker acknowledged.', read: () => scada?.published ?? 0 },
    { name: 'telemetry_dropped', help: 'Messages that could not be published.', read: () => scada?.dropped ?? 0 },
  ]);
  port?.serve(monitoringRoutes(operations, metrics, log));
  socket?.serve(monitoringRoutes(operations, metrics, log).route('/api/v1', apiRoutes(operations)));
  if (!simulation) tick();

  return {
    operations,
    events,
    httpAddress: port?.address,
    hasMoved() {
      const answer = moved && !cycle.poller.isStuck();
      moved = false;
      return answer;
    },
    async settle() {
      cycle.poll();
      const work = [cycle.polling, cycle.writing, thinking];
      do {
        for (const kind of work) await kind.finished();
        step();
      } while (work.some(({ isIdle }) => !isIdle));
    },
  };
}

async function applyFallbacks({ arbiter, writing, ledger }: Cycle, log: Log): Promise<void> {
  arbiter.stop();
  const deadline = sleep(STOP_WAIT_MS, 'late', { ref: false });
  while (!writing.isIdle && (await Promise.race([writing.finished(), deadline])) !== 'late');
  const owed = [...ledger.situation().states].filter(([, state]) => state.owed || state.flight).map(([point]) => point);
  if (owed.length > 0)
    log.error(`the fallbacks of ${listSome(owed)} are not confirmed, and stay owed until the next start`);
}

/** Fallbacks that a live run left owed, and that this site file gives no leave to write. */
async function strandedFallbacks({ policy }: Site, store: Store): Promise<string | undefined> {
  const live = (await store.readPointStates('live')) as Map<PointId, SavedPoint>;
  const points = [...live].filter(
    ([point, { owed }]) => owed && (policy.mode === 'shadow' || !policy.limits.has(point)),
  );
  if (points.length === 0) return undefined;
  const names = listSome(points.map(([point]) => point));
  return `an earlier run left the fallbacks of ${names} owed; they are applied only in live mode, with their limits in the site file`;
}
